#include <thread>

#include "base/text.hpp"
#include "console.hpp"
#include "kiln/window.hpp"
#include "orbit.hpp"
#include "panels.hpp"
#include "picture_commands.hpp"
#include "studio.hpp"

namespace kiln::tool {
namespace {

Window open_window(const PictureOptions& options) {
    return require(Window::open({.size = options.size.value_or(glm::uvec2(1280, 800))}).map_error([](Error error) {
        error.cause += error.code == ErrorCode::NoDisplay ? "; 'kiln render' needs none" : "";
        return error;
    }));
}

class Viewer {
public:
    explicit Viewer(const PictureOptions& options)
        : options_(options),
          window_(open_window(options)),
          renderer_(require(Renderer::create(render_settings(options)))),
          overlay_(require(Overlay::create({.reference_height = 0.0F}))),
          library_(options.cook.plan),
          first_(library_.open(options.file, ".kmodel").name),
          set_(options.pose.set ? library_.open_one(*options.pose.set, ".kanim") : ""),
          light_(studio_light(options, library_)) {}

    void run() {
        start();
        while (window_.next_frame()) {
            const auto began = std::chrono::steady_clock::now();
            const Input& input = window_.input();
            take_up_changes();
            overlay_.begin(input);
            if (!overlay_.wants_keys() && !typing_ && !take_keys(input)) {
                return;
            }
            draw(input);
            // Not every display makes `show` wait.
            std::this_thread::sleep_until(began + std::chrono::milliseconds(4));
        }
    }

private:
    void start() {
        if (first_.empty() && watcher_.listing().models.empty()) {
            pipeline::fail(pipeline::Code::CookedFile, "it holds no model");
        }
        if (!first_.empty()) {
            std::ignore = library_.load<Model>(first_);
        }
        exhibit_.set_lod(options_.lod.value_or(0));
        exhibit_.show(first_.empty() ? watcher_.listing().models.front() : first_);
        if (options_.pose.any()) {
            const std::string set = set_.empty() ? exhibit_.own_set() : set_;
            const Handle<AnimationSet> clips = library_.load<AnimationSet>(set);
            const std::string_view clip = options_.pose.clip || clips->clip_count() == 0
                                              ? choose_clip(*clips, options_.pose.clip).name
                                              : clips->clip(0).name;
            exhibit_.set_bound(set, true);
            exhibit_.play(exhibit_.is_bound(set) ? std::optional(Exhibit::ClipName{set, std::string(clip)})
                                                 : std::nullopt);
            exhibit_.animator().seek(options_.pose.seconds.value_or(0.0F));
            exhibit_.animator().set_paused(options_.pose.seconds.has_value());
        }
        exhibit_.set_retarget(options_.pose.retarget);
        face_model();
    }

    void face_model() {
        orbit_.bearing = chosen_bearing(options_, exhibit_.scene(), exhibit_.id());
        orbit_.frame(exhibit_.scene(), exhibit_.id(), Panels::room_between(window_.input().size));
        check_model();
    }

    void check_model() {
        for (const Error& error : exhibit_.model() ? faults_of(library_, exhibit_.model()) : std::vector<Error>()) {
            exhibit_.add_trouble(error);
        }
    }

    void take_up_changes() {
        const Reloaded reloaded = watcher_.poll();
        if (!reloaded.changed.empty()) {
            const bool had_model = static_cast<bool>(exhibit_.model());
            exhibit_.refresh();
            if (light_.sky.cube) {
                light_.sky.cube = library_.cache().load(light_.sky.cube.ref()).value_or(light_.sky.cube);
            }
            had_model ? check_model() : face_model();
        }
        std::for_each(reloaded.errors.begin(), reloaded.errors.end(),
                      [this](const Error& error) { exhibit_.add_trouble(error); });
    }

    /// Returns false to close.
    bool take_keys(const Input& input) {
        for (const auto& [key, on] : {std::pair(Key::W, &renderer_.settings().wireframe),
                                      {Key::S, &guides_.skeleton},
                                      {Key::T, &guides_.tags},
                                      {Key::B, &guides_.bounds}}) {
            *on = *on != input.was_pressed(key);
        }
        if (const bool coarser = input.was_pressed(Key::Right);
            exhibit_.model() && (coarser || input.was_pressed(Key::Left))) {
            const std::size_t lod = exhibit_.scene().lod(exhibit_.id()).value_or(0);
            exhibit_.set_lod(coarser ? std::min(lod + 1, exhibit_.model()->lod_count() - 1)
                                     : std::max<std::size_t>(lod, 1) - 1);
        }
        if (input.was_pressed(Key::Space)) {
            exhibit_.animator().set_paused(!exhibit_.animator().playback().value_or(Playback()).paused);
        }
        if (input.was_pressed(Key::F)) {
            orbit_.frame(exhibit_.scene(), exhibit_.id(), Panels::room_between(input.size));
        }
        if (input.was_pressed(Key::R)) {
            watcher_.force();
        }
        return !input.was_pressed(Key::Escape);
    }

    void draw(const Input& input) {
        if (const std::optional<std::string> picked = panels_.list_models(watcher_.listing(), input)) {
            exhibit_.show(*picked);
            face_model();
        }
        panels_.show_model(watcher_.listing(), input);
        typing_ = overlay_.wants_keys();
        orbit_.steer(input, !overlay_.wants_pointer());
        Scene& scene = exhibit_.scene();
        exhibit_.update(input.seconds);
        const Camera camera = orbit_.camera(input.size, scene.bounds(exhibit_.id()).value_or(Box()));
        guides_.draw(overlay_, camera, exhibit_, input.pointer);
        draw_portrait(renderer_, scene, camera, light_);
        require(renderer_.draw(overlay_));
        window_.show(renderer_);
        if (std::string title = title_now(); title != title_) {
            window_.set_title(title_ = std::move(title));
        }
    }

    [[nodiscard]] std::string title_now() {
        const Handle<Model> model = exhibit_.model();
        const std::size_t lod =
            model ? std::min(exhibit_.scene().lod(exhibit_.id()).value_or(0), model->lod_count() - 1) : 0;
        return pipeline::printable(
            fmt::format("{}{}{} - kiln", Library::title_of(exhibit_.name()),
                        model ? fmt::format(", LOD {}, {}", lod, counted(model->lod(lod).triangles, "triangle")) : "",
                        exhibit_.playing() ? ", " + exhibit_.playing()->clip : ""));
    }

    const PictureOptions& options_;
    Window window_;
    Renderer renderer_;
    Overlay overlay_;
    Library library_;
    /// What the arguments name, or empty.
    std::string first_;
    std::string set_;
    Environment light_;
    Exhibit exhibit_{library_};
    Watcher watcher_{library_};
    Guides guides_;
    Panels panels_{exhibit_, renderer_, guides_, library_.cache()};
    Orbit orbit_;
    std::string title_;
    /// In the frame before, so that the key which leaves a field does nothing else.
    bool typing_ = false;
};

} // namespace

Status run_view(const PictureOptions& options) {
    Viewer(options).run();
    return Status::Success;
}

} // namespace kiln::tool
