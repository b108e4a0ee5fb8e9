#include "import/obj/libraries.hpp"

#include <algorithm>
#include <utility>

#include "base/files.hpp"
#include "base/text.hpp"
#include "import/impostors.hpp"

namespace kiln::pipeline::obj {
namespace {

/// Exporters turn a name's blanks into underscores in one file and not in the other.
std::string loose(std::string_view name) {
    std::string result = fold(name);
    std::replace(result.begin(), result.end(), '_', ' ');
    std::erase(result, '"');
    result.erase(std::unique(result.begin(), result.end(), [](char a, char b) { return a == ' ' && b == ' '; }),
                 result.end());
    return result;
}

/// A name ends with `.mtl` or a closing quote, or at each blank if the line has neither.
std::vector<std::string> split_names(const std::string& line) {
    const bool marked = fold(line).find(".mtl") != std::string::npos || line.find('"') != std::string::npos;
    std::vector<std::string> names = {""};
    bool quoted = false;
    for (const char letter : line) {
        std::string& name = names.back();
        const bool at_end =
            name.size() >= 4 && equal_ignoring_ascii_case(std::string_view(name).substr(name.size() - 4), ".mtl");
        const bool separates = letter == '"' || (!quoted && (letter == ' ' || letter == ',') && (at_end || !marked));
        quoted = quoted != (letter == '"');
        if (separates) {
            names.emplace_back();
        } else {
            name += letter;
        }
    }
    std::erase_if(names, [](const std::string& name) { return trim(name).empty(); });
    return names;
}

std::vector<LibraryMaterial> read_library(const std::string& library, Sources& sources) {
    const Blob file = sources.read(library);
    try {
        refuse_impostor(file.bytes());
    } catch (const Failure& failure) {
        // An empty library is what exporters write for a model with no materials.
        if (failure.code() != Code::FileEmpty) {
            fail(failure.code(), "its material library {}: {}", library, failure.what());
        }
    }
    return parse_library(file.bytes(), library);
}

} // namespace

Libraries::Libraries(const ImportContext& context)
    : context_(context), own_name_(fmt::format("{}.mtl", stem_of(context.name))) {}

std::optional<std::string> Libraries::locate(std::string_view name, const Place& place) const {
    Sources& sources = context_.sources;
    std::vector<std::string> found = sources.find_at(name, context_.name);
    if (found.empty()) {
        found = sources.find_file(name, context_.name);
        // Many assets have a `materials.mtl`; the library of the model's own name is likelier than another folder's.
        const bool elsewhere = !found.empty() && !found.front().starts_with(folder_of(context_.name));
        if (elsewhere && !sources.find_at(own_name_, context_.name).empty()) {
            return std::nullopt;
        }
    }
    if (found.size() > 1 && !sources.same_content(found[0], found[1])) {
        context_.diagnostics.warn(
            Code::LibraryAmbiguous,
            fmt::format("material library '{}' may be {} or {}, which differ; the first is used. Correct the path",
                        name, found[0], found[1]),
            place);
    }
    return found.empty() ? std::nullopt : std::optional(found.front());
}

bool Libraries::load_one(std::string_view name, const Place& place) {
    const std::optional<std::string> found = locate(name, place);
    if (!found) {
        return false;
    }
    const auto [entry, is_new] = loaded_.try_emplace(*found);
    if (is_new) {
        std::vector<LibraryMaterial> materials = read_library(*found, context_.sources);
        entry->second = {materials_.size(), materials_.size() + materials.size()};
        std::move(materials.begin(), materials.end(), std::back_inserter(materials_));
    }
    for (std::size_t index = entry->second.first; index < entry->second.second; ++index) {
        by_name_[materials_[index].material.name].emplace(place.line, index);
        by_loose_name_[loose(materials_[index].material.name)].emplace(place.line, index);
    }
    return true;
}

void Libraries::load(const std::string& names, const Place& place) {
    // Some exporters name the library again before each object.
    if (std::exchange(last_names_, names) == names || load_one(names, place) || load_one(names + ".mtl", place)) {
        return;
    }
    for (const std::string& name : split_names(names)) {
        if (!load_one(name, place) && !load_one(name + ".mtl", place)) {
            missing_.emplace_back(trim(name), place);
            any_missing_ = true;
        }
    }
}

std::optional<std::size_t> Libraries::look_up(const std::string& name, std::size_t line) const {
    auto found = by_name_.find(name);
    if (found == by_name_.end()) {
        found = by_loose_name_.find(loose(name));
        if (found == by_loose_name_.end()) {
            return std::nullopt;
        }
    }
    const auto later = found->second.upper_bound(line);
    return (later == found->second.begin() ? later : std::prev(later))->second;
}

std::optional<std::size_t> Libraries::find(const std::string& name, std::size_t line) {
    // A model and its library are often renamed together, which leaves the old name in the model.
    if (!tried_own_name_ && !look_up(name, line)) {
        tried_own_name_ = true;
        load_one(own_name_, {});
    }
    return look_up(name, line);
}

SourceMaterial Libraries::material(std::optional<std::size_t> found, const std::string& name, const Place& place) {
    if (found) {
        for (const Diagnostic& warning : materials_[*found].warnings.all()) {
            context_.diagnostics.warn(warning.code, warning.message, warning.place);
        }
        return materials_[*found].material;
    }
    SourceMaterial plain;
    plain.name = name;
    // These are how Blender writes that a face has no material.
    if (name == "(null)" || name == "None") {
        return plain;
    }
    for (const auto& [library, where] : std::exchange(missing_, {})) {
        context_.diagnostics.warn(
            Code::LibraryMissing,
            fmt::format("material library '{}' was not found, so its materials are plain; put it beside the model",
                        library),
            where);
    }
    if (!any_missing_) {
        context_.diagnostics.warn(
            Code::MaterialMissing,
            fmt::format("material '{}' is in no library, so it is plain; export the model with its materials", name),
            place);
    }
    return plain;
}

} // namespace kiln::pipeline::obj
