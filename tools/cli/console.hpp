#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "base/diagnostics.hpp"
#include "base/path.hpp"
#include "base/quantities.hpp"
#include "base/results.hpp"

namespace kiln::tool {

/// stderr. A terminal gets colour and a progress bar, a pipe neither.
class Console {
public:
    Console();
    Console(const Console&) = delete;
    Console& operator=(const Console&) = delete;
    ~Console() { clear_progress(); }

    void print(const pipeline::Diagnostic& diagnostic);
    void show_progress(std::size_t done, std::size_t total, std::string_view name);
    void clear_progress();

private:
    std::optional<int> width_;
    bool color_;
    bool showing_progress_ = false;
    std::chrono::steady_clock::time_point last_shown_;
};

/// Runs `work`, and prints what it throws as an error about `file`. Returns whether it threw nothing.
bool report_failure(const std::string& file, const std::function<void()>& work);

/// Says what is wrong with the command line.
void print_wrong_call(std::string_view message);

/// Warns that a flag which was given has no effect. `reason` completes "..., as".
void warn_of_unused_flag(std::string_view flag, std::string_view reason);

/// Says on stderr that an image is cooked as a colour, though a model or a level may use it otherwise.
void print_assumed_use(const pipeline::Path& image);

/// Says on stderr that another build has the folder.
void print_waiting(const pipeline::Path& folder);

using pipeline::counted;
using pipeline::grouped;
using pipeline::readable_length;
using pipeline::readable_size;
using pipeline::require;
using pipeline::triangles_text;

/// For XML or HTML, in an element or in quotes.
[[nodiscard]] std::string markup_text(std::string_view text);

/// Writes a file that the command line asked for: whole or not at all, and through any link. A stream, such as
/// /dev/stdout, is added to.
void write_result(const pipeline::Path& path, std::string_view text);

} // namespace kiln::tool
