#include "panels.hpp"

#include <imgui.h>

#include "base/text.hpp"
#include "console.hpp"
#include "studio.hpp"

namespace kiln::tool {
namespace {

constexpr float panel_width = 300.0F;

// Names are never given to ImGui as formats or labels, in which `%` and `##` have meanings.

void text(const std::string& line) {
    ImGui::PushTextWrapPos(0.0F);
    ImGui::TextUnformatted(line.c_str());
    ImGui::PopTextWrapPos();
}

void figure(const char* name, const std::string& value) {
    ImGui::TextDisabled("%s", name);
    ImGui::SameLine(120.0F);
    text(value);
}

/// A line of a list, with a note after it in grey. Returns whether it was clicked.
bool choice(std::string_view name, bool chosen, std::string_view note = {}) {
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

/// The same for a file of the library: its name with no suffix, and then its folder.
bool file_choice(std::string_view name, bool chosen) {
    const std::string_view title = Library::title_of(name);
    const std::string_view folder = pipeline::folder_of(title);
    return choice(title.substr(folder.size(), title.rfind('.') - folder.size()), chosen, folder);
}

/// Calls `show` for the lines that are in sight. With a height of 0 it fills what is left.
void list(const char* id, float height, std::size_t count, const std::function<void(std::size_t)>& show,
          std::optional<std::size_t> scroll_to = std::nullopt) {
    ImGui::BeginChild(id, {0.0F, height});
    const float line = ImGui::GetTextLineHeightWithSpacing();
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

/// Shows its field, and returns the numbers of the names that have its text.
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

bool section(const char* title) {
    return ImGui::CollapsingHeader(title, ImGuiTreeNodeFlags_DefaultOpen);
}

} // namespace

glm::uvec2 Panels::room_between(glm::uvec2 window) {
    constexpr auto covered = static_cast<std::uint32_t>(2 * panel_width);
    constexpr std::uint32_t least_room = 200;
    return {window.x < covered + least_room ? window.x : window.x - covered, window.y};
}

void Panels::begin_panel(const char* title, bool on_right, const Input& input) {
    ImGuiStyle& style = ImGui::GetStyle();
    style.FrameRounding = style.GrabRounding = 3.0F;
    style.WindowBorderSize = 0.0F;
    style.Colors[ImGuiCol_WindowBg] = {0.1F, 0.11F, 0.13F, 0.94F};
    if (const bool narrow = room_between(input.size) == input.size;
        std::exchange(narrow_[on_right ? 1 : 0], narrow) != narrow) {
        ImGui::SetNextWindowCollapsed(narrow);
    }
    const glm::vec2 window(input.size);
    const float width = std::min(panel_width, window.x / 2);
    ImGui::SetNextWindowPos({on_right ? window.x - width : 0.0F, 0.0F});
    ImGui::SetNextWindowSize({width, window.y});
    ImGui::Begin(title, nullptr, ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoResize);
}

std::optional<std::string> Panels::list_models(const Watcher::Listing& listing, const Input& input) {
    const std::vector<std::string>& models = listing.models;
    std::optional<std::string> picked;
    begin_panel("Assets", false, input);
    const std::vector<std::size_t> shown =
        filtered(model_filter_, models.size(), [&](std::size_t index) { return Library::title_of(models[index]); });
    const auto current = static_cast<std::size_t>(
        std::find_if(shown.begin(), shown.end(), [&](std::size_t index) { return models[index] == exhibit_.name(); }) -
        shown.begin());
    const bool scrolls = std::exchange(scroll_to_model_, false) && current < shown.size();
    if (const bool down = input.was_pressed(Key::Down); !shown.empty() && (down || input.was_pressed(Key::Up))) {
        const std::size_t next = current == shown.size() ? 0 : current + (down ? 1 : shown.size() - 1);
        picked = models[shown[next % shown.size()]];
        scroll_to_model_ = true;
    }
    list(
        "models", -height_for(5, 5), shown.size(),
        [&](std::size_t line) {
            const std::string& name = models[shown[line]];
            picked = file_choice(name, line == current) ? name : picked;
        },
        scrolls ? std::optional(current) : std::nullopt);
    ImGui::Separator();
    ImGui::TextDisabled(
        "Drag turns, right-drag moves,\nthe wheel zooms, F frames.\nUp, Down: model. Left, Right: LOD.\nR cooks again. "
        "Esc closes.");
    ImGui::End();
    return picked;
}

void Panels::show_lods() {
    const Handle<Model> model = exhibit_.model();
    auto lod = static_cast<int>(exhibit_.scene().lod(exhibit_.id()).value_or(0));
    bool automatic = !exhibit_.has_fixed_lod();
    ImGui::SetNextItemWidth(-90.0F);
    if (ImGui::SliderInt("##lod", &lod, 0, static_cast<int>(model->lod_count()) - 1, "LOD %d",
                         ImGuiSliderFlags_AlwaysClamp)) {
        exhibit_.set_lod(lod);
    }
    ImGui::SameLine();
    if (ImGui::Checkbox("Auto", &automatic)) {
        exhibit_.set_lod(automatic ? std::nullopt : std::optional<std::size_t>(lod));
    }
    const ModelLod shown = model->lod(std::min<std::size_t>(lod, model->lod_count() - 1));
    const glm::vec3 size = model->bounds().size();
    figure("Triangles", grouped(shown.triangles));
    figure("Error", readable_length(shown.error));
    figure("Size", fmt::format("{:.3g} x {:.3g} x {:.3g} m", size.x, size.y, size.z));
}

void Panels::show_switches() {
    constexpr float second_column = 150.0F;
    RenderSettings& settings = renderer_.settings();
    bool on_cpu = settings.skinning == Skinning::Cpu;
    ImGui::Checkbox("Wireframe (W)", &settings.wireframe);
    ImGui::SameLine(second_column);
    ImGui::Checkbox("Skeleton (S)", &guides_.skeleton);
    ImGui::Checkbox("Tags (T)", &guides_.tags);
    ImGui::SameLine(second_column);
    ImGui::Checkbox("Bounds (B)", &guides_.bounds);
    ImGui::Checkbox("CPU skinning", &on_cpu);
    settings.skinning = on_cpu ? Skinning::Cpu : Skinning::Gpu;
}

void Panels::show_sets(const std::vector<std::string>& sets) {
    list("sets", height_for(sets.size(), 6), sets.size(), [&](std::size_t index) {
        const bool bound = exhibit_.is_bound(sets[index]);
        if (file_choice(sets[index], bound)) {
            exhibit_.set_bound(sets[index], !bound);
        }
    });
    if (bool retarget = exhibit_.retargets(); ImGui::Checkbox("Other proportions", &retarget)) {
        exhibit_.set_retarget(retarget);
    }
}

void Panels::show_clips() {
    const std::vector<Exhibit::ClipName>& clips = exhibit_.clips();
    const std::vector<std::size_t> shown =
        filtered(clip_filter_, clips.size(), [&](std::size_t index) { return std::string_view(clips[index].clip); });
    list("clips", height_for(clips.size() + 1, 8), shown.size() + 1, [&](std::size_t line) {
        const auto clip = line == 0 ? std::nullopt : std::optional(clips[shown[line - 1]]);
        const std::string set =
            clip && clips.front().set != clips.back().set ? std::string(pipeline::stem_of(clip->set)) : "";
        if (choice(clip ? clip->clip : "(at rest)", clip == exhibit_.playing(), set)) {
            exhibit_.play(clip);
        }
    });
}

void Panels::show_playback() {
    Animator& animator = exhibit_.animator();
    std::optional<Playback> playback = animator.playback();
    if (!playback) {
        return;
    }
    if (ImGui::Button(playback->paused ? "Play###pause" : "Pause###pause", {56.0F, 0.0F})) {
        animator.set_paused(!playback->paused);
    }
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-1.0F);
    if (ImGui::SliderFloat("##time", &playback->time, 0.0F, playback->duration, "%.2f s",
                           ImGuiSliderFlags_AlwaysClamp)) {
        animator.set_paused(true);
        // A loop's very end is its start.
        animator.seek(std::min(playback->time, std::nextafter(playback->duration, 0.0F)));
    }
    ImGui::Checkbox("In place", &exhibit_.in_place);
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-1.0F);
    if (ImGui::SliderFloat("##speed", &playback->speed, -2.0F, 2.0F, "Speed %.1f", ImGuiSliderFlags_AlwaysClamp)) {
        animator.set_speed(playback->speed);
    }
}

void Panels::show_figures(float seconds) {
    const FrameStats& frame = renderer_.stats();
    const CacheStats cache = cache_.stats();
    frame_seconds_ = glm::mix(frame_seconds_, seconds, frame_seconds_ > 0.0F ? 0.1F : 1.0F);
    figure("Frame", fmt::format("{:.1f} ms", frame_seconds_ * 1000));
    figure("Draw calls", grouped(frame.draw_calls));
    figure("Uploaded", readable_size(frame.bytes_uploaded));
    figure("Video memory", readable_size(frame.resident_bytes));
    figure("Cache",
           fmt::format("{} in {}", readable_size(cache.resident_bytes), counted(cache.resident_count, "file")));
    figure("Hits, misses", fmt::format("{}, {}", grouped(cache.hits), grouped(cache.misses)));
}

void Panels::show_model(const Watcher::Listing& listing, const Input& input) {
    begin_panel("Model", true, input);
    if (exhibit_.model()) {
        show_lods();
        show_switches();
    }
    if (exhibit_.model() && !listing.sets.empty() && section("Sets to bind")) {
        show_sets(listing.sets);
    }
    if (!exhibit_.clips().empty() && section("Clips")) {
        show_clips();
        show_playback();
    }
    if (section("Figures")) {
        show_figures(input.seconds);
    }
    if ((!exhibit_.troubles().empty() || !listing.said.empty()) && section("Messages")) {
        constexpr std::size_t most = 50;
        ImGui::PushStyleColor(ImGuiCol_Text, {1.0F, 0.75F, 0.35F, 1.0F});
        std::for_each(exhibit_.troubles().begin(), exhibit_.troubles().end(), text);
        std::for_each_n(listing.said.begin(), std::min(listing.said.size(), most), text);
        ImGui::PopStyleColor();
    }
    ImGui::End();
}

} // namespace kiln::tool
