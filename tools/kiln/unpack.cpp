#include <map>
#include <set>

#include "base/cooked_names.hpp"
#include "base/hashing.hpp"
#include "base/paths.hpp"
#include "base/text.hpp"
#include "base/wire.hpp"
#include "cli/console.hpp"
#include "commands.hpp"
#include "files/cooked_tree.hpp"
#include "files/source_tree.hpp"
#include "os/filesystem.hpp"
#include "os/whole_files.hpp"

namespace kiln::tool {
namespace {

void unpack_entry(const Pack& pack, const PackEntry& entry, const pipeline::Path& folder) {
    const pipeline::Path place = folder / entry.name;
    const auto real = [](const pipeline::Path& path) {
        return pipeline::normal_path(pipeline::os::resolved_path(pipeline::normal_path(path)));
    };
    try {
        // A link at the place itself is replaced, and not written through.
        if (!pipeline::path_under(real(folder), real(place.parent_path()))) {
            pipeline::fail(pipeline::Code::WriteFailed, "a link leads {} outside the folder; unpack into an empty one",
                           place.string());
        }
    } catch (const std::system_error& error) {
        pipeline::fail_writing(place.string(), error.code());
    }
    pipeline::StagedFile(place, pipeline::read_checked(pack, entry).bytes()).commit();
}

/// Fails if the folder would take two of the pack's names for one.
void refuse_names_that_collide(const Pack& pack, const pipeline::Path& folder) {
    std::map<std::string, std::string_view> names;
    for (std::size_t index = 0; index < pack.entry_count(); ++index) {
        const Result<PackEntry> entry = pack.entry(index);
        if (!entry || entry->removed) {
            continue;
        }
        if (const auto [first, is_new] = names.emplace(pipeline::upper_case(entry->name), entry->name); !is_new) {
            const pipeline::Path probe = folder / ".kiln";
            try {
                pipeline::os::make_folders(probe);
            } catch (const std::system_error& error) {
                pipeline::fail_writing(probe, error.code());
            }
            if (pipeline::os::ignores_case(probe)) {
                pipeline::fail(pipeline::Code::NameCollision,
                               "{} and {} would be one file in a folder that ignores letter case; nothing was unpacked",
                               first->second, entry->name);
            }
            return;
        }
    }
}

/// Fails unless the policy lets each entry replace what is at its place. Then notes the entries that are not cooked
/// files in `.kiln/unpacked`, by which a later call knows them for kiln's own.
void claim_places(const Pack& pack, const pipeline::Path& folder, const pipeline::OverwritePolicy& policy) {
    refuse_names_that_collide(pack, folder);
    const pipeline::Path record = folder / ".kiln" / "unpacked";
    const Blob stored = Blob::from_file(record.string()).value_or(Blob());
    // Each is the hash of a name together with a content.
    const auto earlier =
        pipeline::decode<std::vector<Hash>>(pipeline::as_text(stored.bytes())).value_or(std::vector<Hash>());
    std::set<Hash> known(earlier.begin(), earlier.end());
    for (std::size_t index = 0; index < pack.entry_count(); ++index) {
        // A damaged entry is reported when it is written.
        const Result<PackEntry> entry = pack.entry(index);
        if (!entry || entry->removed) {
            continue;
        }
        const auto key_for = [&](const Hash& content) {
            return pipeline::hash_text(pipeline::encode(std::string(entry->name), content));
        };
        if (const auto why = pipeline::is_windows ? pipeline::why_windows_refuses(entry->name) : std::nullopt) {
            pipeline::fail(pipeline::Code::NameWindows,
                           "Windows cannot hold a file named {}, as {}; nothing was unpacked", entry->name, *why);
        }
        const pipeline::Path place = folder / entry->name;
        bool is_recorded = false;
        if (!pipeline::kind_by_name(entry->name)) {
            known.insert(key_for(entry->hash));
            const Result<Blob> there =
                pipeline::os::stamp_of(place.string()) ? Blob::from_file(place.string()) : Blob();
            is_recorded = there && known.contains(key_for(hash_bytes(there->bytes())));
        }
        policy.check({place, pipeline::OutputKind::Entry, false, is_recorded});
    }
    if (known.size() != earlier.size()) {
        pipeline::StagedFile(record, pipeline::as_bytes(pipeline::encode(std::vector(known.begin(), known.end()))))
            .commit();
    }
}

} // namespace

Status run_unpack(const std::string& path, const pipeline::Path& folder, const pipeline::OverwritePolicy& policy) {
    std::size_t written = 0;
    std::size_t removed = 0;
    std::size_t failed = 0;
    const bool opened = report_failure(path, [&] {
        const Pack pack = require(Pack::open(path));
        claim_places(pack, folder, policy);
        for (std::size_t index = 0; index < pack.entry_count(); ++index) {
            failed += report_failure(path,
                                     [&] {
                                         const PackEntry entry = require(pack.entry(index));
                                         if (!entry.removed) {
                                             unpack_entry(pack, entry, folder);
                                         }
                                         ++(entry.removed ? removed : written);
                                     })
                          ? 0
                          : 1;
        }
        fmt::print("Wrote {} to {}: {} failed.\n", counted(written, "file"), pipeline::printable(folder.string()),
                   failed);
    });
    if (removed > 0) {
        fmt::print("The patch also removes {}, which unpack leaves alone; 'kiln inspect' lists them.\n",
                   counted(removed, "file"));
    }
    return opened && failed == 0 ? Status::Success : Status::Failed;
}

} // namespace kiln::tool
