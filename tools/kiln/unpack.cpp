#include "base/files.hpp"
#include "base/text.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "cooked_tree.hpp"
#include "import/source_tree.hpp"

namespace kiln::tool {
namespace {

namespace fs = std::filesystem;

void unpack_entry(const Pack& pack, const PackEntry& entry, const fs::path& folder) {
    const fs::path place = folder / entry.name;
    const auto real = [](const fs::path& path) {
        return pipeline::normal_path(fs::weakly_canonical(pipeline::normal_path(path)));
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
    pipeline::StagedFile(place, read_checked(pack, entry).bytes()).commit();
}

} // namespace

Status run_unpack(const std::string& path, const fs::path& folder) {
    std::size_t written = 0;
    std::size_t removed = 0;
    std::size_t failed = 0;
    const bool opened = report_failure(path, [&] {
        const Pack pack = require(Pack::open(path));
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
