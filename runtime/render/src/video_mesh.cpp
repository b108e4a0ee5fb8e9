#include "video_mesh.hpp"

#include <algorithm>

namespace kiln::render {

void VideoMesh::update(const Drawn<Mesh>& mesh, std::vector<Region>& regions, FrameStats& stats) {
    const std::span<const std::byte> data = mesh.resource->data();
    const std::uint64_t sent = std::exchange(revision_, mesh.changes != nullptr ? mesh.changes->revision() : 0);
    if (buffer_ == 0) {
        buffer_ = make_buffer("mesh", data.size(), data.data(), mesh.changes != nullptr ? GL_DYNAMIC_STORAGE_BIT : 0);
        stats.mesh_uploads += buffer_ != 0 ? 1 : 0;
        stats.bytes_uploaded += buffer_ != 0 ? data.size() : 0;
        return;
    }
    if (sent == revision_) {
        return;
    }
    regions.clear();
    if (!mesh.changes->since(sent, [&regions](const Region& region) { regions.push_back(region); })) {
        regions.push_back({.width = static_cast<std::uint32_t>(data.size())});
    }
    std::sort(regions.begin(), regions.end(), [](const Region& left, const Region& right) { return left.x < right.x; });
    std::uint32_t done = 0;
    for (const Region& region : regions) {
        const std::uint32_t start = std::max(done, region.x);
        done = std::max(done, region.x + region.width);
        if (done > start) {
            glNamedBufferSubData(buffer_, start, done - start, &data[start]);
            stats.bytes_uploaded += done - start;
        }
    }
    stats.mesh_uploads += done > 0 ? 1 : 0;
}

} // namespace kiln::render
