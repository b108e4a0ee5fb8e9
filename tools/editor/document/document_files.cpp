// The document's files: reading and saving them, and merging what another program has written.

#include <algorithm>

#include "base/paths.hpp"
#include "base/text.hpp"
#include "base/unique_names.hpp"
#include "editor/document/document.hpp"
#include "editor/document/merging.hpp"
#include "files/file_search.hpp"
#include "files/source_kinds.hpp"
#include "os/filesystem.hpp"
#include "os/whole_files.hpp"

namespace kiln::editing {

using namespace pipeline;

namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// Writes `bytes` beside the file at `path`, under a name that no file has, and returns that.
std::string write_conflict_copy(const std::string& path, ByteSpan bytes) {
    UniqueNames names;
    std::string copy;
    do {
        copy = names.claim(path + ".conflict");
    } while (os::stamp_of(copy));
    StagedFile(copy, bytes).commit_durably();
    return copy;
}

} // namespace

Document::Document(pipeline::Path root, SourceFile file) : root_(std::move(root)), file_(std::move(file)) {
    stamps_[file_.path] = os::stamp_of(file_.path);
    if (os::exists(file_.path)) {
        const Blob content = read_source(file_.path, {});
        std::string storage;
        has_mark_ = as_text(content.bytes()).starts_with(byte_order_mark);
        text_ = to_utf8(decode_text(as_text(content.bytes()), storage));
        level_ = read(text_);
        saved_text_ = text_;
        saved_at_ = 0;
        return;
    }
    text_ = "[objects]\n\n[camera]\nposition = [0, 14, 24]\ntarget = [0, 0, 0]\n";
    level_ = read(text_);
    add_terrain();
    steps_.clear();
    done_ = 0;
}

SourceLevel Document::read(const std::string& text) {
    Diagnostics diagnostics(file_.path);
    SourceLevel level = parse_level(text, diagnostics);
    if (diagnostics.failed()) {
        const Diagnostic& first = diagnostics.all().front();
        throw Failure(first.code, first.message, first.place);
    }
    if (level.terrain) {
        load_map(level.terrain->heightmap, RasterKind::Heights);
        // Without it the level can still be edited, and the messages say what is wrong with it.
        if (extension_of(level.terrain->splat.text) == "png") {
            Diagnostics(file_.path).guard([&] { load_map(level.terrain->splat, RasterKind::Splat); });
        }
    }
    return level;
}

void Document::load_map(const NamedReference& mention, RasterKind kind) {
    const auto refuse = [&](std::string_view reason) {
        return Failure(Code::Level, fmt::format("'{}' {}", mention.text, reason), {file_.path, mention.line});
    };
    if (const auto known = maps_.find(mention.text); known != maps_.end()) {
        if (known->second.now.kind() != kind) {
            throw refuse("has been the splat map; use a copy of it for the heights");
        }
        return;
    }
    const std::vector<SourceFile> found = FileSearch({.root = root_}).find_at(mention.text, file_);
    if (found.size() != 1) {
        throw refuse("was not found; a path starts at the level's folder");
    }
    const std::string& path = found.front().path;
    const std::optional<os::Stamp> stamp = os::stamp_of(path);
    const Raster raster = Raster::read(kind, read_source(path, {}));
    stamps_[path] = stamp;
    maps_.emplace(mention.text, Map{path, raster, raster});
}

std::string Document::add_map(std::string_view ending, Raster raster) {
    const std::string own = pipeline::Path(file_.path).filename().string();
    const pipeline::Path folder = pipeline::Path(file_.path).parent_path();
    UniqueNames stems;
    std::string name;
    do {
        name = stems.claim(own.substr(0, own.size() - level_ending.size()).append(ending)) + ".png";
    } while (os::type_at(folder / name) != os::EntryType::Missing || maps_.contains(to_utf8(name)));
    const auto map = maps_.emplace(to_utf8(name), Map{(folder / name).string(), std::move(raster)}).first;
    stamps_[map->second.path] = std::nullopt;
    return map->first;
}

bool Document::changed_on_disk() const {
    return std::any_of(stamps_.begin(), stamps_.end(), [](const auto& known) {
        const std::optional<os::Stamp> now = os::stamp_of(known.first);
        return now && now != known.second;
    });
}

void Document::revert() {
    Document fresh(root_, file_);
    const auto is_same = [this](const auto& other) {
        const auto own = maps_.find(other.first);
        return own != maps_.end() && own->second.now == other.second.now;
    };
    if (!is_modified() && fresh.text_ == text_ && std::ranges::all_of(fresh.maps_, is_same)) {
        for (auto& [path, stamp] : stamps_) {
            stamp = os::stamp_of(path);
        }
        return;
    }
    fresh.revision_ = revision_ + 1;
    *this = std::move(fresh);
}

std::vector<std::string> Document::set_aside() const {
    std::vector<std::string> copies;
    if (text_ != saved_text_) {
        copies.push_back(write_conflict_copy(file_.path, as_bytes(text_)));
    }
    for (const auto& [mention, map] : maps_) {
        if (map.saved != map.now) {
            copies.push_back(write_conflict_copy(map.path, map.now.png()));
        }
    }
    return copies;
}

void Document::replace(const std::string& text, const std::map<std::string, Map>& maps) {
    Step step{"Unsaved work"};
    for (const auto& [mention, map] : maps) {
        const auto [own, is_new] = maps_.try_emplace(mention, map);
        stamps_.try_emplace(map.path, std::nullopt);
        Raster& now = own->second.now;
        if (now.size() != map.now.size() || now.kind() != map.now.kind()) {
            // A step cannot change a map's size.
            now = map.now;
            saved_at_.reset();
        } else if (now != map.now) {
            step.parts.emplace_back(&own->second, now.part(now.whole()));
            now = map.now;
        }
    }
    if (text != text_) {
        level_ = read(text);
        step.patches = {Patch{{0, std::exchange(text_, text), text}}};
    }
    if (!step.patches.empty() || !step.parts.empty()) {
        push(std::move(step));
    }
}

std::optional<Document> Document::merged_with_disk(const UnsavedWork& work) const {
    try {
        Document merged(root_, file_);
        if (!merged.saved_text_) {
            // The level has no file, so there is nothing to merge with but its maps.
            merged.maps_.clear();
            merged.text_.clear();
            merged.level_ = {};
        }
        const std::optional<std::string> text =
            merged.saved_text_ ? merge_texts(work.saved_text.value_or(""), work.text, merged.text_) : work.text;
        std::map<std::string, Map> maps;
        for (const auto& [mention, map] : work.maps) {
            std::optional<Raster> theirs;
            if (const std::optional<os::Stamp> stamp = os::stamp_of(map.path)) {
                merged.stamps_[map.path] = stamp;
                theirs = Raster::read(map.now.kind(), read_source(map.path, {}));
            }
            const std::optional<Raster> both = !theirs              ? map.now
                                               : map.saved          ? merge_rasters(*map.saved, map.now, *theirs)
                                               : map.now == *theirs ? theirs
                                                                    : std::nullopt;
            if (!both) {
                return std::nullopt;
            }
            merged.maps_.try_emplace(mention, Map{map.path, theirs.value_or(*both), theirs});
            maps.emplace(mention, Map{map.path, *both, theirs});
        }
        if (!text || (!work.saved_text && merged.saved_text_ && work.text != merged.text_)) {
            return std::nullopt;
        }
        merged.revision_ = revision_ + 1;
        merged.replace(*text, maps);
        Diagnostics ignored(file_.path);
        const SourceLevel mine = parse_level(work.text, ignored);
        for (const auto& [mention, map] : work.maps) {
            // The other has put another image in the place of one that has been changed here.
            if (map.saved != map.now && uses_map(mine, mention) && !uses_map(merged.level_, mention)) {
                return std::nullopt;
            }
        }
        if (!merged.saved_text_) {
            merged.steps_.clear();
            merged.done_ = 0;
        }
        return merged;
    } catch (const Failure&) {
        return std::nullopt;
    }
}

bool Document::merge_from_disk() {
    end_stroke();
    std::optional<Document> merged = merged_with_disk(unsaved_work());
    if (!merged) {
        return false;
    }
    const bool is_only_touched =
        merged->saved_text_ == saved_text_ && std::ranges::all_of(merged->maps_, [this](const auto& other) {
            const auto own = maps_.find(other.first);
            return own != maps_.end() && own->second.saved == other.second.saved;
        });
    is_only_touched ? void(stamps_ = merged->stamps_) : void(*this = *std::move(merged));
    return true;
}

void Document::recover(const UnsavedWork& work) {
    if (std::optional<Document> merged = merged_with_disk(work)) {
        *this = *std::move(merged);
        return;
    }
    Document alone(root_, file_);
    alone.revision_ = revision_ + 1;
    alone.replace(work.text, work.maps);
    alone.saved_text_ = work.saved_text;
    alone.saved_at_.reset();
    alone.stamps_[file_.path] = std::nullopt;
    for (const auto& [mention, map] : work.maps) {
        alone.maps_.at(mention).saved = map.saved;
        alone.stamps_[map.path] = std::nullopt;
    }
    *this = std::move(alone);
}

std::vector<std::string> Document::save() {
    end_stroke();
    if (changed_on_disk()) {
        // If it fails, the other program's files are set aside below.
        std::ignore = merge_from_disk();
    }
    std::vector<std::string> paths;
    std::vector<StagedFile> staged;
    std::vector<Map*> written;
    for (auto& [mention, map] : maps_) {
        const bool has_file = map.saved && os::exists(map.path);
        if ((map.saved && map.saved != map.now) || (!has_file && uses_map(level_, mention))) {
            staged.emplace_back(through_links(paths.emplace_back(map.path)), map.now.png());
            written.push_back(&map);
        }
    }
    staged.emplace_back(through_links(paths.emplace_back(file_.path)),
                        as_bytes(std::string(has_mark_ ? byte_order_mark : "") + text_));
    std::vector<std::string> copies;
    for (const std::string& path : paths) {
        if (const std::optional<os::Stamp> now = os::stamp_of(path); now && now != stamps_[path]) {
            copies.push_back(write_conflict_copy(path, read_source(path, {}).bytes()));
        }
    }
    std::for_each(staged.begin(), staged.end(), [](StagedFile& file) { file.commit_durably(); });
    std::for_each(written.begin(), written.end(), [](Map* map) { map->saved = map->now; });
    std::for_each(paths.begin(), paths.end(), [this](const std::string& path) { stamps_[path] = os::stamp_of(path); });
    saved_text_ = text_;
    saved_at_ = done_;
    return copies;
}

} // namespace kiln::editing
