// Chooses the events by which the clips of a mix are kept in step.

#include <algorithm>

#include "animation/track.hpp"

namespace kiln::detail {
namespace {

/// The names in use. Any more are not needed to keep a stride in step.
class MarkerNames {
public:
    [[nodiscard]] bool has(std::string_view name) const {
        return std::find(names_.begin(), names_.begin() + count_, name) != names_.begin() + count_;
    }
    [[nodiscard]] std::string_view front() const { return names_.front(); }
    [[nodiscard]] bool empty() const { return count_ == 0; }
    [[nodiscard]] bool is_full() const { return count_ == std::ssize(names_); }
    void add(std::string_view name) { names_[count_++] = name; }
    void drop_last() { --count_; }

private:
    std::array<std::string_view, 16> names_;
    std::ptrdiff_t count_ = 0;
};

bool has_event(const Playhead& head, std::string_view name) {
    for (std::size_t index = 0; index < head.clip.events.size() && head.clip.duration() > 0.0F; ++index) {
        if (head.clip.events[index].name == name) {
            return true;
        }
    }
    return false;
}

/// Returns the name of the event that the most clips have, if two do, and the first of those clips.
std::pair<std::string_view, const Playhead*> commonest_event(const Track& track) {
    constexpr std::size_t most_tried = 16;
    std::pair<std::string_view, const Playhead*> best;
    std::ptrdiff_t most = 1;
    for (const Playhead& head : track.heads) {
        for (std::size_t index = 0; index < std::min(head.clip.events.size(), most_tried); ++index) {
            const std::string_view name = head.clip.events[index].name;
            const std::ptrdiff_t count =
                std::ranges::count_if(track.heads, [name](const Playhead& one) { return has_event(one, name); });
            if (count > most && has_event(head, name)) {
                most = count;
                best = {name, &head};
            }
        }
    }
    return best;
}

/// Only the clips that have the first name get markers. With no names, each clip that has a length is one segment.
void list_markers(Track& track, const MarkerNames& names) {
    track.markers.clear();
    for (Playhead& head : track.heads) {
        head.first_marker = static_cast<std::uint32_t>(track.markers.size());
        const double duration = head.clip.duration();
        if (names.empty() ? duration > 0.0 : has_event(head, names.front())) {
            track.markers.insert(track.markers.end(), !track.loop || names.empty() ? 1 : 0, Marker());
            for (std::size_t index = 0; index < head.clip.events.size(); ++index) {
                const ClipEvent event = head.clip.events[index];
                track.markers.insert(track.markers.end(), names.has(event.name) ? 1 : 0, {event.time, event.name});
            }
            const Marker first = track.markers.size() > head.first_marker ? track.markers[head.first_marker] : Marker();
            track.markers.push_back({first.time + duration, first.name});
        }
        head.marker_count = static_cast<std::uint32_t>(track.markers.size()) - head.first_marker;
    }
}

/// Returns whether the markers come in the same order in all clips. A loop may go through them several times.
bool are_in_one_order(const Track& track, const Playhead& guide) {
    const std::span<const Marker> wanted = std::span(track.markers).subspan(guide.first_marker, guide.marker_count);
    return std::ranges::all_of(track.heads, [&](const Playhead& head) {
        const std::span<const Marker> own = std::span(track.markers).subspan(head.first_marker, head.marker_count);
        if (own.empty() || !track.loop) {
            return own.empty() || std::ranges::equal(own, wanted, {}, &Marker::name, &Marker::name);
        }
        const auto start =
            static_cast<std::size_t>(std::ranges::find(own, wanted[0].name, &Marker::name) - own.begin());
        bool same = own.size() > 1 && start < own.size();
        for (std::size_t step = 0; same && step < own.size() + wanted.size(); ++step) {
            same = own[(start + step) % (own.size() - 1)].name == wanted[step % (wanted.size() - 1)].name;
        }
        return same;
    });
}

} // namespace

void find_markers(Track& track) {
    if (track.heads.size() < 2 || track.sync == Sync::Off) {
        track.markers.clear();
        std::ranges::for_each(track.heads, [](Playhead& head) { head.first_marker = head.marker_count = 0; });
        return;
    }
    MarkerNames names;
    const auto [first, guide] = commonest_event(track);
    const bool by_events = track.sync == Sync::Events && guide != nullptr;
    // A run lifts one foot before it sets down the other, and a walk after. The earlier names win such a conflict.
    for (std::size_t index = 0; by_events && index <= guide->clip.events.size() && !names.is_full(); ++index) {
        if (const std::string_view name = index == 0 ? first : guide->clip.events[index - 1].name; !names.has(name)) {
            names.add(name);
            list_markers(track, names);
            if (!are_in_one_order(track, *guide)) {
                names.drop_last();
            }
        }
    }
    list_markers(track, names);
    if (std::ranges::count(track.heads, 0U, &Playhead::marker_count) == std::ssize(track.heads)) {
        track.markers.clear();
    }
}

} // namespace kiln::detail
