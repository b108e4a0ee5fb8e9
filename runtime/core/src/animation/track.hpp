#pragma once

#include "animation/playhead.hpp"

namespace kiln::detail {

/// A time at which the clips of a mix coincide. Markers cut a clip into *segments*. After the last marker of a loop
/// comes the first again, one duration later.
struct Marker {
    double time = 0.0;
    /// Of its event, or empty.
    std::string_view name;
};

/// What one call of `play` or `play_mix` started in a layer: clips that fade in and out together.
struct Track {
    std::vector<Playhead> heads;
    float speed = 1.0F;
    bool loop = false;
    Sync sync = Sync::Events;
    float weight = 1.0F;
    /// Its change a second; below 0 while it fades out.
    float fade_rate = 0.0F;
    std::vector<Marker> markers;
    /// How far the clips that are kept in step are through their segments, from 0 to 1.
    double phase = 0.0;

    /// Returns the clip with the most weight.
    [[nodiscard]] const Playhead& leader() const;
    [[nodiscard]] bool finished() const;
    /// Scales the shares so that they add up to 1. If none is above 0, the first clip gets all.
    void normalise();
    /// Puts each clip at that time, and then in step.
    void seek(double seconds);
    /// Finds the markers, and moves the clips that have any to where the heaviest of them is.
    void fall_in_step();
    /// Moves it on, and sets each playhead's `travel`. It appends the events that it passes, unless `events` is null.
    void advance(double seconds, std::vector<PassedEvent>* events);
};

/// Fills a track's markers, and each playhead's run of them.
void find_markers(Track& track);

} // namespace kiln::detail
