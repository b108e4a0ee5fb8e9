#include "scene_pass.hpp"

#include <glm/ext/matrix_clip_space.hpp>

namespace kiln::render {
namespace {

constexpr Variant casting{.depth_only = true};

float aspect_of(const Camera& camera) {
    return static_cast<float>(camera.size.x) / static_cast<float>(camera.size.y);
}

/// With depth from 1 at the near plane to 0 at the far one, where floats are finest.
glm::mat4 reversed_projection(const Camera& camera) {
    const glm::vec2 half = glm::vec2(aspect_of(camera), 1.0F) * camera.parallel_height / 2.0F;
    return half.y > 0.0F ? glm::orthoRH_ZO(-half.x, half.x, -half.y, half.y, camera.far_distance, camera.near_distance)
                         : glm::perspectiveRH_ZO(glm::radians(camera.field_of_view), aspect_of(camera),
                                                 camera.far_distance, camera.near_distance);
}

LightingBlock lighting_of(const Camera& camera, const Environment& environment) {
    const glm::mat3 axes = glm::mat3_cast(camera.rotation);
    // A parallel camera need have no angle, and its sky and particles still need a way that is up.
    const bool has_angle = camera.field_of_view > 0.0F && camera.field_of_view < 180.0F;
    const float reach = std::tan(glm::radians((has_angle ? camera : Camera()).field_of_view) / 2);
    const Fog& fog = environment.fog;
    const Room* around = room_around(environment.rooms, camera.position);
    const Room eyes = around != nullptr ? *around : Room{.fog = fog};
    const float turn = glm::radians(environment.sky.rotation);
    const float length = glm::length(environment.sun.direction);
    return {.right = axes[0] * reach * aspect_of(camera),
            .tiles_per_pixel_x = light_tiles / static_cast<float>(camera.size.x),
            .up = axes[1] * reach,
            .tiles_per_pixel_y = light_tiles / static_cast<float>(camera.size.y),
            .forward = -axes[2],
            .parallel = camera.parallel_height > 0.0F ? 1.0F : 0.0F,
            .eye = camera.position,
            .exposure = environment.exposure,
            .to_sun = length > 0.0F ? -environment.sun.direction / length : glm::vec3(0.0F, 1.0F, 0.0F),
            .sun_color = environment.sun.color,
            .sky_share = environment.sky.ambient,
            .zenith = environment.sky.zenith,
            .fog_start = fog.start,
            .horizon = environment.sky.horizon,
            .fog_rate = rate_of(fog),
            .ground = environment.sky.ground,
            .fog_sky_height = std::max(fog.sky_height, 1e-4F),
            .fog_color = fog.color,
            .eye_is_indoors = around != nullptr ? 1.0F : 0.0F,
            .eye_room_low = eyes.bounds.min,
            .eye_fog_start = eyes.fog.start,
            .eye_room_high = eyes.bounds.max,
            .eye_fog_rate = rate_of(eyes.fog),
            .eye_fog_color = {eyes.fog.color, 0.0F},
            .sky_turn = {std::cos(turn), std::sin(turn), 0.0F, 0.0F}};
}

} // namespace

void ScenePass::prepare_views(const Variant& lit, const Drawn<Texture>& sky, std::span<const DrawnEmitter> emitters) {
    FrameStats& stats = device_.stats;
    stats = {.instances = view_.list.visible(), .triangles = view_.list.triangles(), .pending = view_.list.pending()};
    errors_.assign(view_.list.errors().begin(), view_.list.errors().end());
    device_.memory.begin_frame(device_.settings);
    view_.want(device_.memory, lit);
    for (const PreparedView& view : shadows_.views()) {
        view.want(device_.memory, casting);
        errors_.insert(errors_.end(), view.list.errors().begin(), view.list.errors().end());
        stats.shadow_triangles += view.list.triangles();
        stats.pending = std::max<std::uint64_t>(stats.pending, view.list.pending());
    }
    if (sky.resource != nullptr) {
        device_.memory.want(sky);
    }
    particles_.want(emitters);
    device_.memory.settle(stats, errors_);
    view_.prepare(device_, lit);
    for (PreparedView& view : shadows_.views()) {
        view.prepare(device_, casting);
    }
}

void ScenePass::cover_picture(const Variant& variant) {
    if (device_.programs.use(variant)) {
        glBindVertexArray(no_vertices_);
        glDisable(GL_CULL_FACE);
        glDisable(GL_BLEND);
        glDepthMask(GL_FALSE);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        ++device_.stats.draw_calls;
    }
}

void ScenePass::draw(const Stage& stage, const Camera& camera, const Environment& environment, const Target& target) {
    LightingBlock lighting = lighting_of(camera, environment);
    lighting.ambient = ambient_.of(environment.sky);
    view_.to_clip = reversed_projection(camera) * camera.view_matrix();
    view_.viewport = {0, 0, camera.size};
    stage.collect(camera, view_.list);
    shadows_.collect(stage, camera, device_.settings,
                     environment.sun.shadows && environment.sun.color != glm::vec3(0.0F) && view_.list.visible() > 0,
                     lighting);
    const LightsStorage* lights = local_light_.lights(environment, camera);
    const RoomsStorage* rooms = local_light_.rooms(environment, camera);
    const Drawn<Texture> sky{environment.sky.cube.get(), environment.sky.cube.hash()};
    const Variant lit{.channel = device_.settings.channel,
                      .shadows = !shadows_.views().empty(),
                      .point_lights = lights != nullptr,
                      .rooms = rooms != nullptr,
                      .sky_cube = sky.resource != nullptr,
                      .sky_prefiltered = sky.resource != nullptr && sky.resource->is_prefiltered()};
    prepare_views(lit, sky, stage.emitters());

    device_.samplers.set_anisotropy(device_.settings.anisotropy);
    glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    glEnable(GL_DEPTH_TEST);
    bind_slice(GL_UNIFORM_BUFFER, lighting_block, device_.frame.write_value(lighting));
    if (lights != nullptr) {
        bind_slice(GL_SHADER_STORAGE_BUFFER, lights_storage, device_.frame.write_value(*lights));
    }
    if (rooms != nullptr) {
        bind_slice(GL_SHADER_STORAGE_BUFFER, rooms_storage, device_.frame.write_value(*rooms));
    }
    shadows_.draw(device_, meshes_);

    if (lit.sky_cube) {
        glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
        glBindTextureUnit(sky_unit, device_.memory.name_of(sky.id));
        glBindSampler(sky_unit, device_.samplers.clamping());
    }
    const glm::vec4 backdrop = environment.backdrop.value_or(glm::vec4(0.0F));
    target.begin_scene({glm::vec3(backdrop) * backdrop.a, backdrop.a});
    glDepthFunc(GL_GEQUAL);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    // It pushes the faces behind their edges.
    set_enabled(GL_POLYGON_OFFSET_FILL, device_.settings.wireframe);
    glPolygonOffset(-1.0F, -2.0F);
    meshes_.draw_solid({&view_, 1});
    if (!environment.backdrop) {
        cover_picture({.shader = Shader::Sky, .sky_cube = lit.sky_cube, .sky_prefiltered = lit.sky_prefiltered});
    }
    if (view_.refracts()) {
        glBindTextureUnit(background_unit, target.copy_background());
        glBindSampler(background_unit, device_.samplers.clamping());
    }
    meshes_.draw_blended(camera);
    particles_.draw(stage.emitters(), view_, camera, lit.rooms);
    target.end_scene();
    if (environment.backdrop && backdrop.a < 1.0F) {
        // Each pixel reads only itself, which OpenGL allows after a barrier.
        target.begin_overlay();
        glDisable(GL_DEPTH_TEST);
        glBindTextureUnit(0, target.texture());
        glBindSampler(0, 0);
        glTextureBarrier();
        cover_picture({.shader = Shader::Recode});
    }
}

} // namespace kiln::render
