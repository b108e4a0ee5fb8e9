#include "make_art/shape.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <glm/common.hpp>
#include <glm/ext/matrix_transform.hpp>

namespace kiln::art {

Shape Shape::transformed(const glm::dmat4& matrix) const {
    Shape result = *this;
    for (glm::dvec3& position : result.positions) {
        position = matrix * glm::dvec4(position, 1.0);
    }
    return result;
}

Shape Shape::triangulated() const {
    Shape result{positions, uvs, {}};
    for (const std::vector<int>& face : faces) {
        for (std::size_t corner = 2; corner < face.size(); ++corner) {
            result.faces.push_back({face[0], face[corner - 1], face[corner]});
        }
    }
    return result;
}

void Shape::add(const Shape& other) {
    for (std::vector<int> face : other.faces) {
        std::for_each(face.begin(), face.end(), [this](int& index) { index += static_cast<int>(positions.size()); });
        faces.push_back(face);
    }
    positions.insert(positions.end(), other.positions.begin(), other.positions.end());
    uvs.insert(uvs.end(), other.uvs.begin(), other.uvs.end());
}

Shape quad() {
    return {{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}}, {{0, 0}, {1, 0}, {1, 1}, {0, 1}}, {{0, 1, 2, 3}}};
}

Shape box(const glm::dvec3& low, const glm::dvec3& high) {
    Shape shape;
    for (int axis = 0; axis < 3; ++axis) {
        for (const bool far : {false, true}) {
            Shape face = quad();
            for (glm::dvec3& position : face.positions) {
                glm::dvec3 unit(0.0);
                unit[axis] = far ? 1.0 : 0.0;
                unit[(axis + 1) % 3] = far ? position.x : 1.0 - position.x;
                unit[(axis + 2) % 3] = position.y;
                position = glm::mix(low, high, unit);
            }
            shape.add(face);
        }
    }
    return shape;
}

Shape lathe(const std::vector<glm::dvec2>& profile, int sides) {
    Shape shape;
    std::vector<int> previous;
    for (const glm::dvec2& point : profile) {
        std::vector<int> ring;
        for (int side = 0; side < sides; ++side) {
            const double angle = 2 * std::numbers::pi * side / sides;
            if (side == 0 || point.x > 0.0) {
                shape.positions.emplace_back(point.x * std::sin(angle), point.y, point.x * std::cos(angle));
            }
            ring.push_back(static_cast<int>(shape.positions.size()) - 1);
        }
        for (std::size_t side = 0; side < previous.size(); ++side) {
            const std::size_t next = (side + 1) % ring.size();
            std::vector<int> face = {previous[side], previous[next], ring[next], ring[side]};
            face.erase(std::unique(face.begin(), face.end()), face.end());
            shape.faces.push_back(face);
        }
        previous = ring;
    }
    return shape;
}

Shape sphere(double radius, int rings, int sides) {
    std::vector<glm::dvec2> profile;
    for (int ring = 0; ring <= rings; ++ring) {
        const double angle = std::numbers::pi * ring / rings;
        profile.emplace_back(ring % rings == 0 ? 0.0 : radius * std::sin(angle), -radius * std::cos(angle));
    }
    return lathe(profile, sides);
}

Shape ball(const glm::dvec3& centre, const glm::dvec3& radii) {
    return sphere(1, 6, 10).transformed(glm::scale(moved(centre), radii));
}

glm::dmat4 moved(const glm::dvec3& offset) {
    return glm::translate(glm::dmat4(1.0), offset);
}

glm::dmat4 turned(double radians, const glm::dvec3& axis) {
    return glm::rotate(glm::dmat4(1.0), radians, axis);
}

} // namespace kiln::art
