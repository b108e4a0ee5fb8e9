#pragma once

#include <filesystem>
#include <functional>
#include <map>

#include "editor/document/level_text.hpp"
#include "editor/document/mentions.hpp"
#include "editor/document/sculpting.hpp"
#include "files/source_tree.hpp"
#include "os/os.hpp"

namespace kiln::editing {

/// A heightmap that a level has used while it was open.
struct EditedHeights {
    std::string path;
    Terrain now;
    /// As its file was when it was last read or written. Nothing while it has no file.
    std::optional<Terrain> saved;
};

/// All that a document would lose if the editor stopped, with what that was changed from.
struct UnsavedWork {
    std::string text;
    /// Nothing for a level that had no file.
    std::optional<std::string> saved_text;
    /// By their paths as the level writes them.
    std::map<std::string, EditedHeights> maps;
};

/// A level that is being edited: its file's text, and its heights. Each command is one step to undo. One that would
/// leave a wrong value or name in the level throws a Failure and changes nothing. It knows nothing of windows or input.
class Document {
public:
    /// `file` is the level in the source folder `root`. If it is not there, the level is flat and not yet saved.
    Document(std::filesystem::path root, pipeline::SourceFile file);

    Document(Document&&) = default;
    Document& operator=(Document&&) = default;

    [[nodiscard]] const pipeline::SourceFile& file() const { return file_; }
    [[nodiscard]] const std::string& text() const { return text_; }
    [[nodiscard]] const SourceLevel& level() const { return level_; }
    /// Its heights as that level would place them, or nothing.
    [[nodiscard]] std::optional<Terrain> terrain(const SourceLevel& level) const;
    [[nodiscard]] std::optional<Terrain> terrain() const { return terrain(level_); }
    /// It rises with each command, undo and redo.
    [[nodiscard]] std::uint64_t revision() const { return revision_; }

    /// Makes the level as `draft` is: a copy with other values, and lists as long. Mentions follow what is renamed.
    void change(std::string title, SourceLevel draft);
    /// Adds the last entry that `draft` has in that section, and returns its id. A placement goes after the others of
    /// its object, so that two people's additions merge.
    EntryId add(SourceLevel draft, Section section);
    /// Returns the manifest's entry for a model, by its name in the source folder, which it adds if there is none.
    EntryId add_model(const std::string& name);
    /// Of those that are somewhere in the level. Each copy goes after its original; they are returned.
    Selection duplicate(const Selection& ids, const glm::vec3& offset);
    /// With what cannot be without them.
    void remove(const Selection& ids);
    /// Gives a level that has no terrain a flat one, with a new heightmap beside the file.
    void add_terrain();

    /// Returns what it changed. All calls up to `end_stroke`, or to another command, are one step.
    Heights sculpt(const Brush& brush, const glm::vec3& centre, float seconds);
    void end_stroke();

    /// What would be undone or redone; empty for nothing.
    [[nodiscard]] std::string_view undo_title() const;
    [[nodiscard]] std::string_view redo_title() const;
    void undo();
    void redo();

    [[nodiscard]] bool is_modified() const { return stroke_ || saved_at_ != done_; }
    /// Whether another program has written one of its files since they were read, merged or saved.
    [[nodiscard]] bool changed_on_disk() const;
    /// Writes the level, and the heightmaps that have changed as 16-bit PNGs. No file is replaced until all are
    /// written and on the disk. What another program has written meanwhile is merged first, or else set aside as by
    /// `set_aside`. Returns the paths of any such copies.
    std::vector<std::string> save();
    /// Takes in what another program has written, and keeps the unsaved work on top of it, to be undone as a whole.
    /// Returns false, and changes nothing, if the two overlap or their merge is no valid level.
    [[nodiscard]] bool merge_from_disk();
    /// Reads its files again, and forgets all steps unless those hold just what it has.
    void revert();
    /// Writes each changed file's unsaved version beside it, as `NAME.conflict` or under the first such name that is
    /// free, and returns those paths.
    [[nodiscard]] std::vector<std::string> set_aside() const;

    [[nodiscard]] UnsavedWork unsaved_work() const { return {text_, saved_text_, maps_}; }
    /// Takes up work from an earlier run. It is merged with what the files hold now; if that fails, the document has
    /// the work alone and counts as changed on disk. Fails if the work is no valid level.
    void recover(const UnsavedWork& work);

private:
    using Map = EditedHeights;

    struct Step {
        std::string title;
        std::vector<Patch> patches;
        /// For a stroke: its map, and the heights that it does not have at present.
        Map* map = nullptr;
        Heights heights;
    };

    struct Stroke {
        Terrain before;
        glm::uvec2 low{UINT32_MAX};
        glm::uvec2 high{0};
    };

    [[nodiscard]] SourceLevel read(const std::string& text);
    [[nodiscard]] std::string add_flat_map();
    void edit(std::string title, const std::function<void(LevelText&)>& work);
    /// Makes the text and heights these, by one step for each that differs.
    void replace(const std::string& text, const std::map<std::string, Map>& maps);
    /// Returns the files as they are now with `work` merged in, or nothing.
    [[nodiscard]] std::optional<Document> merged_with_disk(const UnsavedWork& work) const;
    void push(Step step);
    void take(Step& step, bool forwards);

    std::filesystem::path root_;
    pipeline::SourceFile file_;
    bool has_mark_ = false;
    std::string text_;
    /// As the file was when it was last read or written. Nothing while there is no file.
    std::optional<std::string> saved_text_;
    SourceLevel level_;
    /// By their paths as the level writes them.
    std::map<std::string, Map> maps_;
    std::map<std::string, std::optional<pipeline::os::Stamp>> stamps_;
    std::vector<Step> steps_;
    std::size_t done_ = 0;
    std::optional<std::size_t> saved_at_;
    std::optional<Stroke> stroke_;
    std::uint64_t revision_ = 0;
};

} // namespace kiln::editing
