#pragma once

// What the windows' panels are made of, in Dear ImGui. Call them within an overlay's frame. A name is never given to
// ImGui as a format or a label, in which `%` and `##` have meanings.

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "kiln/input.hpp"
#include "kiln/renderer.hpp"

namespace kiln::tool {

using FilterText = std::array<char, 128>;

/// A length in the panels, in the pixels of this display. A program has one window, and so one scale.
[[nodiscard]] float scaled(float length);
void set_panel_scale(float scale);

/// A list that drops down. Returns whether `chosen` changed.
bool menu(const char* id, std::span<const std::string_view> names, std::size_t& chosen);

void text(const std::string& line);
void statistic(const char* name, const std::string& value);
/// Returns whether it is open.
bool section(const char* title, bool starts_open = true);
/// A section of the two, if there are any.
void messages(std::span<const std::string> errors, std::span<const std::string> diagnostics);

/// A line of a list, with a note after it in grey. Returns whether it was clicked.
bool choice(std::string_view name, bool chosen, std::string_view note = {});
/// The same for a file of the library: its name with no suffix, and then its folder.
bool file_choice(std::string_view name, bool chosen);

/// Calls `show` for the lines that are in sight. With a height of 0 it fills what is left. Lines are as high as text
/// unless `line_height` is given.
void list(const char* id, float height, std::size_t count, const std::function<void(std::size_t)>& show,
          std::optional<std::size_t> scroll_to = std::nullopt, std::optional<float> line_height = std::nullopt);
[[nodiscard]] float height_for(std::size_t lines, std::size_t most);
/// Shows its field, and returns the numbers of the names that have its text.
std::vector<std::size_t> filtered(std::span<char> filter, std::size_t count,
                                  const std::function<std::string_view(std::size_t)>& name_of);

/// A panel down each side of the window.
class SidePanels {
public:
    /// The size of what they leave free of a window. In a narrow one they start folded up, and leave all of it.
    [[nodiscard]] static glm::uvec2 room_between(glm::uvec2 window);

    /// `ImGui::End` ends it.
    void begin(const char* title, bool on_right, const Input& input);

private:
    /// For each side, whether the window was too narrow in the frame before.
    std::array<bool, 2> narrow_{};
};

/// What a frame cost.
class FrameStatistics {
public:
    void show(const FrameStats& frame, const CacheStats& cache, float seconds);

private:
    float frame_seconds_ = 0.0F;
};

} // namespace kiln::tool
