#include "base/codes.hpp"

#include <algorithm>
#include <array>

namespace kiln::pipeline {
namespace {

/// In the order of Code.
constexpr auto names = std::to_array<std::string_view>({"file-unreadable",
                                                        "file-empty",
                                                        "file-kind",
                                                        "file-truncated",
                                                        "file-malformed",
                                                        "fbx-version",
                                                        "obj-index",
                                                        "obj-syntax",
                                                        "no-geometry",
                                                        "not-a-number",
                                                        "limit",
                                                        "config",
                                                        "level",
                                                        "clip-range",
                                                        "name-collision",
                                                        "write-failed",
                                                        "overwrite",
                                                        "wrong-source",
                                                        "pack-source",
                                                        "texture-failed",
                                                        "cooked-file",
                                                        "dangling-reference",
                                                        "pack-root",
                                                        "set-mismatch",
                                                        "no-such-joint",
                                                        "no-such-clip",
                                                        "source-mismatch",
                                                        "graphics",
                                                        "crashed",
                                                        "internal",
                                                        "texture-missing",
                                                        "texture-ambiguous",
                                                        "texture-unusable",
                                                        "texture-dropped",
                                                        "library-missing",
                                                        "library-ambiguous",
                                                        "material-missing",
                                                        "line-ignored",
                                                        "blend-shape",
                                                        "dual-quaternion",
                                                        "nurbs",
                                                        "constraint",
                                                        "lines-and-points",
                                                        "influences-dropped",
                                                        "attribute-dropped",
                                                        "clip-tolerance",
                                                        "clip-take",
                                                        "lod-order",
                                                        "lod-skipped",
                                                        "level-doubt",
                                                        "outside-root",
                                                        "name-case",
                                                        "name-windows",
                                                        "budget",
                                                        "cache",
                                                        "state",
                                                        "other-models-file",
                                                        "file-incomplete",
                                                        "source-skipped",
                                                        "flag-unused",
                                                        "feature-dropped",
                                                        "invisible",
                                                        "rule-unused",
                                                        "flat-shading"});
static_assert(names.size() == static_cast<std::size_t>(Code::FlatShading) + 1);

} // namespace

std::string_view to_string(Code code) {
    return names[static_cast<std::size_t>(code)];
}

std::optional<Code> find_code(std::string_view name) {
    const auto* found = std::find(names.begin(), names.end(), name);
    return found == names.end() ? std::nullopt : std::optional(static_cast<Code>(found - names.begin()));
}

bool is_warning(Code code) {
    return code >= Code::TextureMissing;
}

bool is_known(Code code) {
    return static_cast<std::size_t>(code) < names.size();
}

std::vector<std::string_view> code_names() {
    return {names.begin(), names.end()};
}

} // namespace kiln::pipeline
