#include "pack/packing.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/glob_index.hpp"
#include "base/parallel.hpp"

#include "base/cooked_names.hpp"
#include "base/results.hpp"
#include "kiln/mounts.hpp"
#include "kiln/names.hpp"
#include "kiln/pack.hpp"
#include "os/filesystem.hpp"
#include "pack/pack_file.hpp"
#include "verify/references.hpp"

namespace kiln::pipeline {
namespace {

using Items = std::map<std::string, PackItem>;

/// A source's name stands for its model, set or texture.
std::vector<std::string> matching(const std::vector<std::string>& names, const std::vector<std::string>& patterns) {
    std::vector<Glob> globs(patterns.size());
    std::transform(patterns.begin(), patterns.end(), globs.begin(), Glob::for_paths);
    const GlobIndex index(globs);
    std::set<std::string> matches;
    std::vector<bool> used(patterns.size());
    for (const std::string& name : names) {
        for (const std::string& form : {name, kind_by_name(name) ? name.substr(0, name.rfind('.')) : name}) {
            for (const std::size_t pattern : index.matching_items(form)) {
                matches.insert(name);
                used[pattern] = true;
            }
        }
    }
    if (const auto unused = std::find(used.begin(), used.end(), false); unused != used.end()) {
        fail(Code::PackRoot,
             "the root '{}' matches no file; a pattern starts at the folder, and '**/' reaches into any",
             patterns[static_cast<std::size_t>(unused - used.begin())]);
    }
    return {matches.begin(), matches.end()};
}

struct Examined {
    PackItem item;
    std::vector<std::string> referred;
    std::vector<Diagnostic> errors;
};

Examined examine(const Mounts& folder, const std::string& name, const std::string& path) {
    Examined examined{{name}};
    Diagnostics diagnostics(path);
    diagnostics.guard([&] {
        if (os::is_folder(path)) {
            fail(Code::FileUnreadable, "it is a link to a folder, which a pack cannot hold; copy the files in");
        }
        const Blob file = require(folder.open(name)).blob;
        examined.item = {name, file.bytes().size(), hash_bytes(file.bytes())};
        const std::optional<FileKind> kind = kind_by_name(name);
        for (const Reference& reference : kind ? check_cooked(file, *kind) : std::vector<Reference>()) {
            const Result<std::string> target = plain_name(resolve_reference(name, reference.path));
            const Result<MountedFile> other =
                target.and_then([&folder](const std::string& plain) { return folder.open(plain); });
            if (other) {
                reference.check(other->blob);
                examined.referred.push_back(*target);
            } else {
                const bool outside = other.error().code == ErrorCode::WrongName;
                diagnostics.error(Code::DanglingReference,
                                  fmt::format("it refers to {}, which {}", reference.path,
                                              outside ? "is outside the folder; pack the whole output of the build"
                                                      : "is missing; build it again"));
            }
        }
    });
    examined.errors = diagnostics.all();
    return examined;
}

/// With all that they refer to.
Items gather(const Mounts& folder, const Path& path, std::vector<std::string> wanted, Diagnostics& diagnostics) {
    Items items;
    while (!wanted.empty()) {
        std::vector<Examined> examined(wanted.size());
        parallel_for(wanted.size(), [&](std::size_t index) {
            examined[index] = examine(folder, wanted[index], (path / wanted[index]).string());
        });
        std::set<std::string> referred;
        for (Examined& one : examined) {
            items.emplace(one.item.name, one.item);
            referred.insert(one.referred.begin(), one.referred.end());
            std::for_each(one.errors.begin(), one.errors.end(),
                          [&](const Diagnostic& error) { diagnostics.error(error.code, error.message, error.place); });
        }
        std::erase_if(referred, [&items](const std::string& name) { return items.contains(name); });
        wanted.assign(referred.begin(), referred.end());
    }
    return items;
}

/// What the roots leave out is not thereby removed: only what the folder no longer has. Returns the last base's id.
std::optional<std::uint64_t> keep_differences(Items& items, const std::vector<std::string>& all_names,
                                              const PackOptions& options) {
    std::map<std::string, std::optional<Hash>, std::less<>> old;
    std::optional<std::uint64_t> base_id;
    for (const std::string& base : options.bases) {
        if (os::is_same_file(base, options.output)) {
            fail(Code::WriteFailed, "the patch would replace its own base; give -o another name");
        }
        const Pack pack = require(Pack::open(base));
        if (pack.is_patch() && pack.base_id() != base_id) {
            throw Failure(Code::CookedFile, "it is a patch; give --base the pack that it was made for first", {base});
        }
        base_id = pack.id();
        for (std::size_t index = 0; index < pack.entry_count(); ++index) {
            const PackEntry entry = require(pack.entry(index));
            old[std::string(entry.name)] = entry.removed ? std::nullopt : std::optional(entry.hash);
        }
    }
    for (const auto& [name, hash] : old) {
        const auto item = items.find(name);
        if (item != items.end() && item->second.hash == hash) {
            items.erase(item);
        } else if (item == items.end() && hash && !std::binary_search(all_names.begin(), all_names.end(), name)) {
            items[name] = {.name = name, .removed = true};
        }
    }
    return base_id;
}

} // namespace

std::optional<Packed> pack_folder(const Path& folder, std::vector<std::string> names, const PackOptions& options,
                                  Diagnostics& diagnostics) {
    if (names.empty() && !options.force) {
        fail(Code::PackSource, "{} holds no file to pack; check the folder, or pass --force for an empty pack",
             folder.string());
    }
    std::sort(names.begin(), names.end());
    Mounts mounts;
    require(mounts.add(folder.string()));
    Items by_name = gather(mounts, folder, options.roots.empty() ? names : matching(names, options.roots), diagnostics);
    if (diagnostics.failed()) {
        return std::nullopt;
    }
    const PackKind kind{options.compress, keep_differences(by_name, names, options)};
    Packed packed;
    std::vector<PackItem> items;
    for (auto& entry : by_name) {
        ++(entry.second.removed ? packed.removed : packed.files);
        packed.content_bytes += entry.second.size;
        items.push_back(std::move(entry.second));
    }

    packed.untouched = pack_has(options.output, items, kind);
    packed.pack_bytes = packed.untouched
                            ? os::stamp_of(options.output).value_or(os::Stamp()).size
                            : write_pack_file(options.output, items, kind, [&mounts](const std::string& name) {
                                  return require(mounts.open(name)).blob;
                              });
    return packed;
}

} // namespace kiln::pipeline
