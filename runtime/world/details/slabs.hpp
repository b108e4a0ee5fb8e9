#pragma once

#include <algorithm>
#include <cmath>

#include "kiln/math.hpp"

namespace kiln::detail {

/// A line from `origin`, by multiples of `step`, ready to be tested against many boxes.
class Slabs {
public:
    Slabs(const glm::vec3& origin, const glm::vec3& step) : origin_(origin), inverse_(1.0F / step) {}

    /// The least and the greatest multiple, from 0 to `most`, that is in the box. The first is the greater if none is.
    [[nodiscard]] glm::vec2 span(const glm::vec3& low, const glm::vec3& high, float most) const {
        glm::vec2 span(0.0F, most);
        for (int axis = 0; axis < 3; ++axis) {
            const bool falls = inverse_[axis] < 0.0F;
            // Along a face these are NaNs, which the order of the arguments leaves out.
            span.x = std::max(span.x, ((falls ? high : low)[axis] - origin_[axis]) * inverse_[axis]);
            span.y = std::min(span.y, ((falls ? low : high)[axis] - origin_[axis]) * inverse_[axis]);
        }
        return span;
    }

    [[nodiscard]] bool meets(const glm::vec3& low, const glm::vec3& high, float most) const {
        const glm::vec2 both = span(low, high, most);
        return both.x <= both.y;
    }

private:
    glm::vec3 origin_;
    glm::vec3 inverse_;
};

[[nodiscard]] inline bool is_finite(const glm::vec3& vector) {
    return std::isfinite(vector.x) && std::isfinite(vector.y) && std::isfinite(vector.z);
}

} // namespace kiln::detail
