#include "build/output_folder.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_set>

#include "base/hashing.hpp"
#include "base/text.hpp"
#include "os/filesystem.hpp"
#include "os/whole_files.hpp"

namespace kiln::pipeline {

namespace {

constexpr std::string_view unfinished_marker = ".kiln/unfinished";
/// A file in `.kiln` that holds the name of a file or folder while that has `renaming_suffix`.
constexpr const char* renaming_note = "renaming";
constexpr std::string_view renaming_suffix = ".renaming";

} // namespace

std::optional<Path> build_around(const Path& folder) {
    for (Path build = os::real_path(folder); build.has_relative_path(); build = build.parent_path()) {
        if (os::exists(build / ".kiln" / "lock") || os::exists(build / ".kiln" / "state")) {
            return build;
        }
    }
    return std::nullopt;
}

std::vector<std::string> recorded_outputs(const Path& folder) {
    std::vector<std::string> names;
    for (const Entry& entry : StateFile().load((folder / ".kiln" / "state").string()).entries) {
        std::transform(entry.run.outputs.begin(), entry.run.outputs.end(), std::back_inserter(names),
                       [](const Output& output) { return output.name; });
    }
    return names;
}

bool is_unfinished(const Path& folder) {
    return os::stamp_of((folder / unfinished_marker).string()).has_value();
}

void mark_unfinished(const Path& folder) {
    const Path marker = folder / unfinished_marker;
    try {
        if (os::is_folder(marker.parent_path())) {
            std::ignore = os::File::open(marker.string());
        }
    } catch (const std::system_error& error) {
        fail_writing(marker.string(), error.code());
    }
}

os::File lock_output_folder(const Path& folder, const std::function<void()>& waiting) {
    try {
        os::File lock = os::File::open((folder / ".kiln" / "lock").string());
        lock.lock(waiting);
        return lock;
    } catch (const std::system_error&) {
        return {};
    }
}

OutputFolder::OutputFolder(const Path& path, Bookkeeping bookkeeping, const std::function<void()>& waiting)
    : prefix_((path / "").string()), bookkeeping_(bookkeeping) {
    if (bookkeeping == Bookkeeping::Kept) {
        open_for_building(waiting);
    }
    State state = bookkeeping == Bookkeeping::None ? State() : file_.load(prefix_ + ".kiln/state");
    ignores_case_ = bookkeeping != Bookkeeping::None && os::stamp_of(prefix_ + ".kiln/LOCK").has_value();
    changed_ = was_damaged_ = state.damaged;
    sources_.emplace(std::move(state.sources));
    entries_ = std::move(state.entries);
    earlier_.reserve(entries_.size());
    for (Entry& entry : entries_) {
        earlier_[entry.id] = &entry;
    }
}

void OutputFolder::open_for_building(const std::function<void()>& waiting) {
    // In one folder, what a killed build had staged is found without a search.
    staging_ = prefix_ + ".kiln/staging";
    try {
        os::make_folders(staging_);
        lock_ = os::File::open(prefix_ + ".kiln/lock");
        lock_.lock(waiting);
        std::error_code ignored;
        for (const os::FolderEntry& left : os::list_folder(staging_, ignored)) {
            // With any suffix, as Windows also sets replaced files aside here.
            if (os::is_temporary(left.name, "")) {
                std::ignore = os::remove(Path(staging_) / left.name);
            }
        }
        finish_renaming();
    } catch (const std::system_error& error) {
        fail_writing(prefix_ + ".kiln", error.code());
    }
}

void OutputFolder::finish_renaming() const {
    const Path note = Path(prefix_) / ".kiln" / renaming_note;
    if (!os::exists(note)) {
        return;
    }
    const std::string path = prefix_ + std::string(as_text(read_file(note.string())));
    if (const Path aside = path + std::string(renaming_suffix); os::exists(aside) && !os::exists(path)) {
        os::rename(aside, path);
    }
    std::ignore = os::remove(note);
}

void OutputFolder::write_own_file(const std::string& name, ByteSpan bytes) const {
    StagedFile(fmt::format("{}.kiln/{}", prefix_, name), bytes, staging_).commit();
}

void OutputFolder::begin() {
    if (is_written()) {
        was_unfinished_ = is_unfinished(prefix_);
        mark_unfinished(prefix_);
    }
}

void OutputFolder::finish(bool is_whole) const {
    if (is_written() && (is_whole || !was_unfinished_)) {
        std::ignore = os::remove(Path(prefix_) / unfinished_marker);
    }
}

Entry* OutputFolder::earlier(const ActionId& id) const {
    const auto found = earlier_.find(id);
    return found == earlier_.end() ? nullptr : found->second;
}

bool OutputFolder::has_content(const Output& output, os::Stamp& known) const {
    const std::string path = path_of(output);
    const std::optional<os::Stamp> stamp = os::stamp_of(path);
    try {
        if (stamp && (stamp == known || (stamp->size == output.size && hash_file(path) == output.hash))) {
            known = *stamp;
            return true;
        }
        return false;
    } catch (const std::system_error&) {
        return false;
    }
}

const Output* OutputFolder::first_spoilt(Entry& entry) {
    for (std::size_t index = 0; index < entry.run.outputs.size(); ++index) {
        const os::Stamp before = entry.stamps[index];
        if (!has_content(entry.run.outputs[index], entry.stamps[index])) {
            return &entry.run.outputs[index];
        }
        if (entry.stamps[index] != before) {
            note_change();
        }
    }
    return nullptr;
}

void OutputFolder::stage(const Output& output, ByteSpan bytes, std::vector<StagedFile>& staged) const {
    // A file that keeps its time wakes neither a game that reloads nor a build system. With no bookkeeping, it is
    // the build system that calls, and it goes by the time.
    os::Stamp unknown;
    if (bookkeeping_ == Bookkeeping::None || !has_content(output, unknown)) {
        staged.emplace_back(path_of(output), bytes, staging_);
    }
}

const Entry& OutputFolder::commit(Entry entry, std::vector<StagedFile>& staged) {
    entry.stamps.assign(entry.run.outputs.size(), {});
    std::unique_lock lock(mutex_);
    if (bookkeeping_ == Bookkeeping::Kept) {
        file_.add(entry);
    }
    Entry& kept = entries_.emplace_back(std::move(entry));
    lock.unlock();
    note_change();
    std::for_each(staged.begin(), staged.end(), [](StagedFile& file) { file.commit(); });
    for (std::size_t index = 0; index < kept.stamps.size(); ++index) {
        kept.stamps[index] = os::stamp_of(path_of(kept.run.outputs[index])).value_or(os::Stamp());
    }
    kept.wanted = true;
    return kept;
}

std::string OutputFolder::comparable(const std::string& name) const {
    return ignores_case_ ? fold(name) : name;
}

void OutputFolder::respell(const std::vector<Entry*>& replaced) const {
    const auto each_path = [](const Entry& entry, const auto& visit) {
        for (const Output& output : entry.run.outputs) {
            for (Path path = output.name; !path.empty(); path = path.parent_path()) {
                visit(path.string());
            }
        }
    };
    std::map<std::string, std::set<std::string>> wanted;
    for (const Entry& entry : entries_) {
        if (entry.wanted) {
            each_path(entry, [&](const std::string& path) { wanted[fold(path)].insert(path); });
        }
    }
    for (const Entry* entry : replaced) {
        each_path(*entry, [&](const std::string& old) {
            const auto now = wanted.find(fold(old));
            if (now == wanted.end() || now->second.contains(old)) {
                return;
            }
            const std::string path = prefix_ + *now->second.begin();
            try {
                if (os::is_same_file(prefix_ + old, path)) {
                    // Some file systems do nothing if the two names differ only in case.
                    write_own_file(renaming_note, as_bytes(*now->second.begin()));
                    os::rename(prefix_ + old, path + std::string(renaming_suffix));
                    finish_renaming();
                }
            } catch (const std::system_error& error) {
                fail_writing(path, error.code());
            }
            wanted.erase(now);
        });
    }
}

bool OutputFolder::remove(const Output& output, os::Stamp known) const {
    if (!has_content(output, known)) {
        return false;
    }
    if (bookkeeping_ == Bookkeeping::Kept) {
        if (const std::error_code error = os::remove(path_of(output))) {
            fail(Code::WriteFailed, "cannot remove {}: {}; check the folder", path_of(output), error.message());
        }
        // This removes only folders that are empty.
        for (Path folder = Path(output.name).parent_path(); !folder.empty(); folder = folder.parent_path()) {
            if (const Path path = prefix_ / folder; os::type_at(path) != os::EntryType::Folder || os::remove(path)) {
                break;
            }
        }
    }
    return true;
}

std::vector<std::string> OutputFolder::sweep(const std::function<bool(const ActionId&)>& spares) {
    if (std::all_of(entries_.begin(), entries_.end(), [](const Entry& entry) { return entry.wanted; })) {
        return {};
    }
    std::unordered_set<ActionId, HashActionId> spared;
    std::unordered_set<std::string> wanted_names;
    for (const Entry& entry : entries_) {
        if (!entry.wanted && spares(entry.id)) {
            spared.insert(entry.id);
            for (const Need& need : entry.run.needs) {
                spared.insert({need.source, need.is_cube ? ActionKind::Cube : ActionKind::Model});
            }
        }
        for (const Output& output : entry.wanted ? std::span(entry.run.outputs) : std::span<const Output>()) {
            wanted_names.insert(comparable(output.name));
        }
    }
    for (const Entry& entry : entries_) {
        for (const TextureRequest& request : !entry.wanted && spared.contains(entry.id)
                                                 ? std::span(entry.run.textures)
                                                 : std::span<const TextureRequest>()) {
            spared.insert({request.image, ActionKind::Texture, request.use});
        }
    }
    std::unordered_set<ActionId, HashActionId> wanted_ids;
    std::unordered_set<std::string> kept_names = wanted_names;
    std::vector<Entry*> doomed;
    // From the newest, so that an entry is met after those that replace it.
    for (std::size_t index = entries_.size(); index-- > 0;) {
        Entry* entry = &entries_[index];
        const std::vector<Output>& outputs = entry->run.outputs;
        const bool replaced =
            wanted_ids.contains(entry->id) && std::all_of(outputs.begin(), outputs.end(), [&](const Output& output) {
                return wanted_names.contains(comparable(output.name));
            });
        if (entry->wanted) {
            wanted_ids.insert(entry->id);
        } else if (spared.contains(entry->id) && !replaced) {
            any_spared_ = entry->wanted = true;
            std::for_each(outputs.begin(), outputs.end(),
                          [&](const Output& output) { kept_names.insert(comparable(output.name)); });
        } else {
            doomed.push_back(entry);
        }
    }
    // What refers goes before what is referred to.
    const auto textures = std::partition(doomed.begin(), doomed.end(),
                                         [](const Entry* entry) { return entry->id.kind != ActionKind::Texture; });
    std::partition(doomed.begin(), textures, [](const Entry* entry) { return entry->id.kind == ActionKind::Level; });
    std::vector<std::string> removed;
    for (const Entry* entry : doomed) {
        note_change();
        for (std::size_t index = entry->run.outputs.size(); index-- > 0;) {
            const Output& output = entry->run.outputs[index];
            if (!kept_names.contains(comparable(output.name)) && remove(output, entry->stamps[index])) {
                removed.push_back(output.name);
            }
        }
    }
    if (ignores_case_ && bookkeeping_ == Bookkeeping::Kept) {
        respell(doomed);
    }
    std::sort(removed.begin(), removed.end());
    removed.erase(std::unique(removed.begin(), removed.end()), removed.end());
    return removed;
}

void OutputFolder::save() {
    if (bookkeeping_ != Bookkeeping::Kept || !(changed_ || sources_->has_news())) {
        return;
    }
    std::vector<const Entry*> wanted;
    for (Entry& entry : entries_) {
        if (entry.wanted) {
            std::replace_if(entry.stamps.begin(), entry.stamps.end(), std::not_fn(os::has_settled), os::Stamp());
            wanted.push_back(&entry);
        }
    }
    file_.rewrite(sources_->notes(any_spared_), wanted);
}

} // namespace kiln::pipeline
