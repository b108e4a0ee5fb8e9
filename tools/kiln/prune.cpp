#include "build/cache/prune.hpp"

#include "cli/console.hpp"
#include "commands.hpp"

namespace kiln::tool {

Status run_prune(const std::string& folder, std::uint64_t most_bytes) {
    if (pipeline::is_url(folder)) {
        print_wrong_call("a server's cache is pruned on the server; give the folder that it serves");
        return Status::WrongCall;
    }
    const bool done = report_failure(folder, [&] {
        const pipeline::Pruned pruned = pipeline::prune_cache(folder, most_bytes);
        fmt::print("Removed {} ({}); kept {} ({}).\n", counted(pruned.files_removed, "file"),
                   readable_size(pruned.bytes_removed), counted(pruned.files_kept, "file"),
                   readable_size(pruned.bytes_kept));
    });
    return done ? Status::Success : Status::Failed;
}

} // namespace kiln::tool
