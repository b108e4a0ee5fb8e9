#include "kiln-gl/preview/skies.hpp"

#include <cmath>

#include "base/cooked_names.hpp"
#include "cook/texture/cube/cook_cube.hpp"
#include "image/image.hpp"
#include "kiln-gl/preview/memory_files.hpp"
#include "os/whole_files.hpp"

namespace kiln::tool {
namespace {

/// Its middle and its half size, in degrees around and above the horizon.
struct SoftBox {
    glm::vec2 middle;
    glm::vec2 reach;
    float radiance;
};

float studio_radiance(glm::vec2 angles) {
    constexpr std::array boxes = {SoftBox{{-125, 24}, {24, 20}, 2.2F}, SoftBox{{-15, 14}, {11, 26}, 1.6F},
                                  SoftBox{{110, 22}, {20, 16}, 1.8F}, SoftBox{{0, 90}, {400, 24}, 1.3F}};
    constexpr float softness = 4.0F;
    // A light floor, dark walls, and a lighter ceiling.
    float radiance =
        glm::mix(glm::mix(0.3F, 0.16F, glm::smoothstep(-70.0F, -10.0F, angles.y)),
                 glm::mix(0.07F, 0.3F, glm::smoothstep(0.0F, 60.0F, angles.y)), glm::smoothstep(-6.0F, 0.0F, angles.y));
    for (const SoftBox& box : boxes) {
        const glm::vec2 inside = glm::smoothstep(-softness, softness, box.reach - glm::abs(angles - box.middle));
        radiance += box.radiance * inside.x * inside.y;
    }
    return radiance;
}

Handle<Texture> cook_sky(OpenAssets& assets, const std::string& name, pipeline::Image panorama) {
    std::vector<pipeline::Image> images;
    images.push_back(std::move(panorama));
    const auto files = std::make_shared<MemoryFiles>();
    files->put(name, pipeline::cook_cube(
                         std::move(images),
                         {.format = TextureFormat::Rgba8, .hdr_format = TextureFormat::Rgba16f, .max_size = 512}, {}));
    assets.mounts().add(files);
    return assets.load<Texture>(name);
}

} // namespace

Handle<Texture> studio_sky(OpenAssets& assets) {
    constexpr std::uint32_t height = 64;
    pipeline::Image panorama{2 * height, height, std::vector<pipeline::Texel>(std::size_t{2} * height * height)};
    for (std::uint32_t index = 0; index < panorama.texels.size(); ++index) {
        const glm::vec2 place =
            (glm::vec2(glm::uvec2(index % panorama.width, index / panorama.width)) + 0.5F) / float{height};
        panorama.floats.emplace_back(glm::vec3(studio_radiance({180 * place.x - 180, 90 - 180 * place.y})), 1.0F);
    }
    return cook_sky(assets, "<own>/studio.cube.ktex", std::move(panorama));
}

Handle<Texture> open_sky(OpenAssets& assets, const std::string& argument) {
    try {
        if (pipeline::os::is_file(argument) && pipeline::is_image_name(argument)) {
            pipeline::Image image = pipeline::read_image(pipeline::read_source(argument, {}).bytes(), {});
            if (2 * image.width < 3 * image.height) {
                pipeline::fail(pipeline::Code::WrongSource,
                               "it is {}×{}, and a panorama is twice as wide as it is high", image.width, image.height);
            }
            return cook_sky(assets, "<own>/panorama.cube.ktex", std::move(image));
        }
    } catch (const pipeline::Failure& failure) {
        throw pipeline::Failure(failure.code(), failure.what(), {argument});
    }
    std::error_code ignored;
    const std::vector<pipeline::os::FolderEntry> entries = pipeline::os::list_folder(argument, ignored);
    if (std::ranges::any_of(entries, [](const auto& entry) { return pipeline::is_image_name(entry.name); }) &&
        !pipeline::os::exists(pipeline::Path(argument) / "kiln.toml")) {
        throw pipeline::Failure(pipeline::Code::WrongSource,
                                "it holds images, and no kiln.toml to say which is which face; name the folder whose "
                                "kiln.toml lists them in a [[cube]], a .cube.ktex, or one panorama",
                                {argument});
    }
    return assets.load<Texture>(assets.open_one(argument, pipeline::cube_suffix));
}

} // namespace kiln::tool
