#pragma once

#include "cook/level/cook_level.hpp"
#include "support/importing.hpp"

namespace kiln::fuzz {

/// Cooks a model in memory, within limits that keep it quick.
[[nodiscard]] inline pipeline::CookedModel cook(const std::string& name, pipeline::ByteSpan content) {
    test::LoneFile lone(name);
    lone.settings.mesh.meshlets = true;
    lone.settings.limits.frames.value = 200;
    lone.settings.limits.image_side.value = 256;
    lone.settings.limits.memory_bytes.value = 16 << 20;
    return lone.cook(pipeline::as_text(content));
}

/// Nothing if it has an error, as one that names any file has.
[[nodiscard]] inline std::optional<pipeline::Bytes> cook_level_alone(pipeline::ByteSpan content) {
    test::LoneFile lone("input.level.toml");
    const pipeline::CookedLevel cooked =
        cook_level(pipeline::as_text(content),
                   pipeline::LevelJob{lone.name, lone.settings.limits, lone.sources, {}, lone.diagnostics});
    return cooked.files.empty() ? std::nullopt : std::optional(cooked.files.back().bytes);
}

} // namespace kiln::fuzz
