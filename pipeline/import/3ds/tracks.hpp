#pragma once

#include <vector>

#include "import/3ds/chunks.hpp"
#include "source/source_transform.hpp"

namespace kiln::pipeline::three_ds {

/// A node's positions, rotations or scales: keys on a spline with tension, continuity, bias and easing.
class Track {
public:
    Track() = default;
    explicit Track(Chunk chunk);

    [[nodiscard]] bool empty() const { return keys_.empty(); }
    [[nodiscard]] bool moves() const { return keys_.size() > 1; }
    /// These two need a key.
    [[nodiscard]] double first_frame() const { return keys_.front().frame; }
    [[nodiscard]] double last_frame() const { return keys_.back().frame; }

    [[nodiscard]] glm::dvec3 vector_at(double frame, const glm::dvec3& fallback) const;
    [[nodiscard]] glm::dquat rotation_at(double frame) const;

private:
    struct Key {
        double frame = 0.0;
        double tension = 0.0;
        double continuity = 0.0;
        double bias = 0.0;
        double ease_to = 0.0;
        double ease_from = 0.0;
        glm::dvec3 value{0.0};
        glm::dquat rotation{1.0, 0.0, 0.0, 0.0};
        /// From the key before. For a rotation it is the axis times the degrees, which may be several whole turns.
        glm::dvec3 step{0.0};
    };

    /// The key that `frame` is at or after, and the step from that key to `frame`.
    [[nodiscard]] std::pair<const Key*, glm::dvec3> locate(double frame) const;
    /// Returns the spline's tangent as it arrives at a key, or as it leaves it.
    [[nodiscard]] glm::dvec3 tangent(std::size_t key, bool leaving) const;

    std::vector<Key> keys_;
    bool repeats_ = false;
};

} // namespace kiln::pipeline::three_ds
