#include "make_art/obj_text.hpp"

#include <fmt/core.h>

namespace kiln::art {

std::string obj_text(const std::vector<ObjObject>& objects, const std::string& library) {
    std::string text = library.empty() ? "" : fmt::format("mtllib {}\n", library);
    std::size_t positions = 1;
    std::size_t uvs = 1;
    for (const auto& [name, shape, material] : objects) {
        text += name.empty() ? "" : fmt::format("o {}\n", name);
        for (const glm::dvec3& position : shape.positions) {
            text += fmt::format("v {:.6f} {:.6f} {:.6f}\n", position.x, position.y, position.z);
        }
        for (const glm::dvec2& uv : shape.uvs) {
            text += fmt::format("vt {:.6f} {:.6f}\n", uv.x, uv.y);
        }
        text += material.empty() ? "" : fmt::format("usemtl {}\n", material);
        for (const std::vector<int>& face : shape.faces) {
            text += "f";
            for (const int index : face) {
                text += shape.uvs.empty() ? fmt::format(" {}", positions + index)
                                          : fmt::format(" {}/{}", positions + index, uvs + index);
            }
            text += "\n";
        }
        positions += shape.positions.size();
        uvs += shape.uvs.size();
    }
    return text;
}

} // namespace kiln::art
