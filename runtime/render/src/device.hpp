#pragma once

#include "programs.hpp"
#include "ring.hpp"
#include "samplers.hpp"
#include "video_memory.hpp"

namespace kiln::render {

/// What all passes share.
struct Device {
    RenderSettings settings;
    FrameStats stats;
    Programs programs;
    Samplers samplers;
    VideoMemory memory;
    /// For the geometry that is not resident.
    Ring stream{"streamed geometry", 8 << 20};
    /// For matrices, bones and the like, which last for a frame.
    Ring frame{"frame data", 1 << 20};
};

} // namespace kiln::render
