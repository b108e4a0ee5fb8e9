#pragma once

// What the last build said, kept in its output folder for `kiln report`.

#include <string>
#include <vector>

#include "base/path.hpp"
#include "build/summary.hpp"

namespace kiln::tool {

struct BuildMessage {
    /// The cooked file that it is about, or would be about if that had been made; empty for the build as a whole.
    std::string file;
    bool is_error = false;
    /// As it was printed.
    std::string text;

    auto fields() { return std::tie(file, is_error, text); }
};

void add_messages(const pipeline::AssetReport& asset, std::vector<BuildMessage>& messages);
void add_messages(const std::string& file, std::span<const pipeline::Diagnostic> said,
                  std::vector<BuildMessage>& messages);

/// Cuts the absolute paths of these folders down to their last names, as a report is passed on to other people.
void hide_folders(const std::vector<pipeline::Path>& folders, std::vector<BuildMessage>& messages);

/// Saves a build's messages in its output folder. It writes nothing if they are unchanged, or if the folder holds no
/// build.
void save_messages(const pipeline::Path& output, const std::vector<BuildMessage>& messages);
[[nodiscard]] std::vector<BuildMessage> load_messages(const pipeline::Path& output);

} // namespace kiln::tool
