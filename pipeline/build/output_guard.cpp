#include "build/output_guard.hpp"

#include <algorithm>
#include <map>

#include <set>

#include "base/hashing.hpp"
#include "base/paths.hpp"
#include "base/wire.hpp"
#include "files/overwrite_policy.hpp"
#include "os/filesystem.hpp"
#include "os/whole_files.hpp"

namespace kiln::pipeline {
namespace {

/// Where an output folder's sources were at its last build. It is stored in `.kiln/source`.
struct SourceRecord {
    std::string absolute;
    /// From the output folder, which still holds after the two have been moved together.
    std::string relative;
    /// As `SourceTree::Listing::attached_folders`.
    std::vector<std::string> attached_folders;

    auto fields() { return std::tie(absolute, relative, attached_folders); }
};

/// From the name of each source file that the folder has outputs of, to the hash that it had.
using BuiltSources = std::map<std::string_view, Hash>;

BuiltSources built_sources(const OutputFolder& folder) {
    BuiltSources sources;
    for (const Entry& entry : folder.entries()) {
        const ActionKind kind = entry.id.kind;
        if (kind != ActionKind::Probe && kind != ActionKind::Set && kind != ActionKind::Cube &&
            !entry.id.source.starts_with("texture-path-")) {
            sources[entry.id.source] = entry.key.source;
        }
    }
    return sources;
}

/// For a tree at another place than the last: whether it is that one after a move, or another checkout of it. It must
/// have most of the same files; and while the last tree is still there, with the same content.
bool is_same_tree(const SourceTree& tree, const SourceRecord& last, OutputFolder& folder) {
    const bool was_moved = !os::is_folder(last.absolute);
    const BuiltSources sources = built_sources(folder);
    const auto kept = std::count_if(sources.begin(), sources.end(), [&](const BuiltSources::value_type& source) {
        const SourceFile* file = tree.listed(source.first);
        try {
            return file != nullptr && (was_moved || folder.sources().of(file->path, {}).hash == source.second);
        } catch (const Failure&) {
            return false;
        }
    });
    return sources.empty() || 2 * kept > std::ssize(sources) || (was_moved && 2 * kept == std::ssize(sources));
}

/// Returns the number of models in the last build if the tree has none of them any more, under any name. Else 0.
std::size_t vanished_models(const Plan& plan, OutputFolder& folder) {
    std::set<Hash> contents;
    for (const Entry& entry : folder.entries()) {
        if (entry.id.kind == ActionKind::Model && plan.search->tree().listed(entry.id.source) != nullptr) {
            return 0;
        }
        if (entry.id.kind == ActionKind::Model) {
            contents.insert(entry.key.source);
        }
    }
    const auto is_known = [&](const Source& source) {
        try {
            return source.kind == ActionKind::Model &&
                   contents.contains(folder.sources().of(source.file.path, {}).hash);
        } catch (const Failure&) {
            return false;
        }
    };
    return contents.empty() || std::ranges::any_of(plan.sources, is_known) ? 0 : contents.size();
}

/// Returns whether a tree at the same place as the last has lost all its models. If it has others instead, one or two
/// may just have been replaced.
bool has_lost_its_models(const Plan& plan, OutputFolder& folder) {
    const bool only_copies = plan.images.empty() && std::ranges::all_of(plan.sources, [](const Source& source) {
                                 return source.kind == ActionKind::Copy;
                             });
    return vanished_models(plan, folder) > (only_copies ? 0U : 2U);
}

void check_empty_folders(const Plan& plan, const SourceRecord& last, const OutputFolder& folder,
                         Diagnostics& diagnostics) {
    const std::vector<std::string>& empty_folders = plan.search->tree().listing().empty_folders;
    const BuiltSources sources = empty_folders.empty() ? BuiltSources() : built_sources(folder);
    for (const std::string& name : empty_folders) {
        std::size_t count = 0;
        for (auto source = sources.lower_bound(name); source != sources.end() && source->first.starts_with(name);
             ++source) {
            ++count;
        }
        const Place place{(plan.root / name).string()};
        if (count > 0 && std::binary_search(last.attached_folders.begin(), last.attached_folders.end(), name)) {
            diagnostics.error(Code::WrongSource,
                              "this submodule or mounted folder is empty now, so nothing was built; check it out or "
                              "mount it, or pass --force to remove its outputs",
                              place);
        } else if (count > 1) {
            diagnostics.warn(Code::SourceSkipped,
                             fmt::format("the folder '{}' held {} sources and is empty now, so their outputs go; if "
                                         "that is meant, remove the folder",
                                         name, count),
                             place);
        }
    }
}

void check_source(const Plan& plan, const SourceRecord& last, const SourceRecord& now, OutputFolder& folder,
                  Diagnostics& diagnostics) {
    const bool has_outputs = std::any_of(folder.entries().begin(), folder.entries().end(),
                                         [](const Entry& entry) { return !entry.run.outputs.empty(); });
    if (has_outputs && plan.coverage == Coverage::Whole && plan.sources.empty() && plan.images.empty()) {
        diagnostics.error(Code::WrongSource,
                          fmt::format("{} has no sources now, so nothing was built; check that it is mounted and "
                                      "checked out, or pass --force to remove all outputs",
                                      plan.root.string()));
    } else if (last.absolute != now.absolute && last.relative != now.relative &&
               !is_same_tree(plan.search->tree(), last, folder)) {
        diagnostics.error(
            Code::WrongSource,
            fmt::format("it holds the build of {}, so nothing was built; give {} an output folder of its "
                        "own, or pass --force to replace that build",
                        last.absolute.empty() ? "another source folder" : last.absolute, plan.root.string()));
    } else if (plan.coverage == Coverage::Whole && has_lost_its_models(plan, folder)) {
        diagnostics.error(Code::WrongSource,
                          fmt::format("{} has none of the models of the last build, so nothing was built; check that "
                                      "it is the right folder, or pass --force to remove their outputs",
                                      plan.root.string()));
    } else if (plan.coverage == Coverage::Whole) {
        check_empty_folders(plan, last, folder, diagnostics);
    }
}

bool has_content_of(const std::string& path, const SourceFile& source, FileHashes& hashes) {
    try {
        return hashes.of(source.path, {}).hash == hash_file(path);
    } catch (const std::runtime_error&) {
        return false;
    }
}

/// Returns the copies whose place has a file that kiln wrote and a person has changed.
std::vector<Output> check_copies(const Plan& plan, OutputFolder& folder, Diagnostics& diagnostics) {
    std::vector<Output> edited;
    for (const Source& source : plan.sources) {
        if (source.kind != ActionKind::Copy) {
            continue;
        }
        const Output output{source.file.name};
        const std::string path = folder.path_of(output);
        Entry* earlier = folder.earlier({output.name, ActionKind::Copy});
        if ((earlier != nullptr && folder.first_spoilt(*earlier) == nullptr) || !os::stamp_of(path) ||
            has_content_of(path, source.file, folder.sources())) {
            continue;
        }
        diagnostics.guard([&] { OverwritePolicy().check({path, OutputKind::Entry, false, earlier != nullptr}); });
        if (earlier != nullptr) {
            edited.push_back(output);
        }
    }
    return edited;
}

} // namespace

void guard_output_folder(const Plan& plan, OutputFolder& folder, bool force, Diagnostics& diagnostics) {
    const std::string record_path = folder.path_of({".kiln/source"});
    const Blob stored = Blob::from_file(record_path).value_or(Blob());
    const SourceRecord last = decode<SourceRecord>(as_text(stored.bytes())).value_or(SourceRecord());
    SourceRecord now{os::resolved_path(normal_path(plan.root)).string(),
                     os::relative_path(normal_path(plan.root), normal_path(folder.path_of({}))).string(),
                     plan.search->tree().listing().attached_folders};
    if (plan.coverage != Coverage::Whole) {
        // A part of a build removes nothing, so a submodule that it finds empty is still to be asked about.
        now.attached_folders.insert(now.attached_folders.end(), last.attached_folders.begin(),
                                    last.attached_folders.end());
        std::sort(now.attached_folders.begin(), now.attached_folders.end());
        now.attached_folders.erase(std::unique(now.attached_folders.begin(), now.attached_folders.end()),
                                   now.attached_folders.end());
    }
    if (!force) {
        check_source(plan, last, now, folder, diagnostics);
    }
    const std::vector<Output> edited =
        force || diagnostics.failed() ? std::vector<Output>() : check_copies(plan, folder, diagnostics);
    if (diagnostics.failed() || !folder.is_written()) {
        return;
    }
    for (const Output& output : edited) {
        const std::string path = folder.path_of(output);
        const std::string first = folder.path_of({".kiln/replaced/" + output.name});
        std::string kept = first;
        for (int number = 2; os::stamp_of(kept); ++number) {
            kept = fmt::format("{}.{}", first, number);
        }
        StagedFile(kept, read_source(path, {}).bytes()).commit_durably();
        diagnostics.warn(
            Code::State,
            fmt::format("this output was edited, and is copied from its source again; the edit is in {}", kept),
            {path});
    }
    if (const std::string record = encode(now); record != as_text(stored.bytes())) {
        folder.write_own_file("source", as_bytes(record));
    }
}

} // namespace kiln::pipeline
