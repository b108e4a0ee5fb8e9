#pragma once

#include <map>
#include <span>
#include <string>

#include "make_art/shape.hpp"

namespace kiln::art {

/// Files by their names.
using Files = std::map<std::string, std::string>;

/// A material. Its colours are linear.
struct Paint {
    const char* name;
    glm::dvec3 color;
    double roughness = 0.9;
    glm::dvec3 glow{0.0};
    const char* texture = "";
};

[[nodiscard]] std::string mtl_text(std::span<const Paint> paints);

/// The pieces of one model, by material.
class Pieces {
public:
    void add(const std::string& material, Shape shape);
    void add(const std::string& material, const glm::dvec3& low, const glm::dvec3& high);
    /// A box on which the texture repeats every four metres, so that it runs on from box to box.
    void add_tiled(const std::string& material, const glm::dvec3& low, const glm::dvec3& high);

    /// As one object, and so one mesh.
    [[nodiscard]] std::string obj(const std::string& name, const std::string& library) const;

private:
    std::map<std::string, Shape> shapes_;
};

} // namespace kiln::art
