#include "make_art/pieces.hpp"

#include <fmt/core.h>

#include "make_art/obj_text.hpp"

namespace kiln::art {

std::string mtl_text(std::span<const Paint> paints) {
    std::string text;
    for (const auto& [name, color, roughness, glow, texture] : paints) {
        text += fmt::format("newmtl {}\nKd {} {} {}\nPr {}\n", name, color.r, color.g, color.b, roughness);
        text += glow == glm::dvec3(0.0) ? "" : fmt::format("Ke {} {} {}\n", glow.r, glow.g, glow.b);
        text += *texture == '\0' ? "" : fmt::format("map_Kd {}\n", texture);
    }
    return text;
}

void Pieces::add(const std::string& material, Shape shape) {
    shape.uvs.clear();
    shapes_[material].add(shape);
}

void Pieces::add(const std::string& material, const glm::dvec3& low, const glm::dvec3& high) {
    add(material, box(low, high));
}

void Pieces::add_tiled(const std::string& material, const glm::dvec3& low, const glm::dvec3& high) {
    Shape shape = box(low, high);
    for (std::size_t corner = 0; corner < shape.positions.size(); ++corner) {
        const glm::dvec3 point = shape.positions[corner] / 4.0;
        const std::size_t axis = corner / 8;
        shape.uvs[corner] = {axis == 0 ? point.z : point.x, axis == 1 ? point.z : point.y};
    }
    shapes_[material].add(shape);
}

std::string Pieces::obj(const std::string& name, const std::string& library) const {
    std::vector<ObjObject> objects;
    objects.reserve(shapes_.size());
    for (const auto& [material, shape] : shapes_) {
        objects.push_back({objects.empty() ? name : "", shape, material});
    }
    return obj_text(objects, library);
}

} // namespace kiln::art
