#include "import/collada/materials.hpp"

#include "base/text.hpp"
#include "import/dropped_features.hpp"

namespace kiln::pipeline::collada {
namespace {

Wrap wrap_named(std::string_view name) {
    return name == "MIRROR" ? Wrap::Mirror : name.empty() || name == "WRAP" ? Wrap::Repeat : Wrap::Clamp;
}

bool is_on(Element flag) {
    const std::string text = fold(trim(flag.text().get()));
    return text == "1" || text == "true";
}

class EffectReader {
public:
    EffectReader(const Document& document, Element effect, const UvBindings& bindings, SourceMaterial& material)
        : document_(document), effect_(effect), bindings_(bindings), material_(material) {
        for (const char* kind : {"phong", "blinn", "lambert", "constant"}) {
            shader_ = !shader_.empty() ? shader_ : effect.child("profile_COMMON").child("technique").child(kind);
        }
    }

    void read() {
        Diagnostics& diagnostics = document_.context().diagnostics;
        if (!shader_) {
            warn_feature_dropped(diagnostics, fmt::format("the shader of material '{}'", material_.name),
                                 "export it as a Phong or Lambert material");
        }
        material_.textures_replace_factors = true;
        material_.two_sided = is_on(descendant(effect_, "double_sided"));
        material_.extensions.unlit = shader_.name() == std::string_view("constant");
        const char* base = material_.extensions.unlit ? "emission" : "diffuse";
        material_.base_color = {glm::vec3(color_of(base, glm::dvec4(1.0))), read_opacity()};
        material_.texture(TextureRole::BaseColor) = texture_of(shader_.child(base));
        if (!material_.extensions.unlit) {
            material_.emissive = color_of("emission", glm::dvec4(0.0));
            material_.texture(TextureRole::Emissive) = texture_of(shader_.child("emission"));
        }
        material_.specular = color_of("specular", glm::dvec4(0.0));
        material_.texture(TextureRole::Specular) = texture_of(shader_.child("specular"));
        material_.roughness = roughness_of_exponent(document_.number_in(value_of("shininess", "float"), 0.0));
        if (auto& normal = material_.texture(TextureRole::Normal) = texture_of(descendant(effect_, "bump"))) {
            normal->may_be_heights = true;
        }
        read_refraction(diagnostics);
        warn_of_unused_textures(diagnostics);
    }

private:
    void read_refraction(Diagnostics& diagnostics) {
        // Exporters write an index for every material, but it shows only in one that lets light through.
        const double index = document_.number_in(value_of("index_of_refraction", "float"), 1.0);
        if (material_.base_color.a < 1.0F && index > 1.0) {
            material_.extensions.ior = static_cast<float>(index);
        }
        const glm::dvec3 mirrored =
            color_of("reflective", glm::dvec4(0.0)) * document_.number_in(value_of("reflectivity", "float"), 0.0);
        if (mirrored != glm::dvec3(0.0)) {
            warn_feature_dropped(diagnostics, fmt::format("the reflectivity of material '{}'", material_.name),
                                 "give it 'metallic' in a rule");
        }
    }

    void warn_of_unused_textures(Diagnostics& diagnostics) {
        std::set<std::vector<std::string>> used;
        material_.each_texture([&used](const SourceTexture& texture) { used.insert(texture.references); });
        // It visits every element, as none is accepted.
        std::ignore = effect_.find_node([&](Element element) {
            if (element.name() == std::string_view("texture") && used.insert(read_texture(element).references).second) {
                warn_texture_dropped(diagnostics, material_.name,
                                     fmt::format("texture in <{}>", element.parent().name()));
            }
            return false;
        });
    }

    [[nodiscard]] Element parameter(std::string_view sid) const {
        for (const Element scope : {shader_.parent(), effect_.child("profile_COMMON"), effect_}) {
            if (const Element found =
                    scope.find_child_by_attribute("newparam", "sid", std::string(trim(sid)).c_str())) {
                return found;
            }
        }
        return {};
    }

    /// An input of the shader is given in place, or by a parameter.
    [[nodiscard]] Element value_of(const char* slot, const char* kind) const {
        const Element reference = shader_.child(slot).child("param");
        if (!reference) {
            return shader_.child(slot).child(kind);
        }
        return parameter(reference.attribute("ref").value()).find_child([](Element child) {
            return std::string_view(child.name()).starts_with("float");
        });
    }

    [[nodiscard]] glm::dvec4 color_of(const char* slot, glm::dvec4 color) const {
        const std::vector<double> numbers = document_.numbers_in(value_of(slot, "color"));
        for (std::size_t channel = 0; channel < std::min<std::size_t>(numbers.size(), 4); ++channel) {
            color[static_cast<int>(channel)] = numbers[channel];
        }
        return color;
    }

    double read_opacity() {
        const std::string_view mode = shader_.child("transparent").attribute("opaque").as_string("A_ONE");
        const bool is_inverted = mode.ends_with("ZERO");
        if (std::optional<SourceTexture> texture = texture_of(shader_.child("transparent"))) {
            if (is_inverted) {
                texture->inverse_factor =
                    static_cast<float>(document_.number_in(value_of("transparency", "float"), 1.0));
                texture->sampling.channel = mode.starts_with("RGB") ? 0 : 3;
            } else if (const double factor = document_.number_in(value_of("transparency", "float"), 1.0);
                       factor > 0.0) {
                texture->strength = glm::dvec3(factor);
            }
            material_.texture(TextureRole::Opacity) = std::move(texture);
            return 1.0;
        }
        const glm::dvec4 color = color_of("transparent", glm::dvec4(1.0));
        const double amount =
            (mode.starts_with("RGB") ? glm::dot(glm::dvec3(color), {0.212671, 0.715160, 0.072169}) : color.a) *
            document_.number_in(value_of("transparency", "float"), 1.0);
        const double opacity = is_inverted ? 1.0 - amount : amount;
        if (opacity <= 1e-6) {
            warn_zero_opacity(document_.context().diagnostics, material_.name);
            return 1.0;
        }
        return opacity;
    }

    [[nodiscard]] std::optional<SourceTexture> texture_of(Element slot) const {
        return slot.child("texture").empty() ? std::nullopt : std::optional(read_texture(slot.child("texture")));
    }

    /// A texture names a sampler, which names a surface, which names an image. Exporters leave out any of these steps.
    [[nodiscard]] SourceTexture read_texture(Element element) const {
        std::string_view id = element.attribute("texture").value();
        const Element sampler = parameter(id).child("sampler2D");
        if (!sampler.empty()) {
            id = sampler.child("instance_image").attribute("url").as_string(sampler.child_value("source"));
        }
        if (const Element surface = parameter(id).child("surface")) {
            id = surface.child_value("init_from");
        }
        const Element source = document_.find(trim(id), "image").child("init_from");
        const std::string_view path = trim((source.child("ref").empty() ? source : source.child("ref")).text().get());
        SourceTexture texture{.references = {to_utf8(path.empty() ? trim(id) : path)}};
        texture.sampling.wrap_u = wrap_named(trim(sampler.child_value("wrap_s")));
        texture.sampling.wrap_v = wrap_named(trim(sampler.child_value("wrap_t")));
        if (trim(sampler.child_value("magfilter")) == "NEAREST") {
            texture.sampling.mag_filter = TextureFilter::Nearest;
        }
        // Maya and 3ds Max add the placement.
        const auto extra = [&](std::string_view name, double fallback) {
            return document_.number_in(descendant(element, name), fallback);
        };
        set_uv_transform(texture.sampling, {extra("repeatU", 1), extra("repeatV", 1)}, extra("rotateUV", 0),
                         {extra("offsetU", 0), extra("offsetV", 0)});
        const std::string_view channel = element.attribute("texcoord").value();
        const auto bound = bindings_.find(channel);
        texture.uv_set =
            bound != bindings_.end() ? bound->second : channel.substr(channel.find_last_not_of("0123456789") + 1);
        return texture;
    }

    const Document& document_;
    Element effect_;
    Element shader_;
    const UvBindings& bindings_;
    SourceMaterial& material_;
};

} // namespace

SourceMaterial read_material(const Document& document, Element element, const UvBindings& bindings) {
    SourceMaterial material;
    material.name = name_of(element);
    const Element effect = document.find(element.child("instance_effect").attribute("url").value(), "effect");
    EffectReader(document, effect, bindings, material).read();
    return material;
}

} // namespace kiln::pipeline::collada
