#pragma once

#include <array>
#include <cstdint>
#include <memory>

namespace kiln {

/// A rectangle of texels or of terrain samples. For a mesh, `x` and `width` are a range of bytes in `Mesh::data()`.
struct Region {
    /// The first column and row.
    std::uint32_t x = 0;
    std::uint32_t y = 0;
    /// The number of columns and rows.
    std::uint32_t width = 0;
    std::uint32_t height = 1;
};

/// Records the last 64 changes to a dynamic mesh or texture, so that each renderer can upload only what has changed.
class ChangeLog {
public:
    /// Returns the number of changes so far.
    [[nodiscard]] std::uint64_t revision() const { return revision_; }

    /// Calls `visit` with each region that has changed since `revision`, and returns true. If there were more changes
    /// than the log keeps, it calls nothing and returns false; treat the whole resource as changed then.
    template <class Visit>
    bool since(std::uint64_t revision, Visit visit) const {
        if (revision_ - revision > regions_.size()) {
            return false;
        }
        for (; revision < revision_; ++revision) {
            visit(regions_[revision % regions_.size()]);
        }
        return true;
    }

    /// Records a change.
    void add(const Region& region) { regions_[revision_++ % regions_.size()] = region; }

    /// Returns a pointer that expires when the mesh or texture is destroyed, so that a renderer can free its copy.
    [[nodiscard]] std::weak_ptr<const void> life() const { return life_; }

private:
    std::shared_ptr<const void> life_ = std::make_shared<bool>();
    std::array<Region, 64> regions_;
    std::uint64_t revision_ = 0;
};

} // namespace kiln
