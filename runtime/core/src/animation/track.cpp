#include "animation/track.hpp"

#include <algorithm>
#include <cmath>

namespace kiln::detail {
namespace {

std::span<const Marker> markers_of(const Track& track, const Playhead& head) {
    return std::span(track.markers).subspan(head.first_marker, head.marker_count);
}

double segment_length(const Track& track, const Playhead& head) {
    const std::span<const Marker> markers = markers_of(track, head);
    return markers[head.segment + 1].time - markers[head.segment].time;
}

/// Returns the seconds that the clips in step take for their segment: the mean of what each would take alone.
double mixed_length(const Track& track) {
    glm::dvec2 sum(0.0);
    for (const Playhead& head : track.heads) {
        // They must go on even while none of them has any weight.
        const double weight = head.marker_count == 0 ? 0.0 : head.share + 1e-9;
        sum += weight * glm::dvec2(weight > 0.0 ? segment_length(track, head) / head.rate : 0.0, 1.0);
    }
    return sum.x / sum.y;
}

/// Moves the clips in step through a share of their segment. The heaviest reports the events that they share.
void advance_in_step(Track& track, double share, std::vector<PassedEvent>* events) {
    const auto heft = [](const Playhead& head) { return head.marker_count > 0 ? head.share : 0.0F; };
    const Playhead& speaker = *std::ranges::max_element(track.heads, {}, heft);
    float together = 0.0F;
    for (const Playhead& head : track.heads) {
        together += heft(head);
    }
    for (Playhead& head : track.heads) {
        const std::size_t first = events == nullptr ? 0 : events->size();
        if (head.marker_count > 0) {
            head.advance(share * segment_length(track, head), track.loop, head.share > 0.0F ? events : nullptr);
        }
        for (std::size_t index = events == nullptr ? 0 : events->size(); index-- > first;) {
            PassedEvent& event = (*events)[index];
            if (std::ranges::count(markers_of(track, head), event.name, &Marker::name) > 0) {
                event.weight = together;
                events->erase(events->begin() + static_cast<std::ptrdiff_t>(index),
                              events->begin() + static_cast<std::ptrdiff_t>(index + (&head == &speaker ? 0 : 1)));
            }
        }
    }
}

/// Returns false at the end of clips that do not loop.
bool enter_next_segment(Track& track, bool forwards) {
    for (Playhead& head : track.heads) {
        if (head.marker_count == 0) {
            continue;
        }
        const std::uint32_t count = head.marker_count - 1;
        if (!track.loop && head.segment == (forwards ? count - 1 : 0)) {
            return false;
        }
        head.segment = (head.segment + (forwards ? 1 : count - 1)) % count;
    }
    track.phase = forwards ? 0.0 : 1.0;
    return true;
}

/// Of the segments that start with the same marker as the guide's, it takes the nearest by normalised time.
void follow(const Track& track, const Playhead& guide, Playhead& head) {
    const std::span<const Marker> markers = markers_of(track, head);
    const Marker& wanted = markers_of(track, guide)[guide.segment];
    const auto miss = [&](std::uint32_t segment) {
        return std::abs(markers[segment].time / head.clip.duration() - wanted.time / guide.clip.duration()) +
               (markers[segment].name == wanted.name ? 0.0 : 10.0);
    };
    head.segment = track.loop ? 0 : guide.segment;
    for (std::uint32_t segment = 1; track.loop && segment + 1 < markers.size(); ++segment) {
        head.segment = miss(segment) < miss(head.segment) ? segment : head.segment;
    }
    head.seek(markers[head.segment].time + track.phase * segment_length(track, head), track.loop);
}

} // namespace

const Playhead& Track::leader() const {
    return *std::ranges::max_element(heads, {}, &Playhead::share);
}

bool Track::finished() const {
    const Playhead& head = leader();
    return !loop && !head.at_start && (speed < 0.0F ? head.time <= 0.0 : head.time >= head.clip.duration());
}

void Track::normalise() {
    float sum = 0.0F;
    for (Playhead& head : heads) {
        sum += head.share = head.share > 0.0F && std::isfinite(head.share) ? head.share : 0.0F;
    }
    for (Playhead& head : heads) {
        head.share = sum > 0.0F ? head.share / sum : &head == heads.data() ? 1.0F : 0.0F;
    }
}

void Track::seek(double seconds) {
    for (Playhead& head : heads) {
        head.time = seconds;
    }
    fall_in_step();
}

void Track::fall_in_step() {
    find_markers(*this);
    for (Playhead& head : heads) {
        head.seek(head.time, loop);
    }
    if (markers.empty()) {
        return;
    }
    const auto heft = [](const Playhead& head) { return head.marker_count > 0 ? head.share : -1.0F; };
    Playhead& guide = *std::ranges::max_element(heads, {}, heft);
    const std::span<const Marker> own = markers_of(*this, guide);
    const double time = guide.time < own.front().time ? guide.time + guide.clip.duration() : guide.time;
    guide.segment = 0;
    while (guide.segment + 2 < own.size() && own[guide.segment + 1].time <= time) {
        ++guide.segment;
    }
    const double length = segment_length(*this, guide);
    phase = length > 0.0 ? (time - own[guide.segment].time) / length : 0.0;
    for (Playhead& head : heads) {
        if (&head != &guide && head.marker_count > 0) {
            follow(*this, guide, head);
        }
    }
}

void Track::advance(double seconds, std::vector<PassedEvent>* events) {
    for (Playhead& head : heads) {
        head.travel = {};
        if (head.marker_count == 0) {
            head.advance(seconds * speed * head.rate, loop, head.share > 0.0F ? events : nullptr);
        }
    }
    const bool forwards = speed >= 0.0F;
    double left = markers.empty() ? 0.0 : std::abs(seconds * speed);
    for (int round = 0; left > 0.0 && round < most_rounds; ++round) {
        const double length = mixed_length(*this);
        const double room = forwards ? 1 - phase : phase;
        const bool ends = left >= room * length;
        const double share = (ends ? room : left / length) * (forwards ? 1 : -1);
        advance_in_step(*this, share, events);
        phase += share;
        left = ends ? left - room * length : 0.0;
        if (ends && !enter_next_segment(*this, forwards)) {
            // Rounding must not leave a clip short of its end.
            advance_in_step(*this, forwards ? 1.0 : -1.0, events);
            return;
        }
    }
}

} // namespace kiln::detail
