#include "kiln-gl/preview/preview_lighting.hpp"

#include <cstring>

#include <glm/gtc/color_space.hpp>

#include "base/cooked_names.hpp"
#include "format/texture_formats.hpp"
#include "image/astc.hpp"

namespace kiln::tool {

RenderSettings render_settings(const PictureOptions& options) {
    return {.video_budget = options.video_budget.value_or(RenderSettings().video_budget),
            .shadow_maps = 1,
            .skinning = options.cpu_skinning ? Skinning::Cpu : Skinning::Gpu,
            .wireframe = options.wireframe,
            .decode_astc = [](const Texture& texture, const Mip& mip, std::span<std::uint8_t> rgba) {
                pipeline::decode_astc(mip, {texture.format(), texture.srgb()}, rgba);
            }};
}

RenderSettings level_settings(const PictureOptions& options) {
    RenderSettings settings = render_settings(options);
    settings.shadow_maps = RenderSettings().shadow_maps;
    return settings;
}

Environment preview_lighting(const PictureOptions& options, OpenAssets& assets) {
    constexpr glm::vec4 slate(0.24F, 0.27F, 0.32F, 1.0F);
    Environment light{
        .sun = {.color = glm::vec3(0.75F)},
        .sky = {.zenith = glm::vec3(0.8F), .horizon = glm::vec3(0.6F), .ground = glm::vec3(0.3F), .ambient = 0.56F}};
    if (!options.sky.empty()) {
        light.sky.cube = assets.load<Texture>(assets.open_one(options.sky, pipeline::cube_suffix));
        light.sky.ambient = 1.0F;
        // Such a sky has its own sun.
        light.sun.color = format::info_of(light.sky.cube->format()).is_hdr ? glm::vec3(0.0F) : light.sun.color;
    }
    if (options.background || options.sky.empty()) {
        light.backdrop = glm::convertSRGBToLinear(options.background.value_or(slate));
    }
    return light;
}

ViewAngles view_angles(const PictureOptions& options, Scene& scene, InstanceId id) {
    ViewAngles good = default_view_angles(scene, id);
    // From higher up, nothing above the horizon would be seen.
    if (!options.sky.empty() && good.pitch > 0.0F && good.pitch < glm::radians(20.0F)) {
        good.pitch = glm::radians(4.0F);
    }
    return {options.yaw ? glm::radians(*options.yaw) : good.yaw,
            options.pitch ? glm::radians(*options.pitch) : good.pitch};
}

void draw_model(Renderer& renderer, Scene& scene, const Camera& camera, Environment light) {
    light.sun.direction = camera.rotation * glm::vec3(0.5F, -0.55F, -0.75F);
    // Past the far plane, so that the shadows do not fade before it.
    renderer.settings().shadow_distance = 2 * camera.far_distance;
    renderer.settings().shadow_size = std::clamp(2 * std::max(camera.size.x, camera.size.y), 256U, 2048U);
    pipeline::require(renderer.draw(scene, camera, light));
}

Result<void> draw_world(Renderer& renderer, World& world, const Camera& camera, bool with_fog) {
    const Fog fog = world.environment().fog;
    world.environment().fog = with_fog ? fog : Fog();
    Result<void> result = renderer.draw(world, camera);
    world.environment().fog = fog;
    return result;
}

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

} // namespace kiln::tool
