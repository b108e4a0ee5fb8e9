#include "kiln-gl/preview/channel_view.hpp"

#include <glm/gtc/color_space.hpp>

#include "cook/lod/triangle_bvh.hpp"
#include "kiln-gl/preview/posed_geometry.hpp"
#include "kiln-gl/preview/preview_lighting.hpp"

namespace kiln::tool {
namespace {

/// From blue at 0 through green to red at 1.
glm::vec4 heat_color(float share) {
    const float from_middle = 4 * std::min(share, 1.0F) - 2;
    return {glm::convertSRGBToLinear(
                glm::clamp(glm::vec3(from_middle, 2 - std::abs(from_middle), -from_middle), 0.1F, 1.0F)),
            1.0F};
}

} // namespace

std::size_t channel_number(std::span<const std::string_view> names, std::string_view name) {
    return static_cast<std::size_t>(std::ranges::find(names, name) - names.begin()) % names.size();
}

Channel renderer_channel(std::size_t number) {
    return number <= static_cast<std::size_t>(Channel::SkinWeights) ? static_cast<Channel>(number) : Channel::Shaded;
}

std::string_view ChannelView::legend() const {
    const Channel channel = renderer_channel(number);
    return shows_lod_error() ? "The full model's distance from this LOD: blue is none, and red is the LOD's error."
           : channel == Channel::TexelDensity
               ? "Texels a metre: blue 32, cyan 128, green 512, yellow 2,048, red 8,192. Grey has no texture."
           : channel == Channel::SkinWeights ? "Each joint of a mesh has a hue. Grey is rigid."
           : channel == Channel::Uv          ? "Red is U and green is V. A square is an eighth."
           : channel == Channel::Normal      ? "Red is +X, green +Y and blue +Z, in the world."
                                             : "";
}

void ChannelView::make_heat_map(Scene& scene, InstanceId id, std::size_t lod) {
    scene.set_lod(id, lod);
    const PosedGeometry coarse = posed_geometry(scene);
    if (const Hash key = hash_bytes(std::as_bytes(std::span(coarse.positions))); std::exchange(heat_key_, key) == key) {
        return;
    }
    heat_.remove(std::exchange(heat_id_, {}));
    scene.set_lod(id, 0);
    const PosedGeometry full = posed_geometry(scene);
    if (full.indices.empty() || coarse.indices.empty()) {
        return;
    }
    DynamicMesh mesh =
        pipeline::require(DynamicMesh::create({.vertices = static_cast<std::uint32_t>(full.positions.size()),
                                               .indices = static_cast<std::uint32_t>(full.indices.size()),
                                               .colors = true}));
    std::ranges::copy(full.positions, mesh.edit_positions().begin());
    std::ranges::copy(full.normals, mesh.edit_normals().begin());
    pipeline::require(mesh.set_indices(full.indices));
    const pipeline::TriangleBvh surface(coarse.positions, coarse.indices);
    const float error = scene.model(id)->lod(std::min(lod, scene.model(id)->lod_count() - 1)).error;
    std::uint32_t slot = 0;
    std::ranges::transform(full.positions, mesh.edit_colors().begin(), [&](const glm::vec3& point) {
        const pipeline::TriangleBvh::Hit hit = surface.nearest({.point = point, .start = slot});
        slot = hit.slot < surface.size() ? hit.slot : slot;
        return heat_color(error > 0.0F ? std::sqrt(hit.squared_distance) / error : 0.0F);
    });
    heat_id_ = heat_.add(mesh, {std::make_shared<Surface>(Surface{{.two_sided = true}})});
}

void ChannelView::draw(Renderer& renderer, Scene& scene, InstanceId id, std::optional<std::size_t> lod,
                       const Camera& camera, const Environment& light) {
    renderer.settings().channel = renderer_channel(number);
    const bool is_heat = shows_lod_error() && scene.model(id);
    if (is_heat) {
        make_heat_map(scene, id, lod.value_or(scene.lod(id).value_or(0)));
        scene.set_lod(id, lod);
    }
    draw_model(renderer, is_heat ? heat_ : scene, camera, light);
}

} // namespace kiln::tool
