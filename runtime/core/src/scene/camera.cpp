#include "kiln/camera.hpp"

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/gtc/quaternion.hpp>

#include "kiln/math.hpp"

namespace kiln {

void Camera::look_at(const glm::vec3& target) {
    if (target == position) {
        return;
    }
    const glm::vec3 back = glm::normalize(position - target);
    const glm::vec3 level = glm::cross(glm::vec3(0.0F, 1.0F, 0.0F), back);
    const glm::vec3 right = glm::dot(level, level) > 1e-12F ? glm::normalize(level) : glm::vec3(1.0F, 0.0F, 0.0F);
    rotation = glm::quat_cast(glm::mat3(right, glm::cross(back, right), back));
}

glm::mat4 Camera::view_matrix() const {
    const glm::quat back = glm::conjugate(rotation);
    return to_matrix({back * -position, back});
}

glm::mat4 Camera::projection_matrix(ClipSpace space) const {
    if (space != ClipSpace::OpenGl) {
        const glm::mat4 convert({1, 0, 0, 0}, {0, space == ClipSpace::Vulkan ? -1 : 1, 0, 0}, {0, 0, 0.5F, 0},
                                {0, 0, 0.5F, 1});
        return convert * projection_matrix(ClipSpace::OpenGl);
    }
    const float aspect = static_cast<float>(size.x) / static_cast<float>(size.y);
    const float half = parallel_height / 2;
    return half > 0.0F ? glm::orthoRH_NO(-half * aspect, half * aspect, -half, half, near_distance, far_distance)
                       : glm::perspectiveRH_NO(glm::radians(field_of_view), aspect, near_distance, far_distance);
}

std::optional<glm::vec2> Camera::project(const glm::vec3& point) const {
    const glm::vec4 clip = projection_matrix() * glm::vec4(glm::conjugate(rotation) * (point - position), 1.0F);
    return clip.w > 0.0F ? std::optional((glm::vec2(clip.x, -clip.y) / clip.w + 1.0F) * glm::vec2(size) / 2.0F)
                         : std::nullopt;
}

Ray Camera::ray_through(const glm::vec2& pixel) const {
    const glm::vec2 place = (pixel - glm::vec2(size) / 2.0F) * glm::vec2(1.0F, -1.0F) / static_cast<float>(size.y);
    const bool parallel = parallel_height > 0.0F;
    const glm::vec3 step =
        rotation * glm::vec3(place * (parallel ? 0.0F : 2 * std::tan(glm::radians(field_of_view) / 2)), -1.0F);
    return {position + rotation * glm::vec3(place * parallel_height, 0.0F) + step * near_distance, glm::normalize(step),
            (far_distance - near_distance) * glm::length(step)};
}

View::View(const glm::mat4& view, const glm::mat4& projection, float height) : eye(glm::inverse(view)[3]) {
    (projection[2][3] == 0.0F ? pixel_size : pixel_growth) = 2 / (std::abs(projection[1][1]) * height);
    planes = culled_by(projection * view).planes;
}

View::View(const Camera& camera)
    : View(camera.view_matrix(), camera.projection_matrix(), static_cast<float>(camera.size.y)) {
    // From the matrix the far plane would be a small difference of large numbers.
    const glm::vec3 back = camera.rotation * glm::vec3(0.0F, 0.0F, 1.0F);
    planes.back() = glm::vec4(back, camera.far_distance - glm::dot(back, eye));
}

View View::culled_by(const glm::mat4& to_clip) const {
    View view = *this;
    const glm::mat4 rows = glm::transpose(to_clip);
    for (int side = 0; side < 6; ++side) {
        const glm::vec4 plane = side % 2 == 0 ? rows[3] + rows[side / 2] : rows[3] - rows[side / 2];
        const float length = glm::length(glm::vec3(plane));
        // A far plane at infinity has no normal, and culls nothing.
        view.planes[side] = length > 0.0F ? plane / length : glm::vec4(0.0F, 0.0F, 0.0F, 1.0F);
    }
    return view;
}

} // namespace kiln
