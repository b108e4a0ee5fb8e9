#pragma once

#include <string>
#include <variant>
#include <vector>
#include "base/path.hpp"
#include "cli/picture_options.hpp"
#include "export/exporting.hpp"

namespace kiln::tool {

enum class Command { Build, Convert, Pack, Unpack, Prune, Inspect, Verify, Diff, Export, Draw };
enum class DiffFormat { Text, Json, Markdown };

/// The flags that every command has.
struct CommonOptions {
    /// Has `--force`. The command adds its inputs before it writes anything.
    pipeline::OverwritePolicy policy;
    pipeline::Path log;
    bool verbose = false;
    /// The arguments as they were given, for the log.
    std::vector<std::string> words;
};

/// All that a command line says. Each command reads the members that it has arguments for.
struct Call {
    /// `Draw` stands for the commands of kiln-gl, and `picture.command` says which.
    Command command = Command::Draw;
    CommonOptions common;
    /// The positional argument; or for `convert` and `verify`, all of them.
    std::string path;
    std::vector<std::string> paths;
    /// The folder of `unpack -o`, the folder of `verify --source`, or the newer build of `diff`.
    std::string other_path;
    bool as_json = false;
    bool as_markdown = false;
    /// `cache prune --max-size`.
    std::uint64_t max_size = 0;
    CookOptions cook;
    pipeline::ExportOptions exporting;
    PictureOptions picture;
};

/// Parses the command line. If it asks for help or is wrong, prints that, and returns the status to exit with.
[[nodiscard]] std::variant<Call, Status> parse_call(int count, char** arguments);

} // namespace kiln::tool
