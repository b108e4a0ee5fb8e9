#pragma once

#include <functional>
#include <map>

#include "base/path.hpp"
#include "editor/document/level_text.hpp"
#include "editor/document/mentions.hpp"
#include "editor/document/sculpting.hpp"
#include "files/source_tree.hpp"
#include "os/filesystem.hpp"

namespace kiln::editing {

/// A heightmap or splat map that a level has used while it was open.
struct EditedMap {
    std::string path;
    Raster now;
    /// What its file had when it was last read or written. Unset while it has no file.
    std::optional<Raster> saved;
};

/// The changes that a document would lose if the editor stopped, with the saved state that they started from.
struct UnsavedWork {
    std::string text;
    /// The text of the level's file. Unset for a level that had no file.
    std::optional<std::string> saved_text;
    /// The maps, by their paths as the level writes them.
    std::map<std::string, EditedMap> maps;
};

/// A level that is being edited: its file's text, and its maps. Each command is one step to undo. One that would
/// leave a wrong value or name in the level throws a Failure and changes nothing. It knows nothing of windows or input.
class Document {
public:
    /// `file` is the level in the source folder `root`. If it is not there, the level is flat and not yet saved.
    Document(pipeline::Path root, pipeline::SourceFile file);

    Document(Document&&) = default;
    Document& operator=(Document&&) = default;

    [[nodiscard]] const pipeline::SourceFile& file() const { return file_; }
    [[nodiscard]] const std::string& text() const { return text_; }
    [[nodiscard]] const SourceLevel& level() const { return level_; }
    /// Returns the terrain that `level` would have with the document's edited heights, or nothing if it has none.
    [[nodiscard]] std::optional<Terrain> terrain(const SourceLevel& level) const;
    [[nodiscard]] std::optional<Terrain> terrain() const { return terrain(level_); }
    /// Returns the edited splat map of `level`, or null if it has none that can be painted.
    [[nodiscard]] const Raster* splat(const SourceLevel& level) const;
    /// Returns a number that rises with each command, undo and redo.
    [[nodiscard]] std::uint64_t revision() const { return revision_; }

    /// Applies `draft`, which is a copy of the level with some values changed and no entries added or removed.
    /// References to a renamed entry are updated.
    void change(std::string title, SourceLevel draft);
    /// Adds the last entry that `draft` has in that section, and returns its id. A placement goes after the others of
    /// its object, so that two people's additions merge.
    EntryId add(SourceLevel draft, Section section);
    /// Adds the placements that `draft` has past the level's, which are all of one object.
    void add_placements(std::string title, SourceLevel draft);
    /// Returns the manifest's entry for a model, by its name in the source folder, which it adds if there is none.
    EntryId add_model(const std::string& name);
    /// Copies the entries that have a position, and returns the copies. Each copy is listed after its original.
    Selection duplicate(const Selection& ids, const glm::vec3& offset);
    /// Removes the entries, and those that depend on them.
    void remove(const Selection& ids);
    /// Gives a level that has no terrain a flat one, with a new heightmap beside the file.
    void add_terrain();

    /// Applies a brush to the terrain, and returns the heights that changed. All calls up to `end_stroke`, or to
    /// another command, are one undo step.
    RasterPart sculpt(const Brush& brush, const glm::vec3& centre, float seconds);
    /// The same for the splat map. A terrain with none first gets one, which shows the layers as they are, in an undo
    /// step of its own.
    RasterPart paint(const Brush& brush, const glm::vec3& centre, float seconds);
    void end_stroke();

    /// Return the title of the step that would be undone or redone, or an empty text if there is none.
    [[nodiscard]] std::string_view undo_title() const;
    [[nodiscard]] std::string_view redo_title() const;
    void undo();
    void redo();

    [[nodiscard]] bool is_modified() const { return stroke_ || saved_at_ != done_; }
    /// Whether another program has written one of its files since they were read, merged or saved.
    [[nodiscard]] bool changed_on_disk() const;
    /// Writes the level, and the maps that have changed as PNGs. No file is replaced until all are
    /// written and on the disk. What another program has written meanwhile is merged first, or else set aside as by
    /// `set_aside`. Returns the paths of any such copies.
    std::vector<std::string> save();
    /// Loads what another program has written, and applies the unsaved work on top of it as one undo step. Returns
    /// false, and changes nothing, if the two overlap or their merge is not a valid level.
    [[nodiscard]] bool merge_from_disk();
    /// Reads the files again. The undo history is cleared, unless the files equal the document.
    void revert();
    /// Writes each changed file's unsaved version beside it, as `NAME.conflict` or under the first such name that is
    /// free, and returns those paths.
    [[nodiscard]] std::vector<std::string> set_aside() const;

    [[nodiscard]] UnsavedWork unsaved_work() const { return {text_, saved_text_, maps_}; }
    /// Restores unsaved work from an earlier run, merged with what the files hold now. If the merge fails, the document
    /// has only that work, and counts as changed on disk. Fails if the work is not a valid level.
    void recover(const UnsavedWork& work);

private:
    using Map = EditedMap;

    struct Step {
        std::string title;
        std::vector<Patch> patches;
        /// Maps, each with the values that undo or redo would swap in.
        std::vector<std::pair<Map*, RasterPart>> parts;
    };

    struct Stroke {
        Map* map = nullptr;
        Raster before;
        glm::uvec2 low{UINT32_MAX};
        glm::uvec2 high{0};
    };

    [[nodiscard]] SourceLevel read(const std::string& text);
    void load_map(const pipeline::NamedReference& mention, RasterKind kind);
    /// Adds a map that has no file yet, with a free name that ends in `ending`, and returns that name.
    [[nodiscard]] std::string add_map(std::string_view ending, Raster raster);
    /// Returns the index after which a new placement of that object goes, if the level has any placement.
    [[nodiscard]] std::optional<std::size_t> last_placement(const std::string& object) const;
    RasterPart apply_brush(Map& map, RasterPart part);
    void edit(std::string title, const std::function<void(LevelText&)>& work);
    /// Makes the last step also change the splat map, so that the `kept` ones of `count` layers keep their paint.
    void keep_paint(std::size_t count, std::span<const std::size_t> kept);
    /// Replaces the text and the maps, as one undo step.
    void replace(const std::string& text, const std::map<std::string, Map>& maps);
    /// Returns the files as they are now with `work` merged in, or nothing.
    [[nodiscard]] std::optional<Document> merged_with_disk(const UnsavedWork& work) const;
    void push(Step step);
    void take(Step& step, bool forwards);

    pipeline::Path root_;
    pipeline::SourceFile file_;
    bool has_mark_ = false;
    std::string text_;
    /// The file's text when it was last read or written. Unset while there is no file.
    std::optional<std::string> saved_text_;
    SourceLevel level_;
    /// The maps, by their paths as the level writes them.
    std::map<std::string, Map> maps_;
    std::map<std::string, std::optional<pipeline::os::Stamp>> stamps_;
    std::vector<Step> steps_;
    std::size_t done_ = 0;
    std::optional<std::size_t> saved_at_;
    std::optional<Stroke> stroke_;
    std::uint64_t revision_ = 0;
};

[[nodiscard]] inline bool uses_map(const SourceLevel& level, const std::string& mention) {
    return level.terrain && (level.terrain->heightmap.text == mention || level.terrain->splat.text == mention);
}

} // namespace kiln::editing
