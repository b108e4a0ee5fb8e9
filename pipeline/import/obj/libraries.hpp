#pragma once

#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "import/import.hpp"
#include "import/obj/library_cache.hpp"

namespace kiln::pipeline::obj {

/// The material libraries of one OBJ.
class Libraries {
public:
    explicit Libraries(const ImportContext& context);

    /// Loads what an `mtllib` line names: one library, whose name may hold blanks, or several.
    void load(const std::string& names, const Place& place);

    /// Which material a `usemtl` at that line means: one of that name, or else of one that differs only in letter case
    /// or blanks. It is from the latest `mtllib` before the line that has one; else the first of all.
    [[nodiscard]] std::optional<std::size_t> find(const std::string& name, std::size_t line);

    /// Gives the warnings that the material has. For one that was not found: a plain one of that name, and a warning.
    [[nodiscard]] SourceMaterial material(std::optional<std::size_t> found, const std::string& name,
                                          const Place& place);

private:
    /// Where a library is named: the line of the `mtllib`, and a count that orders the names on one line.
    using Mention = std::pair<std::size_t, std::size_t>;
    /// The materials that a name may mean, by the mentions of their libraries.
    using Candidates = std::map<Mention, const LibraryMaterial*>;
    using Index = std::unordered_map<std::string, Candidates>;

    [[nodiscard]] std::optional<std::string> locate(std::string_view name, const Place& place) const;
    bool load_one(std::string_view name, const Place& place);
    [[nodiscard]] const LibraryMaterial* look_up(const std::string& name, std::size_t line) const;
    [[nodiscard]] const LibraryMaterial* look_up(const std::string& key, std::size_t line, const Index& small,
                                                 Library::Index Library::* large) const;

    const ImportContext& context_;
    std::string own_name_;
    LibraryCache own_cache_;
    /// By their names in the tree.
    std::map<std::string, std::shared_ptr<const Library>> loaded_;
    std::size_t mention_count_ = 0;
    std::string last_names_;
    /// Named and not found, with where, until they have been warned of.
    std::vector<std::pair<std::string, Place>> missing_;
    bool any_missing_ = false;
    bool tried_own_name_ = false;
    /// Small libraries are merged into these two, so that a look-up does not visit each of many.
    Index by_name_;
    Index by_loose_name_;
    /// Large ones are asked one by one, so that a model does not pay for the materials of others.
    std::map<const Library*, std::set<Mention>> large_;
    /// The materials that `find` has returned, by their numbers; and the reverse.
    std::vector<const LibraryMaterial*> used_;
    std::map<const LibraryMaterial*, std::size_t> numbers_;
};

} // namespace kiln::pipeline::obj
