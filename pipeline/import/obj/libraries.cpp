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

} // namespace

bool Libraries::load_one(std::string_view name) {
    const std::vector<SourceFile> found = context_.search.find_file(name, context_.file);
    if (found.empty() || !loaded_.insert(found.front().name).second) {
        return !found.empty();
    }
    const std::string path = found.front().path.string();
    const Blob file = read_source(path, context_.limits);
    try {
        refuse_impostor(file.bytes());
    } catch (const Failure& failure) {
        // An empty library is what exporters write for a model with no materials.
        if (failure.code() != Code::FileEmpty) {
            fail(failure.code(), "its material library {}: {}", path, failure.what());
        }
    }
    for (LibraryMaterial& entry : parse_library(file.bytes(), path)) {
        by_name_.emplace(entry.material.name, materials_.size());
        by_loose_name_.emplace(loose(entry.material.name), materials_.size());
        materials_.push_back(std::move(entry));
    }
    return true;
}

void Libraries::load(const std::string& names, const Place& place) {
    if (load_one(names) || load_one(names + ".mtl")) {
        return;
    }
    for (const std::string& name : split_names(names)) {
        if (!load_one(name) && !load_one(name + ".mtl")) {
            missing_.emplace_back(trim(name), place);
        }
    }
}

const LibraryMaterial* Libraries::find(const std::string& name) const {
    if (const auto exact = by_name_.find(name); exact != by_name_.end()) {
        return &materials_[exact->second];
    }
    const auto near = by_loose_name_.find(loose(name));
    return near == by_loose_name_.end() ? nullptr : &materials_[near->second];
}

SourceMaterial Libraries::material(const std::string& name, const Place& place) {
    // A model and its library are often renamed together, which leaves the old name in the model.
    if (find(name) == nullptr && !std::exchange(tried_own_name_, true)) {
        load_one(fmt::format("{}.mtl", stem_of(context_.file.name)));
    }
    if (const LibraryMaterial* entry = find(name)) {
        for (const Diagnostic& warning : entry->warnings.all()) {
            context_.diagnostics.warn(warning.code, warning.message, warning.place);
        }
        return entry->material;
    }
    SourceMaterial plain;
    plain.name = name;
    // These are how Blender writes that a face has no material.
    if (name == "(null)" || name == "None") {
        return plain;
    }
    for (const auto& [library, where] : missing_) {
        context_.diagnostics.warn(
            Code::LibraryMissing,
            fmt::format("material library '{}' was not found, so its materials are plain; put it beside the model",
                        library),
            where);
    }
    if (missing_.empty()) {
        context_.diagnostics.warn(
            Code::MaterialMissing,
            fmt::format("material '{}' is in no library, so it is plain; export the model with its materials", name),
            place);
    }
    return plain;
}

} // namespace kiln::pipeline::obj
