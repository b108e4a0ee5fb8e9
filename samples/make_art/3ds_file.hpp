#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "make_art/shape.hpp"

namespace kiln::art {

/// A 3DS file. Its space is Z-up.
struct File3ds {
    struct Material {
        std::string name;
        glm::vec3 color{1.0F};
        std::string texture;
    };

    struct Object {
        std::string name;
        /// In the world, as the format has it.
        Shape shape;
        std::string material;
        /// For each face of the shape, or none.
        std::vector<std::uint32_t> smoothing;
        /// Where the object's own space was when its points were saved.
        glm::dmat4 matrix{1.0};
    };

    struct Key {
        int frame = 0;
        /// A position, a scale, or the axis of a turn.
        glm::vec3 value{0.0F};
        /// Of a turn from the key before, in radians. The format counts it clockwise.
        float angle = 0.0F;
        float tension = 0.0F;
    };

    struct Node {
        /// An object's name, or "$$$DUMMY".
        std::string object;
        std::string instance;
        int parent = -1;
        glm::vec3 pivot{0.0F};
        std::vector<Key> positions = {{}};
        std::vector<Key> rotations = {{.value = {0, 0, 1}}};
        std::vector<Key> scales = {{.value = {1, 1, 1}}};
    };

    std::vector<Material> materials;
    std::vector<Object> objects;
    std::vector<Node> nodes;
    int last_frame = 0;
    float master_scale = 1.0F;

    [[nodiscard]] std::string bytes() const;
};

} // namespace kiln::art
