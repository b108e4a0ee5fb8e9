#include "import/fbx/shader.hpp"

#include "base/portable_math.hpp"
#include "base/text.hpp"

namespace kiln::pipeline::fbx {
namespace {

std::string input_key(std::string_view name) {
    std::string key = fold(name.substr(name.rfind('|') + 1));
    std::erase(key, '_');
    return key;
}

} // namespace

Shader::Shader(const Properties& properties) {
    for (const Record property : properties.own()) {
        const std::span<const Value> values = Properties::values_of(property);
        if ((property.text().starts_with("Maya|") || property.text().starts_with("3dsMax|")) && !values.empty()) {
            inputs_[input_key(property.text())] =
                values.size() < 3 ? glm::dvec3(values[0].real())
                                  : glm::dvec3(values[0].real(), values[1].real(), values[2].real());
        }
    }
}

std::optional<glm::dvec3> Shader::color(Names names) const {
    for (const std::string_view name : names) {
        if (const auto found = name.empty() || inputs_.empty() ? inputs_.end() : inputs_.find(input_key(name));
            found != inputs_.end()) {
            return found->second;
        }
    }
    return std::nullopt;
}

std::optional<double> Shader::number(Names names) const {
    const std::optional<glm::dvec3> found = color(names);
    return found ? std::optional((found->r + found->g + found->b) / 3) : std::nullopt;
}

bool Shader::has_glossiness() const {
    return number({"roughness_inv"}).value_or(0) != 0 || number({"useGlossiness"}) == 1.0;
}

double Shader::glow() const {
    // OpenPBR gives its glow in nits, and shows a thousand as white.
    return number({"emission", "emissive_intensity"}).value_or(number({"emissionLuminance"}).value_or(1000.0) / 1000.0);
}

bool Shader::read_factors(SourceMaterial& material) const {
    const std::optional<glm::dvec3> base = color({"baseColor"});
    if (!base) {
        return false;
    }
    material.base_color = glm::dvec4(*base * number({"base", "baseWeight"}).value_or(1.0),
                                     number({"opacity", "geometryOpacity"}).value_or(1.0));
    material.metallic = static_cast<float>(number({"metalness", "metallic", "baseMetalness"}).value_or(0.0));
    const double roughness = number({"specularRoughness", "roughness", "glossiness"}).value_or(1.0);
    material.roughness = static_cast<float>(has_glossiness() ? 1.0 - roughness : roughness);
    material.emissive = color({"emissionColor", "emit_color", "emissive"}).value_or(glm::dvec3(0.0)) * glow();
    material.specular = glm::vec3(0.0F);
    material.two_sided = number({"DoubleSided"}).value_or(0.0) != 0.0;
    read_extensions(material);
    return true;
}

void Shader::read_extensions(SourceMaterial& material) const {
    ExtensionFactors& factors = material.extensions;
    const auto read = [this](float& factor, Names names) {
        factor = static_cast<float>(number(names).value_or(factor));
    };
    // Only the glTF material of 3ds Max has the switches.
    factors.unlit = number({"unlit"}).value_or(0.0) != 0.0;
    if (!is_off("enableIndexOfRefraction")) {
        read(factors.ior, {"specularIOR", "trans_ior", "indexOfRefraction"});
    }
    // The specular-glossiness material of 3ds Max gives the reflectance itself.
    if (const std::optional<glm::dvec3> reflectance = color({"specular"}); reflectance && color({"glossiness"})) {
        factors.ior = 0.0F;
        factors.specular_tint = *reflectance;
    } else if (!is_off("enableSpecular")) {
        read(factors.specular_strength, {"specular", "specularWeight", "reflectivity"});
        factors.specular_tint = color({"specularColor", "refl_color"}).value_or(glm::dvec3(1.0));
    }
    if (!is_off("enableTransmission")) {
        read(factors.transmission, {"transmission", "transmissionWeight", "transparency"});
    }
    // In kiln the base colour tints what is transmitted.
    if (const std::optional<glm::dvec3> tint = color({"transmissionColor", "trans_color"})) {
        const float share = std::clamp(factors.transmission * (1.0F - material.metallic), 0.0F, 1.0F);
        material.base_color = {glm::mix(glm::vec3(material.base_color), glm::vec3(*tint), share),
                               material.base_color.a};
    }
    if (const double abbe = number({"transmissionDispersion"}).value_or(0.0); abbe > 0.0) {
        factors.dispersion = static_cast<float>(20.0 / abbe);
    }
    if (!is_off("enableVolume")) {
        read(factors.thickness, {"volumeThickness"});
        read(factors.attenuation_distance, {"volumeDistance"});
        factors.attenuation_color = color({"volumeColor"}).value_or(glm::dvec3(1.0));
    }
    if (!is_off("enableClearCoat")) {
        read(factors.clearcoat, {"coat", "coatWeight", "coating", "clearcoat"});
        read(factors.clearcoat_roughness, {"coatRoughness", "clearcoatRoughness"});
    }
    if (!is_off("enableSheen")) {
        factors.sheen_color = color({"sheenColor", "fuzzColor"}).value_or(glm::dvec3(0.0)) *
                              number({"sheen", "fuzzWeight"}).value_or(1.0);
        read(factors.sheen_roughness, {"sheenRoughness", "fuzzRoughness"});
    }
    // OpenPBR gives the film a weight, and its thickness in micrometres.
    const double film = number({"thinFilmThickness"}).value_or(0.0) * (number({"thinFilmWeight"}) ? 1000.0 : 1.0);
    if (const double weight = number({"thinFilmWeight", "thin_film"}).value_or(1.0); film > 0.0 && weight > 0.0) {
        factors.iridescence = static_cast<float>(weight);
        factors.iridescence_thickness_max = static_cast<float>(film);
        read(factors.iridescence_ior, {"thinFilmIOR"});
    }
    read(factors.anisotropy, {"specularAnisotropy", "specularRoughnessAnisotropy"});
    if (factors.anisotropy > 0.0F) {
        factors.anisotropy_rotation = static_cast<float>(2 * portable::pi * number({"specularRotation"}).value_or(0.0));
    }
}

} // namespace kiln::pipeline::fbx
