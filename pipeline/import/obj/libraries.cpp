#include "import/obj/libraries.hpp"

#include <algorithm>
#include <utility>

#include "base/paths.hpp"
#include "base/text.hpp"

namespace kiln::pipeline::obj {
namespace {

/// Returns the mention that holds at `line`: the first on the latest line up to there, or else the first of all.
template <class Mentions>
auto mention_at(const Mentions& mentions, std::size_t line, auto key_of) {
    const auto later = mentions.lower_bound({line + 1, 0});
    return later == mentions.begin() ? later : mentions.lower_bound({key_of(*std::prev(later)).first, 0});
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

Libraries::Libraries(const ImportContext& context)
    : context_(context), own_name_(fmt::format("{}.mtl", stem_of(context.name))) {}

std::optional<std::string> Libraries::locate(std::string_view name, const Place& place) const {
    Sources& sources = context_.sources;
    const FoundFile found = sources.find_file(name, context_.name);
    // Many assets have a `materials.mtl`; the library of the model's own name is likelier than another folder's.
    if (found.name.empty() ||
        (!found.name.starts_with(folder_of(context_.name)) && sources.find_at(name, context_.name).empty() &&
         !sources.find_at(own_name_, context_.name).empty())) {
        return std::nullopt;
    }
    warn_if_uncertain(found, "material library", name, Code::LibraryAmbiguous, place, context_.diagnostics);
    return found.name;
}

bool Libraries::load_one(std::string_view name, const Place& place) {
    const std::optional<std::string> found = locate(name, place);
    if (!found) {
        return false;
    }
    constexpr std::size_t most_in_small = 32;
    std::shared_ptr<const Library>& library = loaded_[*found];
    if (!library) {
        library = (context_.libraries != nullptr ? *context_.libraries : own_cache_).get(*found, context_.sources);
    }
    const Mention mention(place.line, mention_count_++);
    if (library->materials.size() > most_in_small) {
        large_[library.get()].insert(mention);
        return true;
    }
    for (const auto& [key, material] : library->by_name) {
        by_name_[key].emplace(mention, material);
    }
    for (const auto& [key, material] : library->by_loose_name) {
        by_loose_name_[key].emplace(mention, material);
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

const LibraryMaterial* Libraries::look_up(const std::string& key, std::size_t line, const Index& small,
                                          Library::Index Library::* large) const {
    const auto key_of = [](const Candidates::value_type& candidate) { return candidate.first; };
    Candidates best;
    if (const auto found = small.find(key); found != small.end()) {
        best.insert(*mention_at(found->second, line, key_of));
    }
    for (const auto& [library, mentions] : large_) {
        if (const auto found = (library->*large).find(key); found != (library->*large).end()) {
            best.emplace(*mention_at(mentions, line, std::identity()), found->second);
        }
    }
    return best.empty() ? nullptr : mention_at(best, line, key_of)->second;
}

const LibraryMaterial* Libraries::look_up(const std::string& name, std::size_t line) const {
    const LibraryMaterial* exact = look_up(name, line, by_name_, &Library::by_name);
    return exact != nullptr ? exact : look_up(loose_name(name), line, by_loose_name_, &Library::by_loose_name);
}

std::optional<std::size_t> Libraries::find(const std::string& name, std::size_t line) {
    // A model and its library are often renamed together, which leaves the old name in the model.
    if (!tried_own_name_ && look_up(name, line) == nullptr) {
        tried_own_name_ = true;
        load_one(own_name_, {});
    }
    const LibraryMaterial* found = look_up(name, line);
    if (found == nullptr) {
        return std::nullopt;
    }
    const auto [entry, is_new] = numbers_.try_emplace(found, used_.size());
    if (is_new) {
        used_.push_back(found);
    }
    return entry->second;
}

SourceMaterial Libraries::material(std::optional<std::size_t> found, const std::string& name, const Place& place) {
    if (found) {
        for (const Diagnostic& warning : used_[*found]->warnings.all()) {
            context_.diagnostics.warn(warning.code, warning.message, warning.place);
        }
        return used_[*found]->material;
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
