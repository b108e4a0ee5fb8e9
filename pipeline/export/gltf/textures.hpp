#pragma once

#include <map>

#include "export/gltf/writers.hpp"
#include "image/image.hpp"

namespace kiln::pipeline::gltf_export {

/// Writes each image, sampler and texture once. Its functions return a glTF texture info, or null for no texture.
class TextureWriter {
public:
    using Input = std::optional<MaterialTexture>;

    TextureWriter(const ModelFiles& source, GltfFile& file) : source_(source), file_(file) {}

    /// An image with the same channels.
    [[nodiscard]] Json whole(const Input& texture);
    [[nodiscard]] Json normal_map(const Input& texture);
    /// An image with each input's one value in the channel of that number, and white in the rest.
    [[nodiscard]] Json packed(const std::array<Input, 4>& channels);
    /// The colour's image, whose alpha is multiplied by the opacity.
    [[nodiscard]] Json with_opacity(const Input& color, const Input& opacity);

private:
    /// A cooked texture's path, and one of its channels.
    using ChannelSource = std::pair<std::string_view, std::size_t>;

    struct Recipe {
        /// The texture that it starts from, or empty for white.
        std::string_view base;
        bool is_normal_map = false;
        /// What multiplies each channel. An empty path leaves it as it is.
        std::array<ChannelSource, 4> factors;

        auto operator<=>(const Recipe&) const = default;
    };

    [[nodiscard]] Image compose(const Recipe& recipe) const;
    [[nodiscard]] Json info(const Recipe& recipe, const TextureSampling& sampling);

    const ModelFiles& source_;
    GltfFile& file_;
    std::map<Recipe, std::size_t> images_;
    std::map<Json, std::size_t> samplers_;
    std::map<std::pair<std::size_t, std::size_t>, std::size_t> textures_;
};

} // namespace kiln::pipeline::gltf_export
