#pragma once

#include <vector>

#include "kiln/animator.hpp"

namespace kiln::detail {

/// The most times round a loop for which one update reports events and adds root motion.
inline constexpr int most_rounds = 1000;

/// One clip as it plays.
struct Playhead {
    /// Into the animator's sets.
    std::size_t set = 0;
    double time = 0.0;
    /// No time has passed since it was started or wrapped round, so an event at this very time is still to come.
    bool at_start = true;
    /// Its weight in its track. Those of a track add up to 1.
    float share = 1.0F;
    float rate = 1.0F;
    /// Its run of its track's markers, which is empty if it runs by itself; and the one that it has last passed.
    std::uint32_t first_marker = 0;
    std::uint32_t marker_count = 0;
    std::uint32_t segment = 0;
    /// Its root motion during the last update, in the set's units.
    Transform travel;
    Clip clip;

    void seek(double seconds, bool loop);
    /// Moves on by so much of the clip's own time, and adds to `travel`. It appends the events that it passes, with
    /// its share as their weight, unless `events` is null.
    void advance(double seconds, bool loop, std::vector<PassedEvent>* events);
};

} // namespace kiln::detail
