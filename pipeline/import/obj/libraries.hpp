#pragma once

#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "import/import.hpp"
#include "import/obj/mtl.hpp"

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
    /// For each name, from the line of an `mtllib` to the first material of that name there.
    using Index = std::unordered_map<std::string, std::map<std::size_t, std::size_t>>;

    [[nodiscard]] std::optional<std::string> locate(std::string_view name, const Place& place) const;
    bool load_one(std::string_view name, const Place& place);
    [[nodiscard]] std::optional<std::size_t> look_up(const std::string& name, std::size_t line) const;

    const ImportContext& context_;
    std::string own_name_;
    /// From a library's name in the tree to its first and end place among the materials.
    std::map<std::string, std::pair<std::size_t, std::size_t>> loaded_;
    std::string last_names_;
    /// Named and not found, with where, until they have been warned of.
    std::vector<std::pair<std::string, Place>> missing_;
    bool any_missing_ = false;
    bool tried_own_name_ = false;
    std::vector<LibraryMaterial> materials_;
    Index by_name_;
    Index by_loose_name_;
};

} // namespace kiln::pipeline::obj
