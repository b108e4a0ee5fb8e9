#pragma once

#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "import/import.hpp"
#include "import/obj/mtl.hpp"

namespace kiln::pipeline::obj {

/// The material libraries of one OBJ.
class Libraries {
public:
    explicit Libraries(const ImportContext& context) : context_(context) {}

    /// Loads what an `mtllib` line names: one library, whose name may hold blanks, or several.
    void load(const std::string& names, const Place& place);

    /// The first material of that name, or else of one that differs only in letter case or blanks. If there is none,
    /// a plain material of that name, and a warning.
    [[nodiscard]] SourceMaterial material(const std::string& name, const Place& place);

private:
    bool load_one(std::string_view name);
    [[nodiscard]] const LibraryMaterial* find(const std::string& name) const;

    const ImportContext& context_;
    std::set<std::string> loaded_;
    /// Named and not found, with where; the model's own name may stand in for them.
    std::vector<std::pair<std::string, Place>> missing_;
    bool tried_own_name_ = false;
    std::vector<LibraryMaterial> materials_;
    std::unordered_map<std::string, std::size_t> by_name_;
    std::unordered_map<std::string, std::size_t> by_loose_name_;
};

} // namespace kiln::pipeline::obj
