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
Result<World> open_world(Library& library, const std::string& name, const PictureOptions& options,
                         const Environment& studio) {
    constexpr float usual_seconds = 3.0F;
    return World::load(library.cache(), name).map([&](World world) {
        Environment& environment = world.environment();
        environment.sky.cube = studio.sky.cube ? studio.sky.cube : environment.sky.cube;
        environment.backdrop = options.background ? studio.backdrop : std::nullopt;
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
          library_(options.cook),
          name_(library_.open_one(options.file, pipeline::level_suffix)),
          studio_(studio_light(options, library_)),
          world_(library_.require(open_world(library_, name_, options, studio_))),
          flight_(world_, options, display_.window.input().size),
          portals_(!options.no_portals),
          fog_(!flight_.began_far_off()) {}

    void run() {
        library_.warn_of_unused_settings();
        display_.run([this](const Input& input) {
            take_up_changes();
            show_panel(input);
            flight_.steer(input, input.is_down(Key::MouseLeft) ? Key::MouseLeft : Key::MouseRight,
                          !display_.overlay.wants_pointer(), true);
            if (input.was_pressed(Key::R)) {
                watcher_.force();
            }
            if (input.was_pressed(Key::F)) {
                flight_ = Flight(world_, options_, input.size);
            }
            world_.set_portal_culling(portals_);
            world_.update(input.seconds);
            require(draw_world(display_.renderer, world_, flight_.camera(input.size), fog_));
            std::for_each(display_.renderer.errors().begin(), display_.renderer.errors().end(),
                          [this](const Error& error) { add_trouble(error); });
            display_.set_title(fmt::format("{}, {} - kiln", Library::title_of(name_),
                                           counted(world_.level()->count(LevelList::Placements), "placement")));
            return !input.was_pressed(Key::Escape);
        });
    }

private:
    void add_trouble(const Error& error) {
        troubles_.push_back(pipeline::printable(library_.in_users_terms(error).message()));
    }

    void take_up_changes() {
        const Reloaded reloaded = watcher_.poll();
        if (!reloaded.changed.empty()) {
            troubles_.clear();
            Result<World> world = open_world(library_, name_, options_, studio_);
            world ? void(world_ = *std::move(world)) : add_trouble(world.error());
        }
        std::for_each(reloaded.errors.begin(), reloaded.errors.end(),
                      [this](const Error& error) { add_trouble(error); });
    }

    void show_panel(const Input& input) {
        const FrameStats& frame = display_.renderer.stats();
        const glm::vec3 eye = flight_.camera(input.size).position;
        const std::optional<std::size_t> room = world_.room_at(eye);
        sides_.begin("Level", true, input);
        figure("Eye", fmt::format("{:.1f}, {:.1f}, {:.1f}", eye.x, eye.y, eye.z));
        figure("Room", room ? pipeline::printable(world_.level()->name(LevelList::Rooms, *room)) : "(outside)");
        ImGui::Checkbox("Portals", &portals_);
        ImGui::SameLine();
        ImGui::Checkbox("Fog", &fog_);
        ImGui::SameLine();
        ImGui::Checkbox("Wireframe", &display_.renderer.settings().wireframe);
        if (section("Figures")) {
            figure("Instances", grouped(frame.instances));
            figure("Triangles", grouped(frame.triangles));
            figures_.show(frame, library_.cache().stats(), input.seconds);
        }
        ImGui::Separator();
        ImGui::TextDisabled(
            "Drag looks round. W, A, S, D fly,\nQ, E sink and rise, Shift hurries.\nF goes back. R cooks again.\nEsc "
            "closes.");
        messages(troubles_, watcher_.listing().said);
        ImGui::End();
    }

    const PictureOptions& options_;
    Display display_;
    Library library_;
    std::string name_;
    Environment studio_;
    World world_;
    Flight flight_;
    Watcher watcher_{library_};
    SidePanels sides_;
    Figures figures_;
    std::vector<std::string> troubles_;
    bool portals_;
    bool fog_;
};

} // namespace

Status run_render_level(const PictureOptions& options) {
    const Offscreen context = require(Offscreen::create());
    Renderer renderer = require(Renderer::create(level_settings(options)));
    Library library(options.cook);
    const std::string name = library.open_one(options.file, pipeline::level_suffix);
    World world = library.require(open_world(library, name, options, studio_light(options, library)));
    const glm::uvec2 size = options.size.value_or(glm::uvec2(1024, 768));
    const Flight flight(world, options, size);
    library.require(draw_world(renderer, world, flight.camera(size), !flight.began_far_off()));
    if (!renderer.errors().empty()) {
        pipeline::fail_with(library.in_users_terms(renderer.errors().front()));
    }
    write_picture(options, library, to_image(renderer.read_picture()), renderer.stats());
    return Status::Success;
}

Status run_view_level(const PictureOptions& options) {
    LevelViewer(options).run();
    return Status::Success;
}

} // namespace kiln::tool
