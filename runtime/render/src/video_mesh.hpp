#pragma once

#include <vector>

#include "gl.hpp"
#include "kiln/draw_list.hpp"
#include "kiln/renderer.hpp"

namespace kiln::render {

/// All of a mesh's `data()`, in video memory.
class VideoMesh {
public:
    /// Sends all of it the first time, and after that what has changed. `regions` is room to work in.
    void update(const Drawn<Mesh>& mesh, std::vector<Region>& regions, FrameStats& stats);

    /// 0 until it is sent, and while the driver has no room for it.
    [[nodiscard]] GLuint buffer() const { return buffer_; }

private:
    Buffer buffer_;
    std::uint64_t revision_ = 0;
};

} // namespace kiln::render
