#include "export/posing.hpp"

#include <filesystem>

#include "base/cooked_names.hpp"
#include "base/diagnostics.hpp"
#include "base/text.hpp"
#include "kiln/names.hpp"

namespace kiln::pipeline {

std::string own_set_of(const std::string& model) {
    return std::filesystem::path(model).replace_extension(set_suffix).string();
}

void check_lod(const Model& model, std::size_t lod) {
    if (lod >= model.lod_count()) {
        fail(Code::CookedFile, "it has no LOD {}; give --lod a number from 0 to {}", lod, model.lod_count() - 1);
    }
}

Clip choose_clip(const AnimationSet& set, const std::optional<std::string>& name) {
    if (const std::optional<Clip> clip = name ? set.find_clip(*name) : std::nullopt) {
        return *clip;
    }
    if (set.clip_count() == 1 && (!name || *name == source_stem(set.file().name()))) {
        return set.clip(0);
    }
    std::vector<std::string_view> names;
    names.reserve(set.clip_count());
    for (std::size_t clip = 0; clip < set.clip_count(); ++clip) {
        names.push_back(set.clip(clip).name);
    }
    const std::string problem = name ? fmt::format("it has no clip '{}'", *name) : "it has several clips";
    throw Failure(Code::CookedFile, fmt::format("{}; give --clip one of: {}", problem, join(names, ", ")),
                  {set.file().name()});
}

} // namespace kiln::pipeline
