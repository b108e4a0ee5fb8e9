#pragma once

#include <string>
#include <vector>

#include "make_art/shape.hpp"

namespace kiln::art {

struct ObjObject {
    /// Empty for more of the object before.
    std::string name;
    Shape shape;
    /// Empty for none.
    std::string material;
};

/// An OBJ with no normals. `library` may be empty.
[[nodiscard]] std::string obj_text(const std::vector<ObjObject>& objects, const std::string& library = "");

} // namespace kiln::art
