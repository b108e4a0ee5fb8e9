#include "build/record.hpp"

#include <algorithm>

#include "cook/texture/cook_texture.hpp"
#include "kiln/names.hpp"

namespace kiln::pipeline {
namespace {

bool is_known(TextureUse use) {
    return use >= TextureUse::Color && use <= TextureUse::Cutout;
}

bool is_output_of(std::string_view name, const ActionId& id) {
    if (!name.starts_with(id.source) || !is_plain_name(name) || name.starts_with(".kiln/")) {
        return false;
    }
    const std::string_view suffix = name.substr(id.source.size());
    if (id.kind == ActionKind::Texture || id.kind == ActionKind::Cube) {
        return suffix == (id.kind == ActionKind::Cube ? cube_suffix : texture_suffix(id.use));
    }
    if (id.kind == ActionKind::Set || id.kind == ActionKind::Copy) {
        return suffix == (id.kind == ActionKind::Set ? ".kanim" : "");
    }
    const bool is_part = suffix.starts_with('.') && suffix.find_first_of("/\\") == std::string_view::npos &&
                         (suffix.ends_with(".kmesh") || suffix.ends_with(".ktex"));
    return id.kind == ActionKind::Model && (suffix == ".kmodel" || suffix == ".kanim" || is_part);
}

} // namespace

bool is_possible(const Run& run, const ActionId& id) {
    const auto all = [](const auto& values, auto holds) { return std::all_of(values.begin(), values.end(), holds); };
    const auto is_mode = [](AlphaMode mode) { return mode <= AlphaMode::Blend; };
    const bool asks = !run.inputs.empty() || !run.textures.empty();
    return is_known(id.use) && run.outputs.empty() == (id.kind == ActionKind::Probe) &&
           (id.kind == ActionKind::Model || id.kind == ActionKind::Set || !asks) && is_mode(run.facts.traits.alpha) &&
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

std::string texture_name(const std::string& image, TextureUse use, Placement placement) {
    return output_base(image, placement).append(texture_suffix(use));
}

} // namespace kiln::pipeline
