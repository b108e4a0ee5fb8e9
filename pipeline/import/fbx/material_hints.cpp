#include "import/fbx/material_hints.hpp"

#include <algorithm>

#include "format/extension_fields.hpp"

namespace kiln::pipeline::fbx {
namespace {

glm::vec3 color_of(const SourceProperty& hint) {
    return hint.numbers.size() >= 3 ? glm::dvec3(hint.numbers[0], hint.numbers[1], hint.numbers[2])
                                    : glm::dvec3(hint.numbers.empty() ? 0.0 : hint.numbers[0]);
}

} // namespace

void apply_material_hints(SourceMaterial& material) {
    const auto take = [&material](std::string_view name, const auto& use) {
        const auto found = std::ranges::find_if(material.properties, [name](const SourceProperty& property) {
            return property.name.starts_with("kiln_") && property.name.ends_with(name) &&
                   property.name.size() == name.size() + 5;
        });
        if (found != material.properties.end()) {
            use(*found);
            material.properties.erase(found);
        }
    };
    using Hint = const SourceProperty&;
    if (material.properties.empty()) {
        return;
    }
    take("name", [&](Hint hint) { material.name = hint.text; });
    take("two_sided", [&](Hint hint) { material.two_sided = color_of(hint).x != 0.0F; });
    take("alpha_cutoff", [&](Hint hint) { material.alpha_cutoff = color_of(hint).x; });
    take("alpha", [&](Hint hint) {
        for (const AlphaMode mode : {AlphaMode::Opaque, AlphaMode::Cutout, AlphaMode::Blend}) {
            material.alpha_mode = hint.text == to_string(mode) ? mode : material.alpha_mode;
        }
    });
    for (const auto& field : format::extension_numbers) {
        take(field.name, [&](Hint hint) { material.extensions.*field.member = color_of(hint).x; });
    }
    for (const auto& field : format::extension_colors) {
        take(field.name, [&](Hint hint) { material.extensions.*field.member = color_of(hint); });
    }
    for (std::size_t role = 0; role < texture_role_count; ++role) {
        if (std::optional<SourceTexture>& texture = material.textures[role]) {
            const std::string name(to_string(static_cast<TextureRole>(role)));
            take(name + "_channel", [&](Hint hint) {
                texture->sampling.channel =
                    static_cast<std::uint8_t>(std::min(std::string_view("rgba").find(hint.text), std::size_t{4}) % 4);
            });
            take(name + "_filter", [&](Hint hint) {
                texture->sampling.mag_filter = hint.text == "nearest" ? TextureFilter::Nearest : TextureFilter::Linear;
            });
            take(name + "_uv_set", [&](Hint hint) { texture->uv_set = hint.text; });
            take(name + "_factor", [&](Hint hint) { texture->strength *= color_of(hint); });
        }
    }
}

} // namespace kiln::pipeline::fbx
