// `kiln view` for a level.

#include <imgui.h>

#include "base/cooked_names.hpp"
#include "base/text.hpp"
#include "cli/console.hpp"
#include "kiln-gl/preview/channel_view.hpp"
#include "kiln-gl/preview/display.hpp"
#include "kiln-gl/preview/fly_camera.hpp"
#include "kiln-gl/preview/picture_commands.hpp"
#include "kiln-gl/preview/preview_lighting.hpp"
#include "kiln-gl/preview/watcher.hpp"
#include "kiln-gl/preview/widgets.hpp"

namespace kiln::tool {
namespace {

class LevelViewer {
public:
    LevelViewer(const PictureOptions& options, Display& display, OpenAssets& assets, std::string name)
        : options_(options),
          display_(display),
          assets_(assets),
          name_(std::move(name)),
          channel_(channel_number(model_channels, options.show)),
          lighting_(preview_lighting(options, assets_)),
          world_(assets_.require(open_world(assets_, name_, options, lighting_))),
          fly_camera_(world_, options, display_.window.input().size),
          portals_(!options.no_portals),
          fog_(!fly_camera_.began_far_off()) {}

    void run() {
        assets_.warn_of_unused_settings();
        display_.run([this](const Input& input) {
            apply_reloads();
            show_panel(input);
            fly_camera_.steer(input, input.is_down(Key::MouseLeft) ? Key::MouseLeft : Key::MouseRight,
                              !display_.overlay.wants_pointer(), true);
            if (input.was_pressed(Key::R)) {
                watcher_.force();
            }
            if (input.was_pressed(Key::F)) {
                fly_camera_ = FlyCamera(world_, options_, input.size);
            }
            world_.set_portal_culling(portals_);
            world_.update(input.seconds);
            require(draw_world(display_.renderer, world_, fly_camera_.camera(input.size), fog_));
            std::for_each(display_.renderer.errors().begin(), display_.renderer.errors().end(),
                          [this](const Error& error) { add_error(error); });
            display_.set_title(fmt::format("{}, {} - kiln", OpenAssets::title_of(name_),
                                           counted(world_.level()->count(LevelList::Placements), "placement")));
            return !input.was_pressed(Key::Escape);
        });
    }

private:
    void add_error(const Error& error) {
        errors_.push_back(pipeline::printable(assets_.in_users_terms(error).message()));
    }

    void apply_reloads() {
        const Reloaded reloaded = watcher_.poll();
        if (!reloaded.changed.empty()) {
            errors_.clear();
            Result<World> world = open_world(assets_, name_, options_, lighting_);
            world ? void(world_ = *std::move(world)) : add_error(world.error());
        }
        std::for_each(reloaded.errors.begin(), reloaded.errors.end(), [this](const Error& error) { add_error(error); });
    }

    void show_panel(const Input& input) {
        const FrameStats& frame = display_.renderer.stats();
        const glm::vec3 eye = fly_camera_.camera(input.size).position;
        const std::optional<std::size_t> room = world_.room_at(eye);
        sides_.begin("Level", true, input);
        statistic("Eye", fmt::format("{:.1f}, {:.1f}, {:.1f}", eye.x, eye.y, eye.z));
        statistic("Room", room ? pipeline::printable(world_.level()->name(LevelList::Rooms, *room)) : "(outside)");
        ImGui::Checkbox("Portals", &portals_);
        ImGui::SameLine();
        ImGui::Checkbox("Fog", &fog_);
        ImGui::SameLine();
        ImGui::Checkbox("Wireframe", &display_.renderer.settings().wireframe);
        // A LOD's error is only for a model.
        menu("##channel", std::span(model_channels).first(model_channels.size() - 1), channel_);
        display_.renderer.settings().channel = renderer_channel(channel_);
        if (section("Statistics")) {
            statistic("Instances", grouped(frame.instances));
            statistic("Triangles", grouped(frame.triangles));
            statistics_.show(frame, assets_.cache().stats(), input.seconds);
        }
        ImGui::Separator();
        ImGui::TextDisabled(
            "Drag: look. W, A, S, D: fly.\nQ, E: down, up. Shift: faster.\nF: reset the camera.\nR: cook again. Esc: "
            "close.");
        messages(errors_, watcher_.listing().diagnostics);
        ImGui::End();
    }

    const PictureOptions& options_;
    Display& display_;
    OpenAssets& assets_;
    std::string name_;
    std::size_t channel_;
    Environment lighting_;
    World world_;
    FlyCamera fly_camera_;
    Watcher watcher_{assets_};
    SidePanels sides_;
    FrameStatistics statistics_;
    std::vector<std::string> errors_;
    bool portals_;
    bool fog_;
};

/// Shows why the level has not been cooked, until it has been. Returns false if the user closes the window first.
bool wait_until_mended(Display& display, OpenAssets& assets, const std::string& name) {
    Watcher watcher(assets);
    SidePanels sides;
    bool is_cooked = false;
    display.run([&](const Input& input) {
        std::ignore = watcher.poll();
        display.set_title("Nothing could be cooked - kiln");
        display.overlay.box({}, input.size, {.color = {0.24F, 0.27F, 0.32F, 1.0F}, .rounding = 0.0F});
        sides.begin("Level", true, input);
        messages({}, watcher.listing().diagnostics);
        ImGui::End();
        is_cooked = assets.mounts().open(name).has_value();
        return !is_cooked && !input.was_pressed(Key::Escape);
    });
    return is_cooked;
}

} // namespace

Status run_view_level(const PictureOptions& options) {
    Display display(options, level_settings(options));
    OpenAssets assets(options.cook, true);
    std::string name;
    display.wait_for("Cooking " + pipeline::Path(options.file).filename().string(),
                     [&] { name = assets.open_one(options.file, pipeline::level_suffix); });
    if (!assets.has_sources() || assets.mounts().open(name) || wait_until_mended(display, assets, name)) {
        LevelViewer(options, display, assets, name).run();
    }
    return Status::Success;
}

} // namespace kiln::tool
