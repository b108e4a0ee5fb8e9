#pragma once

#include "cook/model/model_file.hpp"
#include "settings/settings.hpp"

namespace kiln::pipeline {

/// Those of the rules, of which the last of a name counts, and the nodes named `tag_*`. Fails if a rule's joint is not
/// there.
[[nodiscard]] std::vector<ModelTables::TagEntry> find_tags(const SourceScene& scene, std::span<const TagRule> rules);

} // namespace kiln::pipeline
