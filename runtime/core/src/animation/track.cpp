#include "animation/track.hpp"

#include <algorithm>
#include <cmath>

#include <glm/gtc/quaternion.hpp>

#include "kiln/sampling.hpp"

namespace kiln::detail {
namespace {

constexpr int most_rounds = 1000;

void add_events(const Track& track, double to, std::size_t layer, std::vector<PassedEvent>& events) {
    const std::size_t count = track.clip.events.size();
    const bool forwards = track.speed >= 0.0F;
    for (std::size_t step = 0; step < count; ++step) {
        const ClipEvent event = track.clip.events[forwards ? step : count - 1 - step];
        const bool passed =
            forwards ? track.time < event.time && event.time <= to : to <= event.time && event.time < track.time;
        if (passed || (track.at_start && event.time == track.time)) {
            events.push_back({event.name, track.clip.name, layer});
        }
    }
}

Transform travel_between(const Clip& clip, double from, double to) {
    const Transform start = sample_travel(clip, static_cast<float>(from));
    const glm::quat back = glm::conjugate(start.rotation);
    return combined({back * -start.translation, back}, sample_travel(clip, static_cast<float>(to)));
}

} // namespace

void Track::seek(float seconds) {
    const double duration = clip.duration();
    time = std::isfinite(seconds) ? seconds : 0.0;
    time = loop && duration > 0.0 && (time < 0.0 || time > duration) ? time - duration * std::floor(time / duration)
                                                                     : time;
    time = std::clamp(time, 0.0, duration);
}

Transform Track::advance(float seconds, std::size_t layer, std::vector<PassedEvent>* events) {
    const double duration = clip.duration();
    const bool forwards = speed >= 0.0F;
    double left = std::abs(double{seconds} * speed);
    Transform travel;
    for (int round = 0; left > 0.0 && std::isfinite(left); ++round) {
        left = round == most_rounds ? std::fmod(left, duration) : left;
        const double room = forwards ? duration - time : time;
        const double to = left >= room ? (forwards ? duration : 0.0) : time + (forwards ? left : -left);
        if (events != nullptr && round < most_rounds) {
            add_events(*this, to, layer, *events);
        }
        travel = clip.travel.empty() ? travel : combined(travel, travel_between(clip, time, to));
        at_start = loop && duration > 0.0 && left >= room;
        time = at_start ? duration - to : to;
        left = at_start ? left - room : 0.0;
    }
    return travel;
}

} // namespace kiln::detail
