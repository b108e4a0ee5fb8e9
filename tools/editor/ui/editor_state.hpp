#pragma once

#include "editor/ui/level_preview.hpp"

namespace kiln::tool {

using editing::EntryId;
using editing::Section;
using editing::Selection;
using editing::SourceLevel;

enum class Tool : std::uint8_t { Move, Rotate, Scale, Add, Raise, Lower, Smooth, Flatten };

struct Snapping {
    bool to_ground = true;
    bool to_grid = false;
    /// In metres, and in degrees.
    float step = 1.0F;
    float angle = 15.0F;
};

/// What the editor's panels and its pointer tool share: the document, the selection, and a draft of the change that is
/// being dragged or typed.
class EditorState {
public:
    EditorState(const PictureOptions& options, const LevelPlace& place);

    [[nodiscard]] const editing::Document& document() const { return document_; }
    [[nodiscard]] LevelPreview& preview() { return preview_; }
    [[nodiscard]] World& world() { return preview_.world(); }
    /// Why the last command was refused, or nothing.
    [[nodiscard]] const std::string& refusal() const { return refusal_; }

    /// Takes the draft and, unless that is refused, runs a command. Returns whether that was carried out.
    bool run(const std::function<void(editing::Document&)>& command);
    /// Says that `draft` has been changed, and what to call that.
    void drafted(std::string title) { draft_title_ = std::move(title); }
    [[nodiscard]] bool is_modified() const { return document_.is_modified() || !draft_title_.empty(); }
    /// Returns false if it was refused.
    bool take_draft();
    void drop_draft();

    void undo();
    void redo();
    /// These go by the selection.
    void duplicate();
    void remove();
    void drop_to_ground();
    /// Keeps placements that the draft has moved sideways on what is under them. What is built on the lowest goes up
    /// and down with that.
    void follow_ground();
    /// As `run`, for a command after which the level's entries may be at other places in their lists.
    bool run_and_deselect(const std::function<void(editing::Document&)>& command);
    /// Reads the file again, and forgets all steps.
    void revert();

    /// Chooses the tool that adds entries of that kind: for a placement, of that object, or with none a marker.
    void start_adding(Section section, std::string object = "");
    [[nodiscard]] bool is_sculpting() const { return tool >= Tool::Raise; }
    /// Around what is chosen.
    [[nodiscard]] Box selection_bounds();

    SourceLevel draft;
    Selection selection;
    Tool tool = Tool::Move;
    Section added = Section::Placement;
    std::string added_object;
    Snapping snapping;
    editing::Brush brush;

private:
    void attempt(const std::function<void()>& work);
    void step(bool forwards);
    /// Those of the selection that have a place, from the lowest up. The world's rays then pass through them.
    [[nodiscard]] std::vector<EntryId> lift_selection();
    [[nodiscard]] std::optional<Hit> ground_under(EntryId id);

    editing::Document document_;
    LevelPreview preview_;
    std::string draft_title_;
    std::string refusal_;
};

} // namespace kiln::tool
