#include "kiln-gl/preview/widgets.hpp"

#include <imgui.h>

#include "base/paths.hpp"
#include "base/text.hpp"
#include "cli/console.hpp"
#include "kiln-gl/preview/preview_lighting.hpp"

namespace kiln::tool {
namespace {

constexpr float panel_width = 300.0F;

float panel_scale = 1.0F;

} // namespace

float scaled(float length) {
    return length * panel_scale;
}

void set_panel_scale(float scale) {
    panel_scale = scale;
}

bool menu(const char* id, std::span<const std::string_view> names, std::size_t& chosen) {
    const std::size_t before = chosen;
    ImGui::SetNextItemWidth(-1.0F);
    if (ImGui::BeginCombo(id, pipeline::printable(names[chosen]).c_str(), ImGuiComboFlags_HeightLarge)) {
        for (std::size_t index = 0; index < names.size(); ++index) {
            ImGui::PushID(static_cast<int>(index));
            chosen = choice(names[index], index == before) ? index : chosen;
            ImGui::PopID();
        }
        ImGui::EndCombo();
    }
    return chosen != before;
}

void text(const std::string& line) {
    ImGui::PushTextWrapPos(0.0F);
    ImGui::TextUnformatted(line.c_str());
    ImGui::PopTextWrapPos();
}

void statistic(const char* name, const std::string& value) {
    ImGui::TextDisabled("%s", name);
    ImGui::SameLine(scaled(120.0F));
    text(value);
}

bool choice(std::string_view name, bool chosen, std::string_view note) {
    const std::string line = pipeline::printable(name);
    const std::string after = note.empty() ? "" : "  " + pipeline::printable(note);
    const ImVec2 start = ImGui::GetCursorScreenPos();
    const bool fits = ImGui::CalcTextSize((line + after).c_str()).x <= ImGui::GetContentRegionAvail().x;
    const bool clicked = ImGui::Selectable("", chosen);
    ImGui::GetWindowDrawList()->AddText(start, ImGui::GetColorU32(ImGuiCol_Text), line.c_str());
    ImGui::GetWindowDrawList()->AddText({start.x + ImGui::CalcTextSize(line.c_str()).x, start.y},
                                        ImGui::GetColorU32(ImGuiCol_TextDisabled), after.c_str());
    if (!fits && ImGui::IsItemHovered()) {
        ImGui::SetTooltip("%s%s", line.c_str(), after.c_str());
    }
    return clicked;
}

bool file_choice(std::string_view name, bool chosen) {
    const std::string_view title = OpenAssets::title_of(name);
    const std::string_view folder = pipeline::folder_of(title);
    return choice(title.substr(folder.size(), title.rfind('.') - folder.size()), chosen, folder);
}

void list(const char* id, float height, std::size_t count, const std::function<void(std::size_t)>& show,
          std::optional<std::size_t> scroll_to, std::optional<float> line_height) {
    ImGui::BeginChild(id, {0.0F, height});
    const float line = line_height.value_or(ImGui::GetTextLineHeightWithSpacing());
    if (const float top = line * static_cast<float>(scroll_to.value_or(0)); scroll_to) {
        ImGui::SetScrollY(std::max(std::min(ImGui::GetScrollY(), top), top + line - ImGui::GetWindowHeight()));
    }
    ImGuiListClipper clipper;
    for (clipper.Begin(static_cast<int>(count), line); clipper.Step();) {
        for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
            ImGui::PushID(index);
            show(index);
            ImGui::PopID();
        }
    }
    ImGui::EndChild();
}

float height_for(std::size_t lines, std::size_t most) {
    return ImGui::GetTextLineHeightWithSpacing() * static_cast<float>(std::clamp<std::size_t>(lines, 1, most));
}

std::vector<std::size_t> filtered(std::span<char> filter, std::size_t count,
                                  const std::function<std::string_view(std::size_t)>& name_of) {
    ImGui::SetNextItemWidth(-1.0F);
    ImGui::InputTextWithHint("##filter", "Filter", filter.data(), filter.size());
    const std::string wanted = pipeline::fold(filter.data());
    std::vector<std::size_t> found;
    for (std::size_t index = 0; index < count; ++index) {
        if (wanted.empty() || pipeline::fold(name_of(index)).find(wanted) != std::string::npos) {
            found.push_back(index);
        }
    }
    return found;
}

bool section(const char* title, bool starts_open) {
    return ImGui::CollapsingHeader(title, starts_open ? ImGuiTreeNodeFlags_DefaultOpen : ImGuiTreeNodeFlags_None);
}

void messages(std::span<const std::string> errors, std::span<const std::string> diagnostics) {
    constexpr std::size_t most = 50;
    if ((!errors.empty() || !diagnostics.empty()) && section("Messages")) {
        ImGui::PushStyleColor(ImGuiCol_Text, {1.0F, 0.75F, 0.35F, 1.0F});
        std::for_each_n(errors.begin(), std::min(errors.size(), most), text);
        std::for_each_n(diagnostics.begin(), std::min(diagnostics.size(), most), text);
        ImGui::PopStyleColor();
    }
}

glm::uvec2 SidePanels::room_between(glm::uvec2 window) {
    const auto covered = static_cast<std::uint32_t>(2 * scaled(panel_width));
    constexpr std::uint32_t least_room = 200;
    return {window.x < covered + least_room ? window.x : window.x - covered, window.y};
}

void SidePanels::begin(const char* title, bool on_right, const Input& input) {
    ImGuiStyle& style = ImGui::GetStyle();
    style.FrameRounding = style.GrabRounding = 3.0F;
    style.WindowBorderSize = 0.0F;
    style.Colors[ImGuiCol_WindowBg] = {0.1F, 0.11F, 0.13F, 0.94F};
    if (const bool narrow = room_between(input.size) == input.size;
        std::exchange(narrow_[on_right ? 1 : 0], narrow) != narrow) {
        ImGui::SetNextWindowCollapsed(narrow);
    }
    const glm::vec2 window(input.size);
    const float width = std::min(scaled(panel_width), window.x / 2);
    ImGui::SetNextWindowPos({on_right ? window.x - width : 0.0F, 0.0F});
    ImGui::SetNextWindowSize({width, window.y});
    ImGui::Begin(title, nullptr, ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoResize);
}

void FrameStatistics::show(const FrameStats& frame, const CacheStats& cache, float seconds) {
    frame_seconds_ = glm::mix(frame_seconds_, seconds, frame_seconds_ > 0.0F ? 0.1F : 1.0F);
    statistic("Frame", fmt::format("{:.1f} ms", frame_seconds_ * 1000));
    statistic("Draw calls", grouped(frame.draw_calls));
    statistic("Uploaded", readable_size(frame.bytes_uploaded));
    statistic("Video memory", readable_size(frame.resident_bytes));
    statistic("Cache",
              fmt::format("{} in {}", readable_size(cache.resident_bytes), counted(cache.resident_count, "file")));
    statistic("Hits, misses", fmt::format("{}, {}", grouped(cache.hits), grouped(cache.misses)));
}

} // namespace kiln::tool
