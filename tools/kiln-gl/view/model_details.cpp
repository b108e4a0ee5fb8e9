#include "kiln-gl/view/model_details.hpp"

#include <fmt/ranges.h>
#include <imgui.h>
#include <glm/gtc/color_space.hpp>

#include "base/paths.hpp"
#include "base/text.hpp"
#include "format/extension_fields.hpp"
#include "kiln-gl/preview/texture_picture.hpp"
#include "kiln-gl/preview/widgets.hpp"

namespace kiln::tool {
namespace {

std::string three_numbers(const glm::vec3& values) {
    return fmt::format("{:.3g} {:.3g} {:.3g}", values.x, values.y, values.z);
}

void detail(std::string_view name, const std::string& value) {
    ImGui::TextDisabled("%s", pipeline::printable(name).c_str());
    ImGui::SameLine();
    text(value);
}

void number_detail(std::string_view name, float value) {
    detail(name, fmt::format("{:.3g}", value));
}

void color_detail(std::string_view name, const glm::vec3& linear) {
    const glm::vec3 shown = glm::convertLinearToSRGB(linear);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float side = ImGui::GetTextLineHeight();
    ImGui::GetWindowDrawList()->AddRectFilled(corner, {corner.x + side, corner.y + side},
                                              ImColor(shown.r, shown.g, shown.b));
    ImGui::Dummy({side, side});
    ImGui::SameLine();
    detail(name, three_numbers(linear));
}

void show_properties(const Properties& properties) {
    for (std::size_t index = 0; index < properties.size(); ++index) {
        const Property property = properties[index];
        detail(property.name,
               pipeline::printable(property.text) + fmt::format("{:g}", fmt::join(property.numbers, " ")));
    }
}

/// If it returns true, `ImGui::TreePop` ends it.
bool branch(std::size_t number, std::string_view name) {
    return ImGui::TreeNodeEx(std::to_string(number).c_str(), ImGuiTreeNodeFlags_None, "%s",
                             name.empty() ? "(no name)" : pipeline::printable(name).c_str());
}

void show_factors(const Material& material, const MaterialExtensions& extensions) {
    const ExtensionFactors plain;
    color_detail("base_color", material.base_color);
    detail(
        "alpha",
        fmt::format("{:.3g}, {}{}", material.base_color.a, to_string(material.alpha_mode),
                    material.alpha_mode == AlphaMode::Cutout ? fmt::format(" at {:.3g}", material.alpha_cutoff) : ""));
    number_detail("metallic", material.metallic);
    number_detail("roughness", material.roughness);
    color_detail("emissive", material.emissive);
    color_detail("specular", material.specular);
    number_detail("normal_scale", material.normal_scale);
    number_detail("occlusion_strength", material.occlusion_strength);
    detail("sides", material.two_sided ? "both" : "front");
    if (extensions.unlit) {
        detail("unlit", "yes");
    }
    for (const auto& field : format::extension_numbers) {
        if (extensions.*field.member != plain.*field.member) {
            number_detail(field.name, extensions.*field.member);
        }
    }
    for (const auto& field : format::extension_colors) {
        if (extensions.*field.member != plain.*field.member) {
            color_detail(field.name, extensions.*field.member);
        }
    }
    show_properties(material.properties);
}

/// Returns whether it was clicked.
bool show_texture(std::string_view role, const MaterialTexture& use, bool reads_one_channel,
                  const Handle<Texture>& texture) {
    const TextureSampling& sampling = use.sampling;
    ImGui::PushID(role.data(), role.data() + role.size());
    ImGui::Separator();
    const bool clicked = choice(role, false, pipeline::file_name_of(use.path));
    ImGui::PopID();
    std::ranges::for_each(texture ? texture_facts(*texture) : std::vector<std::string>{"It cannot be loaded."}, text);
    text(fmt::format(
        "UV set {}{}", sampling.uv_set,
        reads_one_channel ? fmt::format(", read from {}", texture_channels[2 + sampling.channel % 4]) : ""));
    if (sampling.u_row != TextureSampling().u_row || sampling.v_row != TextureSampling().v_row) {
        detail("u", three_numbers(sampling.u_row));
        detail("v", three_numbers(sampling.v_row));
    }
    return clicked;
}

class NodeTree {
public:
    explicit NodeTree(ModelPreview& preview)
        : model_(preview.model()), children_(model_->node_count() + 1), parts_(model_->node_count()) {
        for (std::size_t node = 0; node < model_->node_count(); ++node) {
            children_[model_->parents()[node] + 1].push_back(node);
        }
        for (const Part& part : model_->lod(0).parts) {
            parts_[part.node] = &part;
        }
    }

    /// With -1, the roots.
    void show_children(std::ptrdiff_t parent) const {
        for (const std::size_t node : children_[parent + 1]) {
            const bool is_open = branch(node, model_->node_name(node));
            const bool is_hidden = model_->node_visibility(node) != Visibility::Shown;
            if (ImGui::IsItemHovered()) {
                ImGui::BeginTooltip();
                show_node(node);
                ImGui::EndTooltip();
            }
            if (parts_[node] != nullptr || is_hidden) {
                ImGui::SameLine();
                ImGui::TextDisabled("%s", is_hidden ? "hidden" : parts_[node]->skin < 0 ? "mesh" : "skinned mesh");
            }
            if (is_open) {
                children_[node + 1].empty() ? show_node(node) : show_children(static_cast<std::ptrdiff_t>(node));
                ImGui::TreePop();
            }
        }
    }

private:
    void show_node(std::size_t node) const {
        const Transform& rest = model_->rest_pose()[node];
        const auto line = [](const char* name, const std::string& value) { ImGui::Text("%s %s", name, value.c_str()); };
        line("position", three_numbers(rest.translation));
        line("rotation", three_numbers(glm::degrees(glm::eulerAngles(rest.rotation)) + 0.0F));
        line("scale", three_numbers(rest.scale));
        for (const std::uint32_t material :
             parts_[node] != nullptr ? model_->slot_materials(*parts_[node]) : std::span<const std::uint32_t>()) {
            line("material", pipeline::printable(model_->material(material).name));
        }
        show_properties(model_->node_properties(node));
    }

    Handle<Model> model_;
    /// Those of a node are at its number plus one.
    std::vector<std::vector<std::size_t>> children_;
    std::vector<const Part*> parts_;
};

} // namespace

Handle<Texture> show_materials(ModelPreview& preview, ResourceCache& cache) {
    const Handle<Model> model = preview.model();
    Handle<Texture> picked;
    const auto show = [&](auto role, const std::optional<MaterialTexture>& use, bool reads_one_channel) {
        if (use) {
            const Handle<Texture> texture =
                cache.load(cache.ref<Texture>(model, use->path)).value_or(Handle<Texture>());
            picked = show_texture(to_string(role), *use, reads_one_channel, texture) ? texture : picked;
        }
    };
    ImGui::PushID(("materials of " + preview.name()).c_str());
    for (std::size_t index = 0; index < model->material_count(); ++index) {
        const Material material = model->material(index);
        ImGui::SetNextItemOpen(model->material_count() == 1, ImGuiCond_Once);
        if (!branch(index, material.name)) {
            continue;
        }
        const MaterialExtensions extensions = model->material_extensions(index).value_or(MaterialExtensions());
        show_factors(material, extensions);
        for (std::size_t number = 0; number < texture_role_count; ++number) {
            using enum TextureRole;
            const auto role = static_cast<TextureRole>(number);
            show(role, material.textures[number],
                 role == Opacity || role == Metallic || role == Roughness || role == Occlusion);
        }
        for (std::size_t number = 0; number < extension_role_count; ++number) {
            const auto role = static_cast<ExtensionRole>(number);
            show(role, extensions.textures[number],
                 !format::info_of(role).is_color && role != ExtensionRole::ClearcoatNormal);
        }
        ImGui::TreePop();
    }
    ImGui::PopID();
    return picked;
}

void show_nodes(ModelPreview& preview) {
    ImGui::PushID(("nodes of " + preview.name()).c_str());
    ImGui::PushStyleVar(ImGuiStyleVar_IndentSpacing, scaled(9.0F));
    NodeTree(preview).show_children(-1);
    ImGui::PopStyleVar();
    ImGui::PopID();
}

void show_blend_shapes(ModelPreview& preview) {
    const Handle<Model> model = preview.model();
    Animator& animator = preview.animator();
    const bool resets = ImGui::Button("Reset");
    for (std::size_t shape = 0; shape < model->blend_shape_count(); ++shape) {
        float weight = shape < animator.shape_weights().size() ? animator.shape_weights()[shape] : 0.0F;
        ImGui::PushID(static_cast<int>(shape));
        ImGui::SetNextItemWidth(scaled(110.0F));
        const BlendShape facts = model->blend_shape(shape);
        if (ImGui::SliderFloat("##weight", &weight, facts.least_weight, facts.most_weight, "%.2f") || resets) {
            animator.set_shape_weight(shape, resets ? std::nullopt : std::optional(weight));
        }
        ImGui::PopID();
        ImGui::SameLine();
        text(pipeline::printable(facts.name));
    }
}

} // namespace kiln::tool
