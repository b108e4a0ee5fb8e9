#include "build/record.hpp"

#include <algorithm>

#include "base/cooked_names.hpp"
#include "cook/texture/cook_texture.hpp"
#include "kiln/names.hpp"

namespace kiln::pipeline {
namespace {

bool is_known(TextureUse use) {
    return use >= TextureUse::Color && use <= TextureUse::Bump;
}

bool is_output_of(std::string_view name, const ActionId& id) {
    if (!name.starts_with(id.source) || !is_plain_name(name) || name.starts_with(".kiln/")) {
        return false;
    }
    const std::string_view suffix = name.substr(id.source.size());
    if (id.kind != ActionKind::Model) {
        return suffix == main_suffix(id) || (id.kind == ActionKind::Level && suffix == shadows_suffix);
    }
    const bool is_part = suffix.starts_with('.') && suffix.find_first_of("/\\") == std::string_view::npos &&
                         (suffix.ends_with(mesh_suffix) || suffix.ends_with(texture_suffix));
    return suffix == model_suffix || suffix == set_suffix || is_part;
}

} // namespace

std::string_view to_string(ActionKind kind) {
    constexpr auto names =
        std::to_array<std::string_view>({"model", "texture", "probe", "set", "copy", "cube", "level"});
    return names.at(static_cast<std::size_t>(kind));
}

bool is_possible(const Run& run, const ActionId& id) {
    const auto all = [](const auto& values, auto holds) { return std::all_of(values.begin(), values.end(), holds); };
    const auto is_mode = [](AlphaMode mode) { return mode <= AlphaMode::Blend; };
    const bool asks = !run.inputs.empty() || !run.textures.empty();
    return is_known(id.use) && run.outputs.empty() == (id.kind == ActionKind::Probe) &&
           (id.kind == ActionKind::Model || id.kind == ActionKind::Set || id.kind == ActionKind::Level || !asks) &&
           (id.kind == ActionKind::Level || run.needs.empty()) && is_mode(run.facts.traits.alpha) &&
           is_mode(run.facts.traits.opacity) &&
           all(run.outputs,
               [&id](const Output& output) {
                   return is_output_of(output.name, id) &&
                          (id.kind == ActionKind::Copy || output.size <= Limits().cooked_bytes.ceiling);
               }) &&
           all(run.textures, [](const TextureRequest& request) { return is_known(request.use); }) &&
           all(run.diagnostics, [](const Diagnostic& one) {
               return is_known(one.code) && is_warning(one.code) && one.severity == Severity::Warning;
           });
}

std::string_view main_suffix(const ActionId& id) {
    switch (id.kind) {
        case ActionKind::Model:
            return model_suffix;
        case ActionKind::Texture:
            return suffix_for(id.use);
        case ActionKind::Set:
            return set_suffix;
        case ActionKind::Cube:
            return cube_suffix;
        case ActionKind::Level:
            return level_suffix;
        case ActionKind::Probe:
        case ActionKind::Copy:
            break;
    }
    return "";
}

std::string texture_name(const std::string& image, TextureUse use, Arrangement arrangement) {
    return output_base(image, arrangement).append(suffix_for(use));
}

} // namespace kiln::pipeline
