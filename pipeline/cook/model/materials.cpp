#include "cook/model/materials.hpp"

#include <algorithm>
#include <cmath>

#include "import/dropped_features.hpp"

namespace kiln::pipeline {
namespace {

using FoundImages = std::array<std::optional<FoundImage>, texture_role_count>;
using Rules = std::vector<const MaterialRule*>;

/// Returns for each role whether a rule gave its texture.
std::array<bool, texture_role_count> apply_texture_rules(SourceMaterial& material, const Rules& rules,
                                                         const std::string& model) {
    // A rule's path may start at the model's folder, or at the root, where the rule is written.
    std::string to_root;
    for (const char letter : model) {
        to_root += letter == '/' ? "../" : "";
    }
    std::array<bool, texture_role_count> given{};
    for (const MaterialRule* rule : rules) {
        for (std::size_t role = 0; role < texture_role_count; ++role) {
            if (const std::optional<std::string>& name = rule->textures[role]) {
                std::optional<SourceTexture>& texture = material.textures[role];
                const TextureSampling sampling = texture ? texture->sampling : TextureSampling();
                texture =
                    name->empty()
                        ? std::nullopt
                        : std::optional(SourceTexture{.references = {*name, to_root + *name}, .sampling = sampling});
                given[role] = true;
            }
        }
    }
    return given;
}

void apply_factor_rule(SourceMaterial& material, const MaterialRule& rule) {
    material.base_color = {rule.base_color.value_or(material.base_color), rule.opacity.value_or(material.base_color.a)};
    material.emissive = rule.emissive.value_or(material.emissive);
    material.specular = rule.specular.value_or(material.specular);
    material.metallic = rule.metallic.value_or(material.metallic);
    material.roughness = rule.roughness.value_or(material.roughness);
    material.normal_scale = rule.normal_scale.value_or(material.normal_scale);
    material.alpha_cutoff = rule.alpha_cutoff.value_or(material.alpha_cutoff);
    material.two_sided = rule.two_sided.value_or(material.two_sided);
    if (rule.alpha || rule.opacity) {
        // A new opacity opens the question again, unless the rule answers it.
        material.alpha_mode = rule.alpha || *rule.opacity < 1.0F ? rule.alpha : material.alpha_mode;
    }
    for (const SourceProperty& property : rule.properties) {
        std::erase_if(material.properties, [&](const SourceProperty& old) { return old.name == property.name; });
        material.properties.push_back(property);
    }
}

void replace_factor(MaterialFactors& factors, TextureRole role) {
    if (role == TextureRole::BaseColor) {
        factors.base_color = {glm::vec3(1.0F), factors.base_color.a};
    } else if (role == TextureRole::Opacity) {
        factors.base_color.a = 1.0F;
    } else if (role == TextureRole::Metallic || role == TextureRole::Roughness) {
        (role == TextureRole::Metallic ? factors.metallic : factors.roughness) = 1.0F;
    } else if (role == TextureRole::Specular || role == TextureRole::Emissive) {
        (role == TextureRole::Specular ? factors.specular : factors.emissive) = glm::vec3(1.0F);
    }
}

/// A factor that is not a number would spread through a renderer's whole picture.
void make_finite(MaterialFactors& factors) {
    const MaterialFactors usual;
    const auto mend = [](auto& value, const auto& fallback) {
        value = std::isfinite(glm::dot(value, value)) ? value + 0.0F : fallback;
    };
    mend(factors.base_color, usual.base_color);
    mend(factors.emissive, usual.emissive);
    mend(factors.specular, usual.specular);
    mend(factors.metallic, usual.metallic);
    mend(factors.roughness, usual.roughness);
    mend(factors.normal_scale, usual.normal_scale);
    mend(factors.alpha_cutoff, usual.alpha_cutoff);
    factors.base_color.a = std::clamp(factors.base_color.a, 0.0F, 1.0F);
}

std::optional<FoundImage>& image_of(FoundImages& images, TextureRole role) {
    return images[static_cast<std::size_t>(role)];
}

FoundImages find_images(const SourceMaterial& material, TextureLinker& linker, Diagnostics& diagnostics) {
    FoundImages images;
    for (std::size_t role = 0; role < texture_role_count; ++role) {
        const std::optional<SourceTexture>& texture = material.textures[role];
        images[role] = texture ? linker.find(*texture) : std::nullopt;
        if (images[role] && texture->may_be_heights && images[role]->traits.grey) {
            warn_texture_dropped(diagnostics, material.name, "grey bump map", texture->place);
            images[role].reset();
        }
    }
    return images;
}

AlphaMode alpha_mode_by_pixels(const SourceMaterial& material, FoundImages& images) {
    const auto& color = image_of(images, TextureRole::BaseColor);
    const auto& opacity = image_of(images, TextureRole::Opacity);
    return std::max({material.base_color.a < 1.0F ? AlphaMode::Blend : AlphaMode::Opaque,
                     color ? color->traits.alpha : AlphaMode::Opaque,
                     opacity ? opacity->traits.opacity : AlphaMode::Opaque});
}

TextureUse use_of(TextureRole role, const FoundImage& image, AlphaMode mode) {
    switch (role) {
        case TextureRole::BaseColor:
            return mode == AlphaMode::Cutout && image.traits.alpha == AlphaMode::Blend ? TextureUse::Cutout
                                                                                       : TextureUse::Color;
        case TextureRole::Specular:
        case TextureRole::Emissive:
            return TextureUse::Color;
        case TextureRole::Opacity:
            return TextureUse::Opacity;
        case TextureRole::Normal:
            return TextureUse::Normal;
        default:
            return TextureUse::Data;
    }
}

/// The same sampling for UVs and images that both start at the top.
TextureSampling from_top_left(TextureSampling sampling, const FoundImage& image) {
    const glm::vec3 u = sampling.u_row;
    const glm::vec3 v = sampling.v_row;
    const bool finite = std::isfinite(glm::dot(u, u) + glm::dot(v, v));
    sampling.u_row = finite ? glm::vec3(u.x, -u.y, u.y + u.z) + 0.0F : TextureSampling().u_row;
    sampling.v_row = finite ? glm::vec3(-v.x, v.y, 1.0F - v.y - v.z) + 0.0F : TextureSampling().v_row;
    // A grey image may be stored with its first channel only.
    sampling.channel = image.traits.grey && sampling.channel < 3 ? 0 : sampling.channel;
    return sampling;
}

} // namespace

CookedMaterial cook_material(SourceMaterial source, const Rules& rules, const ModelJob& job, TextureLinker& linker) {
    const auto given_by_rule = apply_texture_rules(source, rules, job.name);
    FoundImages images = find_images(source, linker, job.diagnostics);
    for (std::size_t role = 0; role < texture_role_count; ++role) {
        if (images[role] && (source.textures_replace_factors || given_by_rule[role])) {
            replace_factor(source, static_cast<TextureRole>(role));
        }
    }
    for (const MaterialRule* rule : rules) {
        apply_factor_rule(source, *rule);
    }
    make_finite(source);
    // Naming the base colour's image for the opacity too is how exporters say that its alpha counts.
    if (auto &color = image_of(images, TextureRole::BaseColor), &opacity = image_of(images, TextureRole::Opacity);
        color && opacity && linker.same_content(*color, *opacity)) {
        opacity.reset();
    }

    CookedMaterial material;
    static_cast<MaterialFactors&>(material) = source;
    material.name = source.name;
    material.alpha_mode = source.alpha_mode.value_or(alpha_mode_by_pixels(source, images));
    material.properties = source.properties;
    for (std::size_t index = 0; index < texture_role_count; ++index) {
        if (const std::optional<FoundImage>& image = images[index]) {
            const auto role = static_cast<TextureRole>(index);
            material.textures.push_back({role, linker.link(*image, use_of(role, *image, material.alpha_mode)),
                                         from_top_left(source.textures[index]->sampling, *image)});
        }
    }
    return material;
}

} // namespace kiln::pipeline
