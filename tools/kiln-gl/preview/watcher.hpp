#pragma once

#include <chrono>
#include <future>

#include "kiln-gl/preview/open_assets.hpp"

namespace kiln::tool {

/// Looks for changed files a few times a second, and cooks changed sources, on a thread beside the window's.
class Watcher {
public:
    struct Listing {
        std::vector<std::string> models;
        std::vector<std::string> sets;
        std::vector<std::string> cubes;
        /// What the last cooking said, as lines.
        std::vector<std::string> diagnostics;
    };

    explicit Watcher(OpenAssets& assets) : assets_(assets), listing_(list()) {}

    [[nodiscard]] const Listing& listing() const { return listing_; }

    /// Call it each frame. It reloads the cache when a look has ended, and returns what came of that.
    [[nodiscard]] Reloaded poll();
    /// The next look cooks all sources again.
    void force() { forced_ = true; }

private:
    using Clock = std::chrono::steady_clock;

    [[nodiscard]] Listing list() const;

    OpenAssets& assets_;
    Listing listing_;
    bool forced_ = false;
    Clock::time_point started_;
    Clock::time_point next_;
    std::future<Listing> look_;
};

} // namespace kiln::tool
