// `kiln edit`.

#include <imgui.h>

#include "base/text.hpp"
#include "cli/console.hpp"
#include "editor/document/arranging.hpp"
#include "editor/document/recovery.hpp"
#include "editor/ui/asset_browser.hpp"
#include "editor/ui/gizmos.hpp"
#include "editor/ui/inspector.hpp"
#include "editor/ui/pointer_tool.hpp"
#include "kiln-gl/preview/display.hpp"
#include "kiln-gl/preview/fly_camera.hpp"
#include "kiln-gl/preview/picture_commands.hpp"
#include "kiln-gl/preview/preview_lighting.hpp"
#include "os/termination.hpp"

namespace kiln::tool {
namespace {

using editing::Document;

bool button(const char* name, bool enabled, bool is_first = false, std::string_view tip = {}) {
    if (!is_first) {
        ImGui::SameLine();
    }
    ImGui::BeginDisabled(!enabled);
    const bool clicked = ImGui::Button(name);
    ImGui::EndDisabled();
    if (!tip.empty() && ImGui::IsItemHovered()) {
        ImGui::SetTooltip("%s", std::string(tip).c_str());
    }
    return clicked;
}

class Editor {
public:
    Editor(const PictureOptions& options, Display& display, EditorState& state)
        : display_(display),
          state_(state),
          fly_camera_(state_.world(), options, display_.window.input().size),
          portals_(!options.no_portals),
          fog_(!fly_camera_.began_far_off()),
          recovery_(options.file) {
        question_ = recovery_.found() ? Question::Recover : Question::None;
    }

    void run() {
        try {
            display_.run([this](const Input& input) { return frame(input); },
                         [this] {
                             quit();
                             return done_;
                         });
        } catch (...) {
            if (question_ != Question::Recover && state_.document().is_modified()) {
                recovery_.keep(state_.document().unsaved_work());
                fmt::print(stderr, "kiln: the unsaved work is in {}, and is offered at the next start\n",
                           pipeline::printable(recovery_.path()));
            }
            throw;
        }
        // The work has been saved or discarded, unless it is from an earlier run and was left undecided.
        if (question_ != Question::Recover) {
            recovery_.keep(std::nullopt);
        }
    }

private:
    enum class Question : std::uint8_t { None, Quit, Conflict, Recover };

    bool frame(const Input& input) {
        const bool is_idle = question_ == Question::None && !pointer_.is_dragging();
        if (state_.preview().poll()) {
            state_.preview().show(state_.draft);
            thumbnails_.refresh();
        }
        if (is_idle) {
            reload_changed_file(input.seconds);
        }
        show_left_panel(input);
        show_right_panel(input);
        if (!ImGui::IsAnyItemActive() && !pointer_.is_dragging()) {
            state_.take_draft();
        }
        const bool has_keys = question_ == Question::None && display_.has_keys();
        const bool is_free = question_ == Question::None && !display_.overlay.wants_pointer();
        if (question_ == Question::Recover) {
            offer_recovery(input);
        } else if (question_ != Question::None) {
            ask(input);
        } else if (has_keys && pointer_.is_dragging() && input.was_pressed(Key::Escape)) {
            pointer_.cancel();
        } else if (has_keys && is_idle) {
            take_keys(input);
        } else if (is_idle && (input.shortcut == 's' || input.shortcut == 'q')) {
            take_shortcut(input.shortcut);
        }
        show_refusal(input);
        fly_camera_.steer(input, Key::MouseRight, is_free, has_keys);
        const Camera camera = fly_camera_.camera(input.size);
        if (grid_ && !state_.uses_brush()) {
            const bool follows_pointer = state_.tool == Tool::Add && is_free;
            draw_grid(display_.overlay, camera, state_,
                      follows_pointer ? input.pointer : glm::vec2(input.size) * glm::vec2(0.5F, 0.7F));
        }
        pointer_.update(input, camera, is_free, display_.overlay);
        // A slow frame may have the end of a drag, and the key that was pressed after it.
        if (has_keys && !is_idle && !pointer_.is_dragging() && input.was_released(Key::MouseLeft)) {
            take_keys(input);
        }
        keep_recovery_file(input.seconds);
        if (gizmos_) {
            draw_gizmos(display_.overlay, camera, state_);
        }
        state_.world().set_portal_culling(portals_);
        state_.world().update(input.seconds);
        thumbnails_.draw_wanted(display_.renderer, static_cast<std::uint32_t>(scaled(AssetBrowser::thumbnail_side)));
        draw_level(camera);
        const Document& document = state_.document();
        display_.set_title(fmt::format("{}{}, {} - kiln", document.file().name,
                                       question_ == Question::Recover ? " (recover?)"
                                       : state_.is_modified()         ? " (unsaved)"
                                                                      : "",
                                       counted(document.level().placements.size(), "placement")));
        return !done_;
    }

    /// The previews are in the world only while it is drawn, so that no ray hits them.
    void draw_level(const Camera& camera) {
        Scene& scene = state_.world().scene();
        std::vector<InstanceId> previews;
        if (const Handle<Model> model = state_.preview().model_of(state_.added_object)) {
            std::ranges::transform(state_.previews, std::back_inserter(previews),
                                   [&](const Transform& place) { return scene.add(model, place); });
        }
        require(draw_world(display_.renderer, state_.world(), camera, fog_));
        std::ranges::for_each(previews, [&scene](InstanceId id) { scene.remove(id); });
    }

    /// After each command, and each second of a stroke of the brush.
    void keep_recovery_file(float seconds) {
        const Document& document = state_.document();
        const std::pair version(document.revision(), document.is_modified());
        since_recovery_ += seconds;
        if (question_ != Question::Recover &&
            (version != kept_state_ || (pointer_.is_dragging() && state_.uses_brush() && since_recovery_ > 1.0F))) {
            recovery_.keep(document.is_modified() ? std::optional(document.unsaved_work()) : std::nullopt);
            kept_state_ = version;
            since_recovery_ = 0.0F;
        }
    }

    /// Loads or merges another program's changes. Those that overlap the unsaved work wait until it is saved.
    void reload_changed_file(float seconds) {
        since_look_ += seconds;
        if (since_look_ < (has_conflict_ ? 5.0F : 1.0F) || ImGui::IsAnyItemActive()) {
            return;
        }
        since_look_ = 0.0F;
        has_conflict_ = false;
        if (state_.document().changed_on_disk()) {
            state_.document().is_modified() ? void(merge()) : state_.revert();
        }
    }

    bool merge() {
        state_.run_and_deselect([this](Document& document) { has_conflict_ = !document.merge_from_disk(); });
        kept_state_.reset();
        return !has_conflict_;
    }

    void tell_of_copies(std::string_view whose, const std::vector<std::string>& copies) {
        for (const std::string& copy : copies) {
            notices_.push_back(fmt::format("{} version is kept in {}", whose, pipeline::printable(copy)));
            fmt::print(stderr, "kiln: {}\n", notices_.back());
        }
    }

    void take_shortcut(char letter) {
        if (letter == 'z') {
            state_.undo();
        } else if (letter == 'y' || letter == 'Z') {
            state_.redo();
        } else if (letter == 's') {
            save();
        } else if (letter == 'd') {
            state_.duplicate();
        } else if (letter == 'b') {
            state_.preview().bake();
        } else if (letter == 'q') {
            quit();
        }
    }

    void take_keys(const Input& input) {
        if (input.is_down(Key::Control) || input.shortcut != 0) {
            take_shortcut(input.shortcut);
            return;
        }
        for (int tool = 0; tool <= static_cast<int>(Tool::Scatter); ++tool) {
            if (input.was_pressed(static_cast<Key>(static_cast<int>(Key::Digit0) + (tool + 1) % 10))) {
                state_.tool = static_cast<Tool>(tool);
            }
        }
        if (input.was_pressed(Key::Delete) || input.was_pressed(Key::Backspace)) {
            state_.remove();
        } else if (input.was_pressed(Key::G)) {
            state_.drop_to_ground();
        } else if (input.was_pressed(Key::F)) {
            look_at_selection();
        } else if (input.was_pressed(Key::Escape) && std::exchange(state_.tool, Tool::Move) <= Tool::Scale) {
            state_.selection.clear();
        }
    }

    void look_at_selection() {
        const Box box = state_.selection_bounds().empty() ? state_.world().bounds() : state_.selection_bounds();
        if (!box.empty()) {
            fly_camera_.face(box);
        }
    }

    void save(bool despite_conflict = false) {
        if (!despite_conflict && state_.document().changed_on_disk() && !merge()) {
            question_ = Question::Conflict;
            return;
        }
        const bool saved =
            state_.run_and_deselect([this](Document& document) { tell_of_copies("The other", document.save()); });
        has_conflict_ = has_conflict_ && !saved;
        done_ = std::exchange(is_quitting_, false) && saved;
    }

    void load_theirs() {
        if (state_.run([this](const Document& document) { tell_of_copies("Your", document.set_aside()); })) {
            state_.revert();
            has_conflict_ = false;
        }
    }

    void quit() {
        if (question_ == Question::Recover) {
            done_ = true;
            return;
        }
        pointer_.cancel();
        state_.take_draft();
        done_ = !state_.document().is_modified();
        question_ = done_ ? Question::None : Question::Quit;
    }

    static bool begin_question(const char* title, const char* question, const Input& input) {
        ImGui::OpenPopup(title);
        ImGui::SetNextWindowPos({static_cast<float>(input.size.x) / 2, static_cast<float>(input.size.y) / 2},
                                ImGuiCond_Always, {0.5F, 0.5F});
        if (!ImGui::BeginPopupModal(title, nullptr, ImGuiWindowFlags_AlwaysAutoResize)) {
            return false;
        }
        ImGui::TextUnformatted(question);
        return true;
    }

    void offer_recovery(const Input& input) {
        if (!begin_question("Recover unsaved work", "The editor stopped before this level was saved.", input)) {
            return;
        }
        const bool recovers = button("Recover the work (Enter)", true, true) || input.was_pressed(Key::Enter);
        const bool discards = button("Discard it", true);
        done_ = button("Quit, and keep it (Ctrl+Q)", true) || input.shortcut == 'q';
        if (discards || (recovers && state_.run_and_deselect(
                                         [this](Document& document) { document.recover(*recovery_.found()); }))) {
            ImGui::CloseCurrentPopup();
            question_ = Question::None;
        }
        ImGui::EndPopup();
    }

    void ask(const Input& input) {
        const bool quits = question_ == Question::Quit;
        if (!begin_question(quits ? "Unsaved work" : "The file has changed",
                            quits ? "Save the level before quitting?"
                                  : "Another program has changed the same part of the level or its maps.\n"
                                    "The version that you do not choose is kept beside it, as a .conflict file.",
                            input)) {
            return;
        }
        const bool saves =
            button(quits ? "Save (Enter)" : "Save mine (Enter)", true, true) || input.was_pressed(Key::Enter);
        const bool drops = button(quits ? "Discard my changes" : "Load the other", true);
        if (button("Cancel (Esc)", true) || input.was_pressed(Key::Escape) || saves || drops) {
            ImGui::CloseCurrentPopup();
            question_ = Question::None;
            is_quitting_ = saves && (quits || is_quitting_);
        }
        ImGui::EndPopup();
        if (saves) {
            save(!quits);
        } else if (drops) {
            quits ? void(done_ = true) : load_theirs();
        }
    }

    void show_refusal(const Input& input) const {
        if (state_.refusal().empty()) {
            return;
        }
        ImGui::SetNextWindowPos({static_cast<float>(input.size.x) / 2, 12.0F}, ImGuiCond_Always, {0.5F, 0.0F});
        ImGui::SetNextWindowSize({0.8F * static_cast<float>(SidePanels::room_between(input.size).x), 0.0F});
        ImGui::PushStyleColor(ImGuiCol_WindowBg, {0.55F, 0.1F, 0.08F, 0.95F});
        ImGui::Begin("Complaint", nullptr,
                     ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoInputs | ImGuiWindowFlags_NoFocusOnAppearing);
        text("Not done: " + state_.refusal());
        ImGui::End();
        ImGui::PopStyleColor();
    }

    void show_left_panel(const Input& input) {
        const Document& document = state_.document();
        sides_.begin("Edit", false, input);
        if (button("Save", document.is_modified(), true, "Ctrl+S")) {
            save();
        }
        if (button("Undo", !document.undo_title().empty(), false, fmt::format("{} (Ctrl+Z)", document.undo_title()))) {
            state_.undo();
        }
        if (button("Redo", !document.redo_title().empty(), false, fmt::format("{} (Ctrl+Y)", document.redo_title()))) {
            state_.redo();
        }
        LevelPreview& preview = state_.preview();
        const bool has_shadows = document.level().terrain && document.level().terrain->shadows;
        if (button(preview.is_baking() ? "Baking..." : "Bake shadows",
                   has_shadows && !preview.is_baking() && !preview.is_baked(), false, "Ctrl+B")) {
            preview.bake();
        }
        ImGui::Separator();
        browser_.show_tools();
        if (browser_.show_lists()) {
            look_at_selection();
        }
        ImGui::End();
    }

    void show_selection() {
        const Selection& selection = state_.selection;
        text(pipeline::printable(title_of(state_.draft, *selection.begin())) +
             (selection.size() > 1 ? fmt::format(" and {} more", selection.size() - 1) : ""));
        const bool has_place = !state_.selection_bounds().empty();
        if (button("Duplicate", has_place, true, "Ctrl+D")) {
            state_.duplicate();
        } else if (button("Drop", has_place, false, "Drop onto the surface below (G)")) {
            state_.drop_to_ground();
        } else if (button("Delete", selection.begin()->section != Section::Top, false, "Delete")) {
            state_.remove();
        } else {
            show_inspector(state_);
        }
    }

    void show_right_panel(const Input& input) {
        sides_.begin("Inspect", true, input);
        std::vector<std::string> errors = state_.preview().errors();
        for (const Error& error : display_.renderer.errors()) {
            errors.push_back(pipeline::printable(state_.preview().assets().in_users_terms(error).message()));
        }
        errors.insert(errors.end(), notices_.begin(), notices_.end());
        if (has_conflict_) {
            errors.emplace_back(
                "Another program has changed the same values as you. Saving asks which version to use.");
        }
        if (const std::string fault = recovery_.fault(); !fault.empty()) {
            errors.push_back("There is no recovery file: " + pipeline::printable(fault));
        }
        if (!state_.selection.empty()) {
            show_selection();
        }
        if (section("View")) {
            ImGui::Checkbox("Portals", &portals_);
            ImGui::SameLine();
            ImGui::Checkbox("Fog", &fog_);
            ImGui::Checkbox("Gizmos", &gizmos_);
            ImGui::SameLine();
            ImGui::Checkbox("Grid", &grid_);
            if (button("Make this the level's camera", true, true)) {
                const Camera camera = fly_camera_.camera(input.size);
                state_.draft.camera = {
                    editing::snapped(camera.position, 0.01F),
                    editing::snapped(camera.position + camera.rotation * glm::vec3(0, 0, -10), 0.01F)};
                state_.drafted("Change camera");
            }
            ImGui::TextDisabled(
                "Right-drag: look. W, A, S, D: fly.\nQ, E: down, up. Shift: faster.\nF: go to the selection.\nCtrl+Q: "
                "quit.");
        }
        messages(errors, state_.preview().listing().diagnostics);
        ImGui::End();
    }

    Display& display_;
    EditorState& state_;
    FlyCamera fly_camera_;
    PointerTool pointer_{state_};
    Thumbnails thumbnails_{state_.preview().assets()};
    AssetBrowser browser_{state_, thumbnails_, display_.overlay};
    SidePanels sides_;
    Question question_ = Question::None;
    float since_look_ = 0.0F;
    bool portals_;
    bool fog_;
    bool gizmos_ = true;
    bool grid_ = true;
    /// It ends once the level is saved.
    bool is_quitting_ = false;
    bool done_ = false;
    /// The files on the disk have changes that cannot be merged with the unsaved work.
    bool has_conflict_ = false;
    std::vector<std::string> notices_;

    editing::Recovery recovery_;
    /// The document's revision, and whether it was modified, when the recovery file was last given its work.
    std::optional<std::pair<std::uint64_t, bool>> kept_state_;
    float since_recovery_ = 0.0F;
    pipeline::os::TerminationHook hook_{[this] { recovery_.flush(); }};
};

} // namespace

Status run_edit(const PictureOptions& options) {
    Display display(options, level_settings(options));
    std::optional<EditorState> state;
    display.wait_for("Cooking the art", [&] { state.emplace(options, place_of_level(options.file)); });
    Editor(options, display, state.value()).run();
    return Status::Success;
}

} // namespace kiln::tool
