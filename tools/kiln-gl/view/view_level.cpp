// `kiln render` and `kiln view`, for a level.

#include <imgui.h>

#include "base/cooked_names.hpp"
#include "base/text.hpp"
#include "cli/console.hpp"
#include "kiln-gl/preview/display.hpp"
#include "kiln-gl/preview/fly_camera.hpp"
#include "kiln-gl/preview/picture_commands.hpp"
#include "kiln-gl/preview/preview_lighting.hpp"
#include "kiln-gl/preview/watcher.hpp"
#include "kiln-gl/preview/widgets.hpp"
#include "kiln/offscreen.hpp"

namespace kiln::tool {
namespace {

/// With its emitters run for a while, so that they are seen as a player finds them.
Result<World> open_world(OpenAssets& assets, const std::string& name, const PictureOptions& options,
                         const Environment& lighting) {
    constexpr float usual_seconds = 3.0F;
    return World::load(assets.cache(), name).map([&](World world) {
        Environment& environment = world.environment();
        environment.sky.cube = lighting.sky.cube ? lighting.sky.cube : environment.sky.cube;
        environment.backdrop = options.background ? lighting.backdrop : std::nullopt;
        world.set_portal_culling(!options.no_portals);
        world.update(options.pose.seconds.value_or(usual_seconds));
        return world;
    });
}

class LevelViewer {
public:
    explicit LevelViewer(const PictureOptions& options)
        : options_(options),
          display_(options, level_settings(options)),
          assets_(options.cook),
          name_(assets_.open_one(options.file, pipeline::level_suffix)),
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
        if (section("Figures")) {
            statistic("Instances", grouped(frame.instances));
            statistic("Triangles", grouped(frame.triangles));
            statistics_.show(frame, assets_.cache().stats(), input.seconds);
        }
        ImGui::Separator();
        ImGui::TextDisabled(
            "Drag looks round. W, A, S, D fly,\nQ, E sink and rise, Shift hurries.\nF goes back. R cooks again.\nEsc "
            "closes.");
        messages(errors_, watcher_.listing().diagnostics);
        ImGui::End();
    }

    const PictureOptions& options_;
    Display display_;
    OpenAssets assets_;
    std::string name_;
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

} // namespace

Status run_render_level(const PictureOptions& options) {
    const Offscreen context = require(Offscreen::create());
    Renderer renderer = require(Renderer::create(level_settings(options)));
    OpenAssets assets(options.cook);
    const std::string name = assets.open_one(options.file, pipeline::level_suffix);
    World world = assets.require(open_world(assets, name, options, preview_lighting(options, assets)));
    const glm::uvec2 size = options.size.value_or(glm::uvec2(1024, 768));
    const FlyCamera fly_camera(world, options, size);
    assets.require(draw_world(renderer, world, fly_camera.camera(size), !fly_camera.began_far_off()));
    if (!renderer.errors().empty()) {
        pipeline::fail_with(assets.in_users_terms(renderer.errors().front()));
    }
    write_picture(options, assets, to_image(renderer.read_picture()), renderer.stats());
    return Status::Success;
}

Status run_view_level(const PictureOptions& options) {
    LevelViewer(options).run();
    return Status::Success;
}

} // namespace kiln::tool
