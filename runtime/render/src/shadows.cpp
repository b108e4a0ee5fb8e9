#include "shadows.hpp"

#include <algorithm>
#include <cmath>

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

namespace kiln::render {
namespace {

struct Sphere {
    glm::vec3 centre;
    float radius;
};

/// Around the view between two depths. Its size does not change as the camera turns, so neither does a texel's.
Sphere sphere_around(const Camera& camera, const LightingBlock& lighting, float near, float far) {
    const float aspect = static_cast<float>(camera.size.x) / static_cast<float>(camera.size.y);
    const auto reach = [&](float depth) {
        const float half = camera.parallel_height > 0.0F ? camera.parallel_height / 2
                                                         : depth * std::tan(glm::radians(camera.field_of_view) / 2);
        return half * std::hypot(1.0F, aspect);
    };
    const float wide = reach(far);
    const float narrow = reach(near);
    const float middle = std::min(far, (far + near) / 2 + (wide * wide - narrow * narrow) / (2 * (far - near)));
    return {camera.position + lighting.forward * middle, std::hypot(wide, far - middle)};
}

/// Between steps of equal ratio, which make the first map tiny, and equal lengths, which make it coarse.
float depth_at(float share, float near, float far) {
    constexpr float evenness = 0.3F;
    const float even = glm::mix(near, far, share);
    return near > 0.0F ? glm::mix(near * std::pow(far / near, share), even, evenness) : even;
}

} // namespace

void Shadows::collect(const Stage& stage, const Camera& camera, const RenderSettings& settings, bool wanted,
                      LightingBlock& lighting) {
    // Room for the filter and for moving by whole texels.
    constexpr float border = 4.0F;
    const float far = std::min(camera.far_distance, settings.shadow_distance);
    const bool any = wanted && far > camera.near_distance;
    views_.resize(any ? std::clamp<std::size_t>(settings.shadow_maps, 1, most_shadow_maps) : 0);
    const auto side = static_cast<int>(std::clamp(settings.shadow_size, 16U, 4096U));
    const auto count = static_cast<float>(views_.size());
    Camera sun;
    sun.look_at(-lighting.to_sun);
    const glm::mat4 to_light = sun.view_matrix();
    lighting.shadow_ends = glm::vec4(std::numeric_limits<float>::max());
    lighting.shadow_distance = settings.shadow_distance;
    for (int map = 0; map < static_cast<int>(views_.size()); ++map) {
        const auto number = static_cast<float>(map);
        const float end = depth_at((number + 1) / count, camera.near_distance, far);
        const Sphere sphere = sphere_around(camera, lighting, depth_at(number / count, camera.near_distance, far), end);
        const float texel = 2 * sphere.radius / (static_cast<float>(side) - 2 * border);
        const float half = texel * static_cast<float>(side) / 2;
        // On whole texels, the shadows' edges do not crawl as the camera moves.
        const glm::vec3 centre = glm::round(glm::vec3(to_light * glm::vec4(sphere.centre, 1.0F)) / texel) * texel;
        PreparedView& view = views_[map];
        view.to_clip = glm::orthoRH_ZO(centre.x - half, centre.x + half, centre.y - half, centre.y + half,
                                       -centre.z - half, -centre.z + half) *
                       to_light;
        view.viewport = {map * side, 0, side, side};
        View casters = View(camera).culled_by(view.to_clip);
        // However near the sun it is, it may cast into the map.
        casters.planes[4] = {0.0F, 0.0F, 0.0F, 1.0F};
        stage.collect_casters(casters, view.list);

        const glm::mat4 to_texture = glm::translate(glm::mat4(1.0F), {(number + 0.5F) / count, 0.5F, 0.0F});
        lighting.shadow_matrices[map] = glm::scale(to_texture, {0.5F / count, 0.5F, 1.0F}) * view.to_clip;
        lighting.shadow_texels[map] = texel;
        lighting.shadow_ends[map] = number + 1 < count ? end : lighting.shadow_ends[map];
    }
}

void Shadows::draw(Device& device, MeshPass& pass) {
    if (views_.empty()) {
        return;
    }
    const glm::ivec4 last = views_.back().viewport;
    if (const glm::ivec2 size(last.x + last.z, last.w); std::exchange(size_, size) != size) {
        texture_ = make_texture(GL_TEXTURE_2D);
        glTextureStorage2D(texture_, 1, GL_DEPTH_COMPONENT16, size.x, size.y);
        framebuffer_ = make_framebuffer(0, texture_);
    }
    if (!has_storage(texture_)) {
        size_ = {};
        device.starved = true;
        return;
    }
    constexpr float farthest = 1.0F;
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
    glClearNamedFramebufferfv(framebuffer_, GL_DEPTH, 0, &farthest);
    glEnable(GL_DEPTH_CLAMP);
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(1.5F, 4.0F);
    pass.draw_solid(views_);
    glDisable(GL_POLYGON_OFFSET_FILL);
    glDisable(GL_DEPTH_CLAMP);
    glBindTextureUnit(shadow_unit, texture_);
    glBindSampler(shadow_unit, device.samplers.comparing());
}

} // namespace kiln::render
