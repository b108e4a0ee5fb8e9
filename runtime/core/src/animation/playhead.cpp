#include "animation/playhead.hpp"

#include <algorithm>
#include <cmath>

#include "kiln/sampling.hpp"

namespace kiln::detail {
namespace {

void add_events(const Playhead& head, double to, bool forwards, std::vector<PassedEvent>& events) {
    const std::size_t count = head.clip.events.size();
    for (std::size_t step = 0; step < count; ++step) {
        const ClipEvent event = head.clip.events[forwards ? step : count - 1 - step];
        const bool passed =
            forwards ? head.time < event.time && event.time <= to : to <= event.time && event.time < head.time;
        if (passed || (head.at_start && event.time == head.time)) {
            events.push_back({event.name, head.clip.name, 0, head.share});
        }
    }
}

Transform travel_between(const Clip& clip, double from, double to) {
    const Transform start = sample_travel(clip, static_cast<float>(from));
    const glm::quat back = glm::conjugate(start.rotation);
    return combined({back * -start.translation, back}, sample_travel(clip, static_cast<float>(to)));
}

} // namespace

void Playhead::seek(double seconds, bool loop) {
    const double duration = clip.duration();
    time = std::isfinite(seconds) ? seconds : 0.0;
    time = loop && duration > 0.0 && (time < 0.0 || time > duration) ? time - duration * std::floor(time / duration)
                                                                     : time;
    time = std::clamp(time, 0.0, duration);
}

void Playhead::advance(double seconds, bool loop, std::vector<PassedEvent>* events) {
    const double duration = clip.duration();
    const bool forwards = seconds >= 0.0;
    double left = std::abs(seconds);
    for (int round = 0; left > 0.0 && std::isfinite(left); ++round) {
        left = round == most_rounds ? std::fmod(left, duration) : left;
        const double room = forwards ? duration - time : time;
        const double to = left >= room ? (forwards ? duration : 0.0) : time + (forwards ? left : -left);
        if (events != nullptr && round < most_rounds) {
            add_events(*this, to, forwards, *events);
        }
        if (!clip.travel.empty()) {
            travel = combined(travel, travel_between(clip, time, to));
        }
        at_start = loop && duration > 0.0 && left >= room;
        time = at_start ? duration - to : to;
        left = at_start ? left - room : 0.0;
    }
}

} // namespace kiln::detail
