#pragma once

#include <array>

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
    /// For vertices that the CPU reads again before they are streamed.
    std::vector<std::byte> staging;
    /// Set when the driver has no room for something that a pass needs.
    bool starved = false;

    bool can_deform = has_vertex_storage();

    /// Whether meshes are morphed and skinned on the CPU.
    [[nodiscard]] bool deforms_on_cpu() const { return settings.skinning == Skinning::Cpu || !can_deform; }

    /// Whether any part has run out of memory since this was last called.
    [[nodiscard]] bool take_failure() {
        const std::array failures = {std::exchange(starved, false), memory.take_failure(), stream.take_failure(),
                                     frame.take_failure()};
        return failures != decltype(failures){};
    }
};

} // namespace kiln::render
