// Triangulation by ear clipping. Meisters, "Polygons Have Ears", 1975.

#include "cook/mesh/ear_clipping.hpp"

#include <algorithm>
#include <deque>

namespace kiln::pipeline {
namespace {

using Triangle = std::array<glm::dvec2, 3>;

/// Above zero where a, b, c turn left.
double turn(const glm::dvec2& a, const glm::dvec2& b, const glm::dvec2& c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/// Whether the triangle may come within `margin` of the box. With no margin it is exact for a box that is a point.
bool may_touch(const Triangle& triangle, glm::dvec2 low, glm::dvec2 high, double margin) {
    const auto& [a, b, c] = triangle;
    low -= margin;
    high += margin;
    if (glm::any(glm::lessThan(glm::max(a, glm::max(b, c)), low)) ||
        glm::any(glm::greaterThan(glm::min(a, glm::min(b, c)), high))) {
        return false;
    }
    const auto wholly_right_of = [&](const glm::dvec2& from, const glm::dvec2& to) {
        return turn(from, to, {to.y > from.y ? low.x : high.x, to.x > from.x ? high.y : low.y}) < 0.0;
    };
    return !wholly_right_of(a, b) && !wholly_right_of(b, c) && !wholly_right_of(c, a);
}

class EarClipper {
public:
    explicit EarClipper(std::span<const glm::dvec2> polygon) : points_(polygon), remaining_(polygon.size()) {
        const auto count = static_cast<std::uint32_t>(polygon.size());
        for (std::uint32_t point = 0; point < count; ++point) {
            before_.push_back((point + count - 1) % count);
            after_.push_back((point + 1) % count);
        }
        for (std::uint32_t point = 0; point < count; ++point) {
            if (!is_convex(point)) {
                blockers_.push_back({.point = point});
            }
        }
        build_bvh(blockers_);
    }

    std::vector<std::array<std::uint32_t, 3>> run() && {
        // Points that are meant to be in line are off it by a file's rounding. Clipping between them would leave
        // slivers, so exact tests are used only for what is left.
        for (const double slack : {rounding_slack, 0.0}) {
            slack_ = slack;
            clip_while(
                [this](std::uint32_t point) { return is_convex(point) && !blocked(blockers_, corner_at(point)); });
        }
        // What is left crosses itself or has no area, and has no right answer.
        clip_while([this](std::uint32_t point) { return is_convex(point); });
        clip_while([](std::uint32_t) { return true; });
        return std::move(triangles_);
    }

private:
    /// A point that is not convex; only those can lie in an ear. They form a k-d tree, in which the middle one of each
    /// run holds the run's box, so a face of many corners does not take quadratic time.
    struct Blocker {
        std::uint32_t point = 0;
        glm::dvec2 low{0.0};
        glm::dvec2 high{0.0};
    };

    static constexpr std::uint32_t clipped = 0xFFFFFFFF;
    /// The sine of an angle, or a distance as a fraction of an ear's open side.
    static constexpr double rounding_slack = 1e-4;

    [[nodiscard]] Triangle corner_at(std::uint32_t point) const {
        return {points_[before_[point]], points_[point], points_[after_[point]]};
    }

    [[nodiscard]] bool is_convex(std::uint32_t point) const {
        const auto [a, b, c] = corner_at(point);
        const double area = turn(a, b, c);
        return area > 0.0 && area * area > slack_ * slack_ * glm::dot(b - a, b - a) * glm::dot(c - b, c - b);
    }

    void build_bvh(std::span<Blocker> run) {
        if (run.empty()) {
            return;
        }
        glm::dvec2 low = points_[run[0].point];
        glm::dvec2 high = low;
        for (const Blocker& blocker : run) {
            low = glm::min(low, points_[blocker.point]);
            high = glm::max(high, points_[blocker.point]);
        }
        const int axis = high.x - low.x > high.y - low.y ? 0 : 1;
        const std::size_t middle = run.size() / 2;
        std::nth_element(run.begin(), run.begin() + std::ssize(run) / 2, run.end(),
                         [&](const Blocker& left, const Blocker& right) {
                             return points_[left.point][axis] < points_[right.point][axis];
                         });
        run[middle].low = low;
        run[middle].high = high;
        build_bvh(run.first(middle));
        build_bvh(run.subspan(middle + 1));
    }

    [[nodiscard]] bool blocked(std::span<const Blocker> run, const Triangle& ear) const {
        const std::size_t middle = run.size() / 2;
        if (run.empty() || !may_touch(ear, run[middle].low, run[middle].high, slack_ * glm::distance(ear[0], ear[2]))) {
            return false;
        }
        const std::uint32_t point = run[middle].point;
        const glm::dvec2& place = points_[point];
        if (after_[point] != clipped && std::find(ear.begin(), ear.end(), place) == ear.end() && lies_in(ear, place) &&
            !is_convex(point)) {
            return true;
        }
        return blocked(run.first(middle), ear) || blocked(run.subspan(middle + 1), ear);
    }

    /// A point within rounding of the ear's open side counts, or the side would pass it by and leave a sliver.
    [[nodiscard]] bool lies_in(const Triangle& ear, const glm::dvec2& place) const {
        const auto& [a, b, c] = ear;
        return turn(a, b, place) >= 0.0 && turn(b, c, place) >= 0.0 &&
               turn(c, a, place) >= -slack_ * glm::dot(c - a, c - a);
    }

    /// Clipping an ear changes only whether its two neighbours are ears, so only they are tried again. They go to
    /// the back of the queue, which keeps the triangles small.
    template <class IsEar>
    void clip_while(IsEar is_ear) {
        std::deque<std::uint32_t> queue;
        std::vector<std::uint32_t> times_queued(points_.size(), 1);
        for (std::uint32_t point = 0; point < points_.size(); ++point) {
            queue.push_back(point);
        }
        for (; remaining_ >= 3 && !queue.empty(); queue.pop_front()) {
            const std::uint32_t point = queue.front();
            if (--times_queued[point] > 0 || after_[point] == clipped || !is_ear(point)) {
                continue;
            }
            const std::uint32_t before = before_[point];
            const std::uint32_t after = after_[point];
            triangles_.push_back({before, point, after});
            after_[before] = after;
            before_[after] = before;
            after_[point] = clipped;
            --remaining_;
            for (const std::uint32_t neighbour : {before, after}) {
                queue.push_back(neighbour);
                ++times_queued[neighbour];
            }
        }
    }

    std::span<const glm::dvec2> points_;
    std::size_t remaining_;
    double slack_ = rounding_slack;
    std::vector<std::uint32_t> before_;
    std::vector<std::uint32_t> after_;
    std::vector<Blocker> blockers_;
    std::vector<std::array<std::uint32_t, 3>> triangles_;
};

} // namespace

std::vector<std::array<std::uint32_t, 3>> clip_ears(std::span<const glm::dvec2> polygon) {
    return EarClipper(polygon).run();
}

} // namespace kiln::pipeline
