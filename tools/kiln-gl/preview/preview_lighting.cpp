#include "kiln-gl/preview/preview_lighting.hpp"

#include <cstring>

#include <glm/gtc/color_space.hpp>

#include "base/cooked_names.hpp"
#include "cli/console.hpp"
#include "cook/texture/cook_texture.hpp"
#include "files/signature.hpp"

namespace kiln::tool {
namespace {

/// What `--json` prints.
constexpr auto counts = std::to_array<std::pair<std::string_view, std::uint64_t FrameStats::*>>(
    {{"draw_calls", &FrameStats::draw_calls},
     {"instances", &FrameStats::instances},
     {"triangles", &FrameStats::triangles},
     {"mesh_uploads", &FrameStats::mesh_uploads},
     {"texture_uploads", &FrameStats::texture_uploads},
     {"bytes_uploaded", &FrameStats::bytes_uploaded}});

} // namespace

RenderSettings render_settings(const PictureOptions& options) {
    return {.video_budget = options.video_budget.value_or(RenderSettings().video_budget),
            .shadow_maps = 1,
            .skinning = options.cpu_skinning ? Skinning::Cpu : Skinning::Gpu,
            .wireframe = options.wireframe};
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

pipeline::Image to_image(const Picture& picture) {
    pipeline::Image image{picture.size.x, picture.size.y, std::vector<pipeline::Texel>(picture.rgba.size() / 4), {}};
    std::memcpy(image.texels.data(), picture.rgba.data(), picture.rgba.size());
    return image;
}

void add_counts(const FrameStats& frame, FrameStats& sums) {
    for (const auto& [name, member] : counts) {
        sums.*member += frame.*member;
    }
}

void write_picture(const PictureOptions& options, const OpenAssets& assets, const pipeline::Image& image,
                   const FrameStats& stats) {
    assets.warn_of_unused_settings();
    // Only now is it known which images the model uses.
    pipeline::OverwritePolicy policy = options.policy;
    policy.inputs = assets.inputs();
    policy.check({options.output, pipeline::OutputKind::Render});
    const pipeline::Bytes png = pipeline::write_png(image, pipeline::PngEffort::Small);
    write_result(options.output, pipeline::with_signature(std::string(pipeline::as_text(png)), "render"));
    if (options.as_json) {
        for (const auto& [name, member] : counts) {
            fmt::print("{}\n  \"{}\": {}", name == counts.front().first ? "{" : ",", name, stats.*member);
        }
        fmt::print("\n}}\n");
    }
}

std::vector<Error> load_errors_of(OpenAssets& assets, const Handle<Model>& model) {
    ResourceCache& cache = assets.cache();
    std::vector<Error> faults;
    const auto note = [&faults](const auto& loaded) {
        if (!loaded) {
            faults.push_back(loaded.error());
        }
    };
    for (std::size_t index = 0; index < model->mesh_count(); ++index) {
        note(cache.load_mesh(model, index));
    }
    for (std::size_t index = 0; index < model->material_count(); ++index) {
        for (const std::optional<MaterialTexture>& texture : model->material(index).textures) {
            if (texture) {
                note(cache.load(cache.ref<Texture>(model, texture->path)));
            }
        }
    }
    return faults;
}

void check_whole(OpenAssets& assets, const Handle<Model>& model) {
    if (const std::vector<Error> faults = load_errors_of(assets, model); !faults.empty()) {
        pipeline::fail_with(assets.in_users_terms(faults.front()));
    }
}

} // namespace kiln::tool
