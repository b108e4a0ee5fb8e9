// TCB keys follow Kochanek and Bartels, "Interpolating Splines with Local Tension, Continuity, and Bias Control", 1984.

#include "import/3ds/tracks.hpp"

#include <algorithm>
#include <cmath>

#include "base/portable_math.hpp"

namespace kiln::pipeline::three_ds {
namespace {

glm::dquat turn_by(const glm::dvec3& step) {
    const double degrees = glm::length(step);
    const auto [sine, cosine] = portable::sine_cosine(degrees / 2);
    return {cosine, degrees > 0.0 ? step * (sine / degrees) : glm::dvec3(0.0)};
}

/// Speeds up evenly over the first share of a span, and slows down evenly over the last.
double eased(double along, double first, double last) {
    const double total = std::max(first + last, 1.0);
    first = std::max(first / total, 0.0);
    last = std::max(last / total, 0.0);
    const double speed = 2.0 / (2.0 - first - last);
    if (along < first) {
        return speed * along * along / (2 * first);
    }
    return along > 1.0 - last ? 1.0 - speed * (1.0 - along) * (1.0 - along) / (2 * last) : speed * (along - first / 2);
}

} // namespace

Track::Track(Chunk chunk) : repeats_((chunk.read<std::uint16_t>() & 3U) != 0) {
    constexpr std::size_t smallest_key = 18;
    chunk.take(8);
    const auto count = chunk.read<std::uint32_t>();
    if (count > chunk.remaining() / smallest_key) {
        chunk.fail_here(fmt::format("claims {} keys, which its {} bytes cannot hold", count, chunk.remaining()));
    }
    for (std::uint32_t index = 0; index < count; ++index) {
        Key key{.frame = static_cast<double>(chunk.read<std::int32_t>())};
        unsigned present = chunk.read<std::uint16_t>();
        for (double* setting : {&key.tension, &key.continuity, &key.bias, &key.ease_to, &key.ease_from}) {
            *setting = (present & 1U) != 0 ? chunk.read<float>() : 0.0F;
            present >>= 1U;
        }
        const Key before = keys_.empty() ? Key() : keys_.back();
        if (chunk.id() == Id::Rotations) {
            // Each key turns on from the one before, clockwise about an axis of the parent's.
            const double degrees = chunk.read<float>() * (-180.0 / portable::pi);
            const glm::dvec3 axis = chunk.read<glm::vec3>();
            key.step = axis != glm::dvec3(0.0) ? glm::normalize(axis) * degrees : glm::dvec3(0.0);
            key.rotation = glm::normalize(turn_by(key.step) * before.rotation);
        } else {
            key.value = chunk.read<glm::vec3>();
            key.step = key.value - before.value;
        }
        if (!keys_.empty() && key.frame < before.frame) {
            chunk.fail_here("has keys that are out of order");
        }
        keys_.push_back(key);
    }
}

/// Kochanek and Bartels' tangents, made shorter on the side where the keys are closer.
glm::dvec3 Track::tangent(std::size_t key, bool leaving) const {
    const Key& here = keys_[key];
    const bool inner = key > 0 && key + 1 < keys_.size();
    const glm::dvec3 before = key > 0 ? here.step : keys_[key + 1].step;
    const glm::dvec3 after = key + 1 < keys_.size() ? keys_[key + 1].step : here.step;
    double timing = 1.0;
    if (inner) {
        const double span = leaving ? keys_[key + 1].frame - here.frame : here.frame - keys_[key - 1].frame;
        timing = glm::mix(2 * span / (keys_[key + 1].frame - keys_[key - 1].frame), 1.0, std::abs(here.continuity));
    }
    const double continuity = leaving ? here.continuity : -here.continuity;
    return (before * (1 + continuity) * (1 + here.bias) + after * (1 - continuity) * (1 - here.bias)) *
           (timing * (1 - here.tension) / 2);
}

std::pair<const Track::Key*, glm::dvec3> Track::locate(double frame) const {
    if (const double length = last_frame() - first_frame(); repeats_ && length > 0.0 && frame > last_frame()) {
        frame = first_frame() + std::fmod(frame - first_frame(), length);
    }
    const auto next =
        std::partition_point(keys_.begin() + 1, keys_.end(), [frame](const Key& key) { return key.frame <= frame; });
    const Key& from = *(next - 1);
    if (next == keys_.end() || frame <= from.frame) {
        return {&from, glm::dvec3(0.0)};
    }
    const auto index = static_cast<std::size_t>(next - keys_.begin());
    const double t = eased((frame - from.frame) / (next->frame - from.frame), from.ease_from, next->ease_to);
    // Hermite's cubic, from zero to the step.
    return {&from, next->step * (t * t * (3 - 2 * t)) + tangent(index - 1, true) * (t * (1 - t) * (1 - t)) -
                       tangent(index, false) * (t * t * (1 - t))};
}

glm::dvec3 Track::vector_at(double frame, const glm::dvec3& fallback) const {
    if (empty()) {
        return fallback;
    }
    const auto [key, step] = locate(frame);
    return key->value + step;
}

glm::dquat Track::rotation_at(double frame) const {
    if (empty()) {
        return {1.0, 0.0, 0.0, 0.0};
    }
    const auto [key, step] = locate(frame);
    return turn_by(step) * key->rotation;
}

} // namespace kiln::pipeline::three_ds
