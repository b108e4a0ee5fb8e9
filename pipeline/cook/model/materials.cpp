#include "cook/model/materials.hpp"

#include <algorithm>
#include <cmath>

namespace kiln::pipeline {
namespace {

using FoundImages = std::array<std::optional<FoundImage>, texture_role_count>;
using Rules = std::vector<const MaterialRule*>;

/// The roles whose textures a rule gave.
struct GivenByRules {
    std::array<bool, texture_role_count> roles{};
    std::array<bool, extension_role_count> extension_roles{};
};

GivenByRules apply_texture_rules(SourceMaterial& material, const Rules& rules, const std::string& model) {
    // A rule's path may start at the model's folder, or at the root, where the rule is written.
    std::string to_root;
    for (const char letter : model) {
        to_root += letter == '/' ? "../" : "";
    }
    const auto replaced = [&to_root](const SourceTexture& old, const std::string& name) {
        return SourceTexture{.references = {name, to_root + name}, .sampling = old.sampling};
    };
    GivenByRules given;
    for (const MaterialRule* rule : rules) {
        for (std::size_t role = 0; role < texture_role_count; ++role) {
            if (const std::optional<std::string>& name = rule->textures[role]) {
                std::optional<SourceTexture>& texture = material.textures[role];
                texture =
                    name->empty() ? std::nullopt : std::optional(replaced(texture.value_or(SourceTexture()), *name));
                given.roles[role] = true;
            }
        }
        for (std::size_t role = 0; role < extension_role_count; ++role) {
            if (const std::optional<std::string>& name = rule->extension_textures[role]) {
                SourceTexture& texture = material.extension_textures[static_cast<ExtensionRole>(role)];
                texture = replaced(texture, *name);
                if (name->empty()) {
                    material.extension_textures.erase(static_cast<ExtensionRole>(role));
                }
                given.extension_roles[role] = true;
            }
        }
    }
    return given;
}

/// Calls `visit(field, index)` for each number and each colour of the extensions.
template <class VisitNumber, class VisitColor>
void each_extension_field(VisitNumber visit_number, VisitColor visit_color) {
    for (std::size_t index = 0; index < format::extension_numbers.size(); ++index) {
        visit_number(format::extension_numbers[index], index);
    }
    for (std::size_t index = 0; index < format::extension_colors.size(); ++index) {
        visit_color(format::extension_colors[index], index);
    }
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
    material.occlusion_strength = rule.occlusion_strength.value_or(material.occlusion_strength);
    material.extensions.unlit = rule.unlit.value_or(material.extensions.unlit);
    const auto apply = [&material](const auto& values) {
        return [&material, &values](const auto& field, std::size_t index) {
            material.extensions.*field.member = values[index].value_or(material.extensions.*field.member);
        };
    };
    each_extension_field(apply(rule.extension_numbers), apply(rule.extension_colors));
    if (rule.alpha || rule.opacity) {
        // A new opacity opens the question again, unless the rule answers it.
        material.alpha_mode = rule.alpha || *rule.opacity < 1.0F ? rule.alpha : material.alpha_mode;
    }
    for (const SourceProperty& property : rule.properties) {
        std::erase_if(material.properties, [&](const SourceProperty& old) { return old.name == property.name; });
        material.properties.push_back(property);
    }
}

void replace_factor(SourceMaterial& factors, TextureRole role) {
    const glm::vec3 strength = factors.texture(role)->strength;
    if (role == TextureRole::BaseColor) {
        factors.base_color = {strength, factors.base_color.a};
    } else if (role == TextureRole::Opacity) {
        factors.base_color.a = strength.x;
    } else if (role == TextureRole::Metallic || role == TextureRole::Roughness) {
        (role == TextureRole::Metallic ? factors.metallic : factors.roughness) = strength.x;
    } else if (role == TextureRole::Specular || role == TextureRole::Emissive) {
        (role == TextureRole::Specular ? factors.specular : factors.emissive) = strength;
    }
}

void replace_factor(ExtensionFactors& factors, ExtensionRole role) {
    const auto replace = [&](const auto& field, std::size_t /*index*/) {
        if (field.name == format::info_of(role).name) {
            factors.*field.member = std::remove_reference_t<decltype(factors.*field.member)>(1.0F);
        }
    };
    each_extension_field(replace, replace);
}

void clamp_to_ranges(ExtensionFactors& factors) {
    const auto mend = [&factors](const auto& field, std::size_t /*index*/) {
        auto& value = factors.*field.member;
        value = std::isnan(glm::dot(value, value)) ? ExtensionFactors().*field.member
                                                   : glm::clamp(value, field.least, field.most) + 0.0F;
    };
    each_extension_field(mend, mend);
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
    mend(factors.occlusion_strength, usual.occlusion_strength);
    factors.base_color.a = std::clamp(factors.base_color.a, 0.0F, 1.0F);
}

std::optional<FoundImage>& image_of(FoundImages& images, TextureRole role) {
    return images[static_cast<std::size_t>(role)];
}

FoundImages find_images(const SourceMaterial& material, TextureLinker& linker) {
    FoundImages images;
    for (std::size_t role = 0; role < texture_role_count; ++role) {
        const std::optional<SourceTexture>& texture = material.textures[role];
        images[role] = texture ? linker.find(*texture) : std::nullopt;
    }
    return images;
}

AlphaMode alpha_mode_by_pixels(const SourceMaterial& material, FoundImages& images) {
    const auto& color = image_of(images, TextureRole::BaseColor);
    const auto& opacity = image_of(images, TextureRole::Opacity);
    return std::max({material.base_color.a < 1.0F ? AlphaMode::Blend : AlphaMode::Opaque,
                     color ? color->traits.alpha : AlphaMode::Opaque,
                     !opacity                                                 ? AlphaMode::Opaque
                     : material.texture(TextureRole::Opacity)->inverse_factor ? AlphaMode::Blend
                                                                              : opacity->traits.opacity});
}

/// Chooses what each of a material's images is cooked as.
class UseChooser {
public:
    UseChooser(const std::optional<FoundImage>& base_color, AlphaMode mode) : base_color_(base_color), mode_(mode) {}

    [[nodiscard]] TextureUse use_of(TextureRole role, const SourceTexture& texture, const FoundImage& image) const {
        switch (role) {
            case TextureRole::BaseColor:
            case TextureRole::Specular:
            case TextureRole::Emissive:
                return as_color(image);
            case TextureRole::Opacity:
                return TextureUse::Opacity;
            case TextureRole::Normal:
                return as_normals(texture, image);
            default:
                return TextureUse::Data;
        }
    }

    [[nodiscard]] TextureUse use_of(ExtensionRole role, const SourceTexture& texture, const FoundImage& image) const {
        return format::info_of(role).is_color           ? as_color(image)
               : role == ExtensionRole::ClearcoatNormal ? as_normals(texture, image)
                                                        : TextureUse::Data;
    }

private:
    /// Only the base colour's alpha can be opacity. Any other must not weigh the colours in the mips.
    [[nodiscard]] TextureUse as_color(const FoundImage& image) const {
        const bool is_base = base_color_ && base_color_->file == image.file && base_color_->embedded == image.embedded;
        return image.traits.alpha == AlphaMode::Opaque                                ? TextureUse::Color
               : !is_base || mode_ == AlphaMode::Opaque                               ? TextureUse::Opaque
               : mode_ == AlphaMode::Cutout && image.traits.alpha == AlphaMode::Blend ? TextureUse::Cutout
                                                                                      : TextureUse::Color;
    }

    static TextureUse as_normals(const SourceTexture& texture, const FoundImage& image) {
        return texture.may_be_heights && image.traits.grey ? TextureUse::Bump : TextureUse::Normal;
    }

    const std::optional<FoundImage>& base_color_;
    AlphaMode mode_;
};

/// The same sampling for UVs and images that both start at the top.
TextureSampling from_top_left(TextureSampling sampling, const FoundImage& image) {
    if (std::isfinite(glm::dot(sampling.u_row, sampling.u_row) + glm::dot(sampling.v_row, sampling.v_row))) {
        flip_v(sampling);
    } else {
        set_uv_transform(sampling, glm::dvec2(1.0), 0.0, glm::dvec2(0.0));
    }
    // A grey image may be stored with its first channel only.
    sampling.channel = image.traits.grey && sampling.channel < 3 ? 0 : sampling.channel;
    return sampling;
}

template <class Role>
CookedTexture link_texture(Role role, const SourceTexture& texture, const FoundImage& image, const UseChooser& uses,
                           TextureLinker& linker) {
    CookedTexture cooked{"", from_top_left(texture.sampling, image)};
    if (texture.inverse_factor) {
        cooked.path = linker.link_roughness(image, std::exchange(cooked.sampling.channel, 0), *texture.inverse_factor);
    } else {
        cooked.path = linker.link(image, uses.use_of(role, texture, image));
    }
    return cooked;
}

} // namespace

std::optional<TextureSampling> CookedMaterial::tangent_sampling() const {
    if (const auto normal = textures.find(TextureRole::Normal); normal != textures.end()) {
        return normal->second.sampling;
    }
    for (const ExtensionRole role : {ExtensionRole::ClearcoatNormal, ExtensionRole::Anisotropy}) {
        if (const auto found = extension_textures.find(role); found != extension_textures.end()) {
            return found->second.sampling;
        }
    }
    return extensions.anisotropy > 0.0F ? std::optional(TextureSampling()) : std::nullopt;
}

CookedMaterial cook_material(SourceMaterial source, const Rules& rules, const ModelJob& job, TextureLinker& linker) {
    const GivenByRules given = apply_texture_rules(source, rules, job.name);
    FoundImages images = find_images(source, linker);
    for (std::size_t role = 0; role < texture_role_count; ++role) {
        if (images[role] &&
            (source.textures_replace_factors || given.roles[role] || source.textures[role]->inverse_factor)) {
            replace_factor(source, static_cast<TextureRole>(role));
        }
    }
    std::map<ExtensionRole, FoundImage> extension_images;
    for (const auto& [role, texture] : source.extension_textures) {
        if (std::optional<FoundImage> image = linker.find(texture)) {
            extension_images.emplace(role, *std::move(image));
            if (source.textures_replace_factors || given.extension_roles[static_cast<std::size_t>(role)]) {
                replace_factor(source.extensions, role);
            }
        }
    }
    for (const MaterialRule* rule : rules) {
        apply_factor_rule(source, *rule);
    }
    make_finite(source);
    clamp_to_ranges(source.extensions);
    // Naming the base colour's image for the opacity too is how exporters say that its alpha counts.
    if (auto &color = image_of(images, TextureRole::BaseColor), &opacity = image_of(images, TextureRole::Opacity);
        color && opacity && !source.texture(TextureRole::Opacity)->inverse_factor &&
        linker.same_content(*color, *opacity)) {
        opacity.reset();
    }

    CookedMaterial material;
    static_cast<MaterialFactors&>(material) = source;
    material.name = source.name;
    material.alpha_mode = source.alpha_mode.value_or(alpha_mode_by_pixels(source, images));
    material.properties = source.properties;
    material.base_color.a = material.alpha_mode == AlphaMode::Opaque ? 1.0F : material.base_color.a;
    material.extensions = source.extensions;
    const UseChooser uses(image_of(images, TextureRole::BaseColor), material.alpha_mode);
    for (std::size_t index = 0; index < texture_role_count; ++index) {
        if (const std::optional<FoundImage>& image = images[index]) {
            const auto role = static_cast<TextureRole>(index);
            material.textures[role] = link_texture(role, *source.textures[index], *image, uses, linker);
        }
    }
    for (const auto& [role, image] : extension_images) {
        material.extension_textures[role] = link_texture(role, source.extension_textures[role], image, uses, linker);
    }
    return material;
}

} // namespace kiln::pipeline
