#pragma once

#include "import/gltf/document.hpp"

namespace kiln::pipeline::gltf {

/// Adds materials and their embedded images to a scene, each once and only if a primitive uses it.
class MaterialReader {
public:
    MaterialReader(Document& document, SourceScene& scene);

    /// Returns the scene's material for a primitive, with the primitive's variants.
    [[nodiscard]] std::uint32_t material_of(const Value& primitive);

private:
    /// `index` may be absent, for glTF's default material.
    [[nodiscard]] std::uint32_t add(const Value& index, std::vector<std::uint32_t> variants);
    [[nodiscard]] SourceMaterial read(const Value& json, std::string name);
    void read_extensions(const Value& json, SourceMaterial& material);
    void read_specular_glossiness(const Value& json, SourceMaterial& material);
    [[nodiscard]] std::optional<SourceTexture> read_texture(const Value& info, const std::string& material,
                                                            int channel = 0);
    void read_image(const Value& image, SourceTexture& texture);

    Document& document_;
    SourceScene& scene_;
    std::map<std::pair<std::optional<std::size_t>, std::vector<std::uint32_t>>, std::uint32_t> materials_;
    std::map<const void*, std::size_t> embedded_;
};

} // namespace kiln::pipeline::gltf
