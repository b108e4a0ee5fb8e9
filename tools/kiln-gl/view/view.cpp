#include "base/cooked_names.hpp"
#include "cli/console.hpp"
#include "kiln-gl/preview/display.hpp"
#include "kiln-gl/preview/picture_commands.hpp"
#include "kiln-gl/preview/preview_lighting.hpp"
#include "kiln-gl/view/orbit.hpp"
#include "kiln-gl/view/panels.hpp"

namespace kiln::tool {
namespace {

class Viewer {
public:
    /// `first` and `set` are what the arguments name among the assets, or empty.
    Viewer(const PictureOptions& options, Display& display, OpenAssets& assets, std::string first, std::string set)
        : options_(options), display_(display), assets_(assets), first_(std::move(first)), set_(std::move(set)) {}

    void run() {
        assets_.warn_of_unused_settings();
        start();
        display_.run([this](const Input& input) {
            apply_reloads();
            if (display_.has_keys() && !take_keys(input)) {
                return false;
            }
            draw(input);
            return true;
        });
    }

private:
    void start() {
        preview_.set_lod(options_.lod.value_or(0));
        const std::vector<std::string>& models = watcher_.listing().models;
        if (assets_.has_sources() && !assets_.diagnostics().empty() && models.empty()) {
            // It is shown once it has been mended.
            return;
        }
        if (first_.empty() && models.empty()) {
            pipeline::fail(pipeline::Code::CookedFile, "it holds no model");
        }
        if (!first_.empty()) {
            std::ignore = assets_.load<Model>(first_);
        }
        preview_.show(first_.empty() ? watcher_.listing().models.front() : first_);
        if (options_.pose.any()) {
            const std::string set = set_.empty() ? preview_.own_set() : set_;
            const Handle<AnimationSet> clips = assets_.load<AnimationSet>(set);
            const std::string_view clip = options_.pose.clip || clips->clip_count() == 0
                                              ? pipeline::choose_clip(*clips, options_.pose.clip).name
                                              : clips->clip(0).name;
            preview_.set_bound(set, true);
            preview_.play(preview_.is_bound(set) ? std::optional(ModelPreview::ClipName{set, std::string(clip)})
                                                 : std::nullopt);
            preview_.animator().seek(options_.pose.seconds.value_or(0.0F));
            preview_.animator().set_paused(options_.pose.seconds.has_value());
        }
        preview_.set_retarget(options_.pose.retarget);
        face_model();
    }

    void face_model() {
        orbit_.angles = view_angles(options_, preview_.scene(), preview_.id());
        orbit_.frame(preview_.scene(), preview_.id(), SidePanels::room_between(display_.window.input().size));
        check_model();
    }

    void check_model() {
        for (const Error& error : preview_.model() ? load_errors_of(assets_, preview_.model()) : std::vector<Error>()) {
            preview_.add_error(error);
        }
    }

    void apply_reloads() {
        const Reloaded reloaded = watcher_.poll();
        if (preview_.name().empty() && !watcher_.listing().models.empty()) {
            start();
        } else if (!reloaded.changed.empty()) {
            const bool had_model = static_cast<bool>(preview_.model());
            preview_.refresh();
            look_.refresh();
            panels_.texture = panels_.texture ? assets_.cache().load(panels_.texture.ref()).value_or(panels_.texture)
                                              : panels_.texture;
            had_model ? check_model() : face_model();
        }
        std::for_each(reloaded.errors.begin(), reloaded.errors.end(),
                      [this](const Error& error) { preview_.add_error(error); });
    }

    /// Returns false to close.
    bool take_keys(const Input& input) {
        for (const auto& [key, on] : {std::pair(Key::W, &display_.renderer.settings().wireframe),
                                      {Key::S, &guides_.skeleton},
                                      {Key::T, &guides_.tags},
                                      {Key::C, &guides_.collision},
                                      {Key::B, &guides_.bounds}}) {
            *on = *on != input.was_pressed(key);
        }
        if (const bool coarser = input.was_pressed(Key::Right);
            preview_.model() && (coarser || input.was_pressed(Key::Left))) {
            const std::size_t lod = preview_.scene().lod(preview_.id()).value_or(0);
            preview_.set_lod(coarser ? std::min(lod + 1, preview_.model()->lod_count() - 1)
                                     : std::max<std::size_t>(lod, 1) - 1);
        }
        if (input.was_pressed(Key::Space)) {
            preview_.animator().set_paused(!preview_.animator().playback().value_or(Playback()).paused);
        }
        if (input.was_pressed(Key::F)) {
            orbit_.frame(preview_.scene(), preview_.id(), SidePanels::room_between(input.size));
        }
        if (input.was_pressed(Key::R)) {
            watcher_.force();
        }
        if (input.was_pressed(Key::V)) {
            const std::size_t step = input.is_down(Key::Shift) ? model_channels.size() - 1 : 1;
            look_.channel.number = (look_.channel.number + step) % model_channels.size();
        }
        return !input.was_pressed(Key::Escape) || std::exchange(panels_.texture, {});
    }

    void draw(const Input& input) {
        if (const std::optional<std::string> picked = panels_.list_models(watcher_.listing(), input)) {
            preview_.show(*picked);
            panels_.texture = {};
            face_model();
        }
        panels_.show_model(watcher_.listing(), input);
        display_.set_title(title_now());
        if (panels_.texture) {
            panels_.texture_view.draw(display_.overlay, panels_.texture, input);
            return;
        }
        orbit_.steer(input, !display_.overlay.wants_pointer());
        Scene& scene = preview_.scene();
        preview_.update(input.seconds);
        const Camera camera = orbit_.camera(input.size, scene.bounds(preview_.id()).value_or(Box()));
        guides_.draw(display_.overlay, camera, preview_, input.pointer);
        look_.channel.draw(display_.renderer, scene, preview_.id(), preview_.fixed_lod(), camera, look_.light);
    }

    [[nodiscard]] std::string title_now() {
        const Handle<Model> model = preview_.model();
        const std::size_t lod =
            model ? std::min(preview_.scene().lod(preview_.id()).value_or(0), model->lod_count() - 1) : 0;
        const std::string_view channel = panels_.texture            ? "texture"
                                         : look_.channel.number > 0 ? model_channels[look_.channel.number]
                                                                    : "";
        return fmt::format(
            "{}{}{}{}{} - kiln",
            preview_.name().empty() ? "Nothing could be cooked" : OpenAssets::title_of(preview_.name()),
            model ? fmt::format(", LOD {}, {}", lod, counted(model->lod(lod).triangles, "triangle")) : "",
            preview_.playing() ? ", " + preview_.playing()->clip : "", channel.empty() ? "" : ", ", channel);
    }

    const PictureOptions& options_;
    Display& display_;
    OpenAssets& assets_;
    std::string first_;
    std::string set_;
    Look look_{options_, assets_};
    ModelPreview preview_{assets_, pipeline::joint_pairs(options_.pose.joint_map)};
    Watcher watcher_{assets_};
    Guides guides_;
    Panels panels_{preview_, display_.renderer, guides_, look_, assets_.cache()};
    OrbitCamera orbit_;
};

} // namespace

Status run_view(const PictureOptions& options) {
    Display display(options, render_settings(options));
    OpenAssets assets(options.cook, true);
    std::string first;
    std::string set;
    display.wait_for("Cooking " + pipeline::Path(options.file).filename().string(), [&] {
        first = assets.open(options.file, pipeline::model_suffix).name;
        set = options.pose.set ? assets.open_one(*options.pose.set, pipeline::set_suffix) : "";
    });
    Viewer(options, display, assets, first, set).run();
    return Status::Success;
}

} // namespace kiln::tool
