#pragma once

#include "editor/document/scattering.hpp"
#include "editor/ui/level_preview.hpp"

namespace kiln::tool {

using editing::EntryId;
using editing::Section;
using editing::Selection;
using editing::SourceLevel;

enum class Tool : std::uint8_t { Move, Rotate, Scale, Add, Raise, Lower, Smooth, Flatten, Paint, Scatter };

struct Snapping {
    bool to_ground = true;
    /// Whether an object's pivot goes on the ground, and not the bottom of its bounds.
    bool by_pivot = false;
    bool to_grid = false;
    /// The snapping steps, in metres and in degrees.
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

    /// Commits the draft and then runs a command. Returns false if either was refused.
    bool run(const std::function<void(editing::Document&)>& command);
    /// Marks `draft` as changed, with the title of its undo step.
    void drafted(std::string title) { draft_title_ = std::move(title); }
    [[nodiscard]] bool is_modified() const { return document_.is_modified() || !draft_title_.empty(); }
    /// Applies the draft to the document. Returns false if the document refused it.
    bool take_draft();
    void drop_draft();

    void undo();
    void redo();
    /// These commands act on the selection.
    void duplicate();
    void remove();
    void drop_to_ground();
    /// Keeps placements that the draft has moved sideways resting on the surface under them. Those that stand on the
    /// lowest one rise and fall with it.
    void follow_ground();
    /// Moves placements that rested on something, and that the draft has turned or scaled, so that they still do.
    void keep_resting();
    /// The same as `run`, and then clears the selection. It is for commands that may change the indices of entries.
    bool run_and_deselect(const std::function<void(editing::Document&)>& command);
    /// Reads the file again, and clears the undo history.
    void revert();

    /// Selects the tool that adds entries to a section. A placement is of `object`, or is a marker if that is empty.
    /// The scatter brush stays selected if it can take the object.
    void start_adding(Section section, std::string object = "");
    [[nodiscard]] bool uses_brush() const { return tool >= Tool::Raise; }
    /// Returns the box that rests on the ground: an object's bounds, or just its pivot. It is empty if the object has
    /// no model.
    [[nodiscard]] Box bounds_of(const std::string& object) const;
    /// Returns the nearest solid thing on a ray, or else the point where it meets the height 0.
    [[nodiscard]] std::optional<Hit> surface_under(const Ray& ray);
    /// Returns the box around the selection.
    [[nodiscard]] Box selection_bounds();

    SourceLevel draft;
    Selection selection;
    Tool tool = Tool::Move;
    Section added = Section::Placement;
    std::string added_object;
    Snapping snapping;
    editing::Brush brush;
    editing::ScatterSettings scatter;
    /// Where copies of `added_object` are drawn in this frame, though the level does not have them yet.
    std::vector<Transform> previews;

private:
    void attempt(const std::function<void()>& work);
    void step(bool forwards);
    /// Returns the selected entries that have a position, from the lowest up, and makes the world's rays ignore them.
    [[nodiscard]] std::vector<EntryId> lift_selection();
    [[nodiscard]] Box bounds_of(EntryId id) const;
    [[nodiscard]] std::optional<Hit> ground_under(const SourceLevel& level, EntryId id);

    editing::Document document_;
    LevelPreview preview_;
    std::string draft_title_;
    std::string refusal_;
};

/// Returns where a ray meets the level plane at that height, unless that is far towards the horizon.
[[nodiscard]] std::optional<glm::vec3> on_plane(const Ray& ray, float height);

} // namespace kiln::tool
