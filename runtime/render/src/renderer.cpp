#include "kiln/renderer.hpp"

#include <cmath>

#include "os.hpp"
#include "overlay_pass.hpp"
#include "scene_pass.hpp"

namespace kiln {

struct Renderer::State {
    render::Device device;
    render::Target target;
    render::ScenePass scene{device};
    render::OverlayPass overlay{device};
    /// Those of the last scene, and then those of the last overlay that was drawn on it.
    std::vector<Error> errors;

    void keep_scene_errors() { errors.assign(scene.errors().begin(), scene.errors().end()); }

    /// Runs `work` on a context as a new one is, and leaves it so.
    template <class Work>
    Result<void> in_frame(glm::uvec2 size, std::uint32_t samples, Work work) {
        render::reset_state();
        if (Result<void> resized = target.resize(size, samples); !resized) {
            return resized;
        }
        work();
        render::reset_state();
        device.frame.release_frame();
        if (device.take_failure()) {
            return tl::unexpected(
                Error{ErrorCode::OutOfRange, "OpenGL", "the driver has run out of memory; lower the video budget"});
        }
        return device.programs.take_failure();
    }

    Result<void> draw(const render::Stage& stage, const Camera& camera, const Environment& environment);
};

namespace {

bool has_picture(const Camera& camera) {
    const bool perspective =
        camera.near_distance > 0.0F && camera.field_of_view > 0.0F && camera.field_of_view < 180.0F;
    const float all = glm::dot(camera.position, glm::vec3(1.0F)) + glm::dot(camera.rotation, camera.rotation) +
                      camera.near_distance + camera.far_distance + camera.parallel_height;
    return std::isfinite(all) && camera.far_distance > camera.near_distance &&
           (camera.parallel_height > 0.0F || perspective);
}

} // namespace

Result<Renderer> Renderer::create(const RenderSettings& settings) {
    constexpr int needed_version = 45;
    if (!render::os::has_gl()) {
        return tl::unexpected(render::no_driver("there is no OpenGL library"));
    }
    if (glGetString(GL_VERSION) == nullptr) {
        return tl::unexpected(
            Error{ErrorCode::NoDriver, "OpenGL", "no context is current; open a Window or create an Offscreen first"});
    }
    if (!epoxy_is_desktop_gl() || epoxy_gl_version() < needed_version ||
        !epoxy_has_gl_extension("GL_EXT_texture_compression_s3tc")) {
        return tl::unexpected(render::no_driver("the context lacks OpenGL 4.5 or BC1 textures"));
    }
    auto state = std::make_unique<State>();
    state->device.settings = settings;
    return Renderer(std::move(state));
}

Renderer::Renderer(std::unique_ptr<State> state) : state_(std::move(state)) {}
Renderer::Renderer(Renderer&& other) noexcept = default;
Renderer& Renderer::operator=(Renderer&& other) noexcept = default;
Renderer::~Renderer() = default;

RenderSettings& Renderer::settings() {
    return state_->device.settings;
}

Result<void> Renderer::State::draw(const render::Stage& stage, const Camera& camera, const Environment& environment) {
    if (!has_picture(camera)) {
        return tl::unexpected(Error{ErrorCode::OutOfRange, "camera",
                                    "its numbers must be finite, with 0 < near < far and a field of view under pi"});
    }
    if (const Handle<Texture>& cube = environment.sky.cube;
        cube && (cube->face_count() != 6 || cube->width() != cube->height())) {
        return tl::unexpected(Error{ErrorCode::WrongKind, cube->file().name(),
                                    "a sky must be a cube; cook its six images with a [[cube]] in kiln.toml"});
    }
    return in_frame(camera.size, device.settings.samples, [&] {
        scene.draw(stage, camera, environment, target);
        keep_scene_errors();
    });
}

Result<void> Renderer::draw(Scene& scene, const Camera& camera, const Environment& environment) {
    return state_->draw({scene}, camera, environment);
}

Result<void> Renderer::draw(World& world, const Camera& camera) {
    return state_->draw({world.scene(), &world}, camera, world.environment());
}

Result<void> Renderer::draw(Overlay& overlay) {
    const ImDrawData* data = overlay.state_->finish();
    if (data == nullptr) {
        return {};
    }
    const glm::uvec2 size = overlay.state_->input.size;
    const bool fits = state_->target.size() == size;
    return state_->in_frame(size, fits ? state_->target.samples() : settings().samples, [&] {
        if (!fits) {
            state_->target.begin_scene({0.0F, 0.0F, 0.0F, 1.0F});
            state_->target.end_scene();
        }
        state_->target.begin_overlay();
        state_->keep_scene_errors();
        state_->overlay.draw(*data, overlay.state_->images, state_->errors);
    });
}

const FrameStats& Renderer::stats() const {
    return state_->device.stats;
}

std::span<const Error> Renderer::errors() const {
    return state_->errors;
}

Picture Renderer::read_picture() {
    render::reset_state();
    return state_->target.read();
}

void Renderer::present(glm::uvec2 size, std::uint32_t framebuffer) {
    render::reset_state();
    state_->target.copy_to(framebuffer, size);
}

} // namespace kiln
