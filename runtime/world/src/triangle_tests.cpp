// The separating axis test of Akenine-Möller, "Fast 3D Triangle-Box Overlap Testing", 2001, extended to a moving box.

#include "triangle_tests.hpp"

#include <algorithm>
#include <cmath>

namespace kiln::detail {
namespace {

/// Narrows down, axis by axis, the time in which nothing separates a moving box from a triangle.
class Separation {
public:
    Separation(const glm::dvec3& half, const glm::dvec3& step, const Triangle& triangle, double most)
        : half_(half), step_(step), corners_{triangle[0], triangle[1], triangle[2]}, leave_(most) {}

    [[nodiscard]] glm::dvec3 edge(std::size_t index) const { return corners_[(index + 1) % 3] - corners_[index]; }

    /// Returns whether they may still touch.
    bool test(const glm::dvec3& axis) {
        const double squared = glm::dot(axis, axis);
        if (squared < 1e-30) {
            return true;
        }
        const double reach = glm::dot(glm::abs(axis), half_);
        const auto [least, most] =
            std::minmax({glm::dot(axis, corners_[0]), glm::dot(axis, corners_[1]), glm::dot(axis, corners_[2])});
        const double low = least - reach;
        const double high = most + reach;
        const double speed = glm::dot(axis, step_);
        if (low <= 0.0 && high >= 0.0) {
            if (const double depth = std::min(-low, high) / std::sqrt(squared); depth < depth_) {
                depth_ = depth;
                way_out_ = high < -low ? axis : -axis;
            }
        } else if (!(low > 0.0 ? speed > 0.0 : speed < 0.0)) {
            return false;
        } else if (const double enter = (low > 0.0 ? low : high) / speed; enter > enter_) {
            enter_ = enter;
            met_ = low > 0.0 ? -axis : axis;
        }
        if (speed != 0.0) {
            leave_ = std::min(leave_, (speed > 0.0 ? high : low) / speed);
        }
        return enter_ <= leave_;
    }

    [[nodiscard]] BoxContact contact() const {
        return {static_cast<float>(enter_), glm::normalize(enter_ > 0.0 ? met_ : way_out_)};
    }

private:
    glm::dvec3 half_;
    glm::dvec3 step_;
    std::array<glm::dvec3, 3> corners_;
    double enter_ = 0.0;
    double leave_;
    double depth_ = std::numeric_limits<double>::max();
    glm::dvec3 met_{0.0};
    glm::dvec3 way_out_{0.0, 1.0, 0.0};
};

} // namespace

glm::vec3 normal_against(const Triangle& triangle, const glm::vec3& step) {
    const glm::dvec3 normal = glm::cross(glm::dvec3(triangle[1] - triangle[0]), glm::dvec3(triangle[2] - triangle[0]));
    if (normal == glm::dvec3(0.0)) {
        return -glm::normalize(step);
    }
    return glm::normalize(glm::dot(normal, glm::dvec3(step)) > 0.0 ? -normal : normal);
}

std::optional<BoxContact> touch_triangle(const glm::vec3& half, const glm::vec3& step, float most,
                                         const Triangle& triangle) {
    const glm::dmat3 axes(1.0);
    Separation separation(half, step, triangle, most);
    if (!separation.test(axes[0]) || !separation.test(axes[2]) || !separation.test(axes[1]) ||
        !separation.test(glm::cross(separation.edge(0), separation.edge(1)))) {
        return std::nullopt;
    }
    for (int pair = 0; pair < 9; ++pair) {
        if (!separation.test(glm::cross(axes[pair / 3], separation.edge(pair % 3)))) {
            return std::nullopt;
        }
    }
    return separation.contact();
}

} // namespace kiln::detail
