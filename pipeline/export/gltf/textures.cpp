#include "export/gltf/textures.hpp"

#include "base/portable_math.hpp"
#include "export/texture_image.hpp"

namespace kiln::pipeline::gltf_export {
namespace {

Json sampler_of(const TextureSampling& sampling) {
    // The numbers are OpenGL's, in the order of kiln's enums.
    constexpr std::array wraps = {10497, 33071, 33648};
    constexpr std::array<std::array<int, 2>, 3> filters = {{{9987, 9986}, {9985, 9984}, {9729, 9728}}};
    const auto index = [](auto value) { return static_cast<std::size_t>(value); };
    return {{"wrapS", wraps[index(sampling.wrap_u)]},
            {"wrapT", wraps[index(sampling.wrap_v)]},
            {"magFilter", filters[index(MipFilter::Off)][index(sampling.mag_filter)]},
            {"minFilter", filters[index(sampling.mip_filter)][index(sampling.min_filter)]}};
}

/// Every importer's transform is a scale, then a rotation, then an offset.
Json transform_of(const TextureSampling& sampling) {
    const glm::dvec3 u = sampling.u_row;
    const glm::dvec3 v = sampling.v_row;
    Json transform = {{"offset", {u.z, v.z}}, {"scale", {u.x, v.y}}};
    if (u.y != 0.0 || v.x != 0.0) {
        const double degrees = u.x != 0.0 || v.x != 0.0 ? portable::angle_of(u.x, -v.x) : portable::angle_of(v.y, u.y);
        const auto [sine, cosine] = portable::sine_cosine(degrees);
        transform["rotation"] = degrees * (portable::pi / 180);
        transform["scale"] = {u.x * cosine - v.x * sine, u.y * sine + v.y * cosine};
    }
    return transform;
}

/// Returns one channel at the centre of a texel of an image of another size, filtered linearly.
float resampled(const Image& image, std::size_t channel, glm::uvec2 texel, glm::uvec2 size) {
    const glm::vec2 last(image.width - 1, image.height - 1);
    const glm::vec2 place =
        glm::clamp((glm::vec2(texel) + 0.5F) * (last + 1.0F) / glm::vec2(size) - 0.5F, glm::vec2(0.0F), last);
    const glm::uvec2 low(place);
    const glm::uvec2 high = glm::min(low + 1U, glm::uvec2(last));
    const auto row = [&](std::size_t y) {
        return glm::mix<float>(image.texels[y * image.width + low.x][channel],
                               image.texels[y * image.width + high.x][channel], glm::fract(place.x));
    };
    return glm::mix(row(low.y), row(high.y), glm::fract(place.y));
}

} // namespace

Json TextureWriter::whole(const Input& texture) {
    return texture ? info({.base = texture->path}, texture->sampling) : Json();
}

Json TextureWriter::normal_map(const Input& texture) {
    return texture ? info({.base = texture->path, .is_normal_map = true}, texture->sampling) : Json();
}

Json TextureWriter::packed(const std::array<Input, 4>& channels) {
    Recipe recipe;
    Input first;
    bool is_in_place = true;
    for (std::size_t channel = 0; channel < channels.size(); ++channel) {
        if (const Input& input = channels[channel]) {
            first = first ? first : input;
            recipe.factors[channel] = {input->path, input->sampling.channel};
            is_in_place = is_in_place && input->path == first->path && input->sampling.channel == channel;
        }
    }
    // Roughness and metalness share an image, in which the one without a texture must be white.
    is_in_place = is_in_place && channels[1].has_value() == channels[2].has_value();
    return !first ? Json() : is_in_place ? whole(first) : info(recipe, first->sampling);
}

Json TextureWriter::with_opacity(const Input& color, const Input& opacity) {
    if (!opacity) {
        return whole(color);
    }
    Recipe recipe{.base = color ? color->path : ""};
    recipe.factors[3] = {opacity->path, opacity->sampling.channel};
    return info(recipe, color.value_or(*opacity).sampling);
}

Image TextureWriter::compose(const Recipe& recipe) const {
    std::map<std::string_view, Image> inputs;
    glm::uvec2 size(1);
    for (const std::string_view path : {recipe.base, recipe.factors[0].first, recipe.factors[1].first,
                                        recipe.factors[2].first, recipe.factors[3].first}) {
        if (!path.empty() && !inputs.contains(path)) {
            const Image& image = inputs[path] = decode_texture(source_.open<Texture>(path));
            size = glm::max(size, {image.width, image.height});
        }
    }
    Image result{size.x, size.y, std::vector(std::size_t{size.x} * size.y, Texel{255, 255, 255, 255}), {}};
    const auto multiply = [&](std::size_t channel, const ChannelSource& factor) {
        const Image& image = inputs.at(factor.first);
        const bool fits = image.width == size.x && image.height == size.y;
        for (std::size_t index = 0; index < result.texels.size(); ++index) {
            const float value = fits ? static_cast<float>(image.texels[index][factor.second])
                                     : resampled(image, factor.second, {index % size.x, index / size.x}, size);
            std::uint8_t& own = result.texels[index][channel];
            own = static_cast<std::uint8_t>(portable::nearest_whole(static_cast<float>(own) * value / 255.0F));
        }
    };
    for (std::size_t channel = 0; channel < recipe.factors.size(); ++channel) {
        for (const ChannelSource& factor : {ChannelSource(recipe.base, channel), recipe.factors[channel]}) {
            if (!factor.first.empty()) {
                multiply(channel, factor);
            }
        }
    }
    if (recipe.is_normal_map) {
        std::ranges::for_each(result.texels, restore_normal_z);
    }
    return result;
}

Json TextureWriter::info(const Recipe& recipe, const TextureSampling& sampling) {
    const auto once = [](auto& numbers, const auto& key, auto add) {
        const auto found = numbers.find(key);
        return found != numbers.end() ? found->second : numbers.emplace(key, add()).first->second;
    };
    const std::size_t image = once(images_, recipe, [&] { return file_.add_image(write_png(compose(recipe))); });
    const std::size_t sampler =
        once(samplers_, sampler_of(sampling), [&] { return file_.add("samplers", sampler_of(sampling)); });
    Json result = {{"index", once(textures_, std::pair(image, sampler),
                                  [&] { return file_.add("textures", {{"source", image}, {"sampler", sampler}}); })}};
    if (sampling.uv_set != 0) {
        result["texCoord"] = sampling.uv_set;
    }
    if (sampling.u_row != TextureSampling().u_row || sampling.v_row != TextureSampling().v_row) {
        file_.extension(result, "KHR_texture_transform") = transform_of(sampling);
    }
    return result;
}

} // namespace kiln::pipeline::gltf_export
