#pragma once

#include <array>
#include <cstdint>
#include <memory>

namespace kiln {

/// Bytes of a mesh's `data()`, as `x` and `width`; or texels of a texture, or samples of a terrain.
struct Region {
    std::uint32_t x = 0;
    std::uint32_t y = 0;
    std::uint32_t width = 0;
    std::uint32_t height = 1;
};

/// The latest changes to a dynamic mesh or texture, so that any number of renderers can each send only those.
class ChangeLog {
public:
    /// It counts the changes.
    [[nodiscard]] std::uint64_t revision() const { return revision_; }

    /// Calls `visit` with each region that was changed after that revision. If they are too many to remember, it
    /// returns false instead, and all is to be taken as changed.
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

    void add(const Region& region) { regions_[revision_++ % regions_.size()] = region; }

    /// It expires when the mesh or texture is destroyed, so that a renderer can drop its copy.
    [[nodiscard]] std::weak_ptr<const void> life() const { return life_; }

private:
    std::shared_ptr<const void> life_ = std::make_shared<bool>();
    std::array<Region, 64> regions_;
    std::uint64_t revision_ = 0;
};

} // namespace kiln
