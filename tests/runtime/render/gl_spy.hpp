#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace kiln::test {

/// What was asked of OpenGL, as seen at its entry points.
struct GlCalls {
    struct Draw {
        std::size_t indices = 0;
        std::size_t instances = 0;

        friend auto operator<=>(const Draw&, const Draw&) = default;
    };

    struct Upload {
        /// Null for bytes that were written into mapped memory.
        const void* from = nullptr;
        std::size_t bytes = 0;
    };

    /// Of meshes; and of anything, the sky and overlays too.
    std::vector<Draw> mesh_draws;
    std::size_t draws = 0;
    /// Into any buffer but that of the frame's matrices and settings.
    std::vector<Upload> geometry;
    std::vector<Upload> texels;
    std::size_t fence_waits = 0;
    /// From the debug output.
    std::vector<std::string> messages;
    /// A test sets this: a larger buffer, in bytes, or texture, in texels, gets no storage.
    std::size_t largest_allocation = SIZE_MAX;
    /// A test sets this: the driver claims to have no storage buffers in vertex shaders.
    bool lacks_vertex_storage = false;
};

[[nodiscard]] std::vector<std::size_t> sizes_of(const std::vector<GlCalls::Upload>& uploads);
[[nodiscard]] std::size_t sum_of(const std::vector<GlCalls::Upload>& uploads);

/// Puts itself between the program and the driver of the current context, for good. Calls are added to what it returns.
GlCalls& spy_on_gl();

} // namespace kiln::test
