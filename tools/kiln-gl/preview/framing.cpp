#include "kiln-gl/preview/framing.hpp"

#include <cmath>
#include <utility>

#include "kiln-gl/preview/posed_geometry.hpp"

namespace kiln::tool {
namespace {

/// The mean of the triangles' normals by their areas: 0 for a closed surface, and of length 1 for a plane.
glm::vec3 mean_normal(Scene& scene) {
    glm::dvec3 sum(0.0);
    double area = 0.0;
    const PosedGeometry geometry = posed_geometry(scene);
    for (std::size_t first = 0; first < geometry.indices.size(); first += 3) {
        const auto corner = [&](std::size_t step) {
            return glm::dvec3(geometry.positions[geometry.indices[first + step]]);
        };
        const glm::dvec3 normal = glm::cross(corner(1) - corner(0), corner(2) - corner(0));
        sum += normal;
        area += glm::length(normal);
    }
    return area > 0.0 ? sum / area : sum;
}

} // namespace

glm::quat ViewAngles::rotation() const {
    return glm::angleAxis(yaw, glm::vec3(0.0F, 1.0F, 0.0F)) * glm::angleAxis(-pitch, glm::vec3(1.0F, 0.0F, 0.0F));
}

ViewAngles default_view_angles(Scene& scene, InstanceId id) {
    const glm::vec3 size = scene.bounds(id).value_or(Box()).size();
    const bool flat = size.y < 0.3F * std::min(size.x, size.z);
    const bool long_ahead = size.z > 2 * std::max(size.x, size.y);
    ViewAngles angles{glm::radians(long_ahead ? 60.0F : 32.0F), glm::radians(flat ? 38.0F : 18.0F)};
    const glm::vec3 normal = mean_normal(scene);
    if (glm::length(normal) > 0.5F && glm::dot(normal, angles.rotation() * glm::vec3(0.0F, 0.0F, 1.0F)) < 0.3F) {
        const bool level = std::abs(normal.y) < 0.7F * glm::length(normal);
        angles.yaw += level ? std::atan2(normal.x, normal.z) : 0.0F;
        angles.pitch = level ? angles.pitch : std::copysign(glm::radians(45.0F), normal.y);
    }
    return angles;
}

Framing::Framing(ViewAngles angles, glm::uvec2 size)
    : camera_{.rotation = angles.rotation(), .field_of_view = 30.0F, .size = size} {
    constexpr float filled = 0.84F;
    const glm::vec2 shape = glm::vec2(size) / static_cast<float>(size.y);
    // In a wide picture the angle is that of its width, so that the perspective stays mild.
    camera_.field_of_view =
        2 * glm::degrees(std::atan(std::tan(glm::radians(camera_.field_of_view) / 2) / std::max(shape.x / 1.5F, 1.0F)));
    glm::vec2 slopes = shape * std::tan(glm::radians(camera_.field_of_view) / 2) * filled;
    for (Wedge& wedge : wedges_) {
        wedge.slopes = std::exchange(slopes, slopes * 0.85F);
    }
}

void Framing::add(Scene& scene, InstanceId id) {
    const glm::mat3 to_camera = glm::mat3_cast(glm::conjugate(camera_.rotation));
    const auto add_point = [&](const glm::vec3& position) {
        const glm::vec3 point = to_camera * position;
        const glm::vec4 sideways(glm::vec2(point), -glm::vec2(point));
        for (Wedge& wedge : wedges_) {
            wedge.reach = glm::max(wedge.reach, sideways + glm::vec4(wedge.slopes, wedge.slopes) * point.z);
        }
        seen_.add(point);
        bounds_.add(position);
    };
    std::ranges::for_each(posed_geometry(scene).positions, add_point);
    if (bounds_.empty()) {
        add_point(scene.transform(id).value_or(Transform()).translation);
    }
}

float Framing::shape() const {
    const glm::vec2 size(seen_.size());
    return size.y > 0.0F ? std::clamp(size.x / size.y, 0.1F, 10.0F) : 10.0F;
}

Camera Framing::camera() const {
    const glm::vec2 distances = wedges_.front().depth();
    const float across = glm::length(bounds_.size()) > 0.0F ? glm::length(bounds_.size()) : 1.0F;
    const float back = std::max({distances.x, distances.y, seen_.max.z + across / 10});
    glm::vec2 centre = wedges_.front().centre();
    for (const Wedge& wedge : wedges_) {
        centre = glm::mix(centre, wedge.centre(), glm::lessThanEqual(wedge.depth(), glm::vec2(back)));
    }
    Camera camera = camera_;
    camera.position = camera.rotation * glm::vec3(centre, back);
    camera.near_distance = (back - seen_.max.z) * 0.8F;
    camera.far_distance = back - seen_.max.z + across * 1.1F;
    return camera;
}

} // namespace kiln::tool
