#pragma once

#include <vector>

#include "kiln/animator.hpp"

namespace kiln::detail {

/// One clip as it plays in a layer.
struct Track {
    /// Into the animator's sets.
    std::size_t set = 0;
    Clip clip;
    double time = 0.0;
    float speed = 1.0F;
    bool loop = false;
    /// No time has passed since it was started or wrapped round, so an event at this very time is still to come.
    bool at_start = true;
    float weight = 1.0F;
    /// Its change a second; below 0 while it fades out.
    float fade_rate = 0.0F;

    [[nodiscard]] bool finished() const {
        return !loop && !at_start && (speed < 0.0F ? time <= 0.0 : time >= clip.duration());
    }
    void seek(float seconds);

    /// Moves it on, and returns how far it travelled. It adds the events that it passes, unless `events` is null.
    Transform advance(float seconds, std::size_t layer, std::vector<PassedEvent>* events);
};

} // namespace kiln::detail
