#pragma once

#include <memory>
#include <span>
#include <string>

#include "kiln/change_log.hpp"
#include "kiln/texture.hpp"

namespace kiln {

/// An RGBA8 texture with one mip, which a game creates and edits at run time. It is not in any cache: copies share the
/// data, which is freed with the last of them. Do not edit it while it is being drawn.
class DynamicTexture {
public:
    /// Creates a texture of transparent black. Set `srgb` for colours, and clear it for data. Fails if a side is 0 or
    /// more than 16,384.
    [[nodiscard]] static Result<DynamicTexture> create(std::uint32_t width, std::uint32_t height, bool srgb = true);

    /// Replaces all texels. `rgba` has four bytes per texel, in rows from the top. Fails if its size is wrong.
    Result<void> set_texels(std::span<const std::uint8_t> rgba);
    /// Replaces the texels in a region. Fails, and changes nothing, unless the region is inside the texture and `rgba`
    /// has four bytes for each of its texels.
    Result<void> set_texels(const Region& region, std::span<const std::uint8_t> rgba);

    /// Returns a view of the texture with all edits so far.
    [[nodiscard]] const Texture& texture() const;
    /// Returns the log of recent edits, which lets a renderer upload only those.
    [[nodiscard]] const ChangeLog& changes() const;
    /// Returns a key that is unique to this texture. It serves the purpose that a cooked texture's hash does.
    [[nodiscard]] Hash id() const;

    /// Writes the texture as an ordinary `.ktex`.
    Result<void> save(const std::string& path) const;

private:
    struct State;
    explicit DynamicTexture(std::shared_ptr<State> state) : state_(std::move(state)) {}

    std::shared_ptr<State> state_;
};

} // namespace kiln
