#include "kiln-gl/preview/preview_lighting.hpp"

#include <cstring>

#include <glm/gtc/color_space.hpp>

#include "format/texture_formats.hpp"
#include "image/astc.hpp"
#include "kiln-gl/preview/channel_view.hpp"
#include "kiln-gl/preview/skies.hpp"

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
    settings.channel = renderer_channel(channel_number(model_channels, options.show));
    return settings;
}

void light_by(const Handle<Texture>& cube, bool is_studio, Environment& light) {
    light.sky.cube = cube;
    light.sky.ambient = 1.0F;
    // An HDR sky has its own sun.
    light.sun.color = glm::vec3(is_studio ? 0.55F : format::info_of(cube->format()).is_hdr ? 0.0F : 0.75F);
}

Environment preview_lighting(const PictureOptions& options, OpenAssets& assets) {
    constexpr glm::vec4 slate(0.24F, 0.27F, 0.32F, 1.0F);
    Environment light{.sky = {.rotation = options.sky_rotation}, .exposure = std::exp2(options.exposure)};
    options.sky.empty() ? light_by(studio_sky(assets), true, light)
                        : light_by(open_sky(assets, options.sky), false, light);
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
        environment.sky.cube = options.sky.empty() ? environment.sky.cube : lighting.sky.cube;
        environment.sky.rotation = lighting.sky.rotation;
        environment.exposure *= lighting.exposure;
        environment.backdrop = options.background ? lighting.backdrop : std::nullopt;
        world.set_portal_culling(!options.no_portals);
        world.update(options.pose.seconds.value_or(usual_seconds));
        return world;
    });
}

} // namespace kiln::tool
