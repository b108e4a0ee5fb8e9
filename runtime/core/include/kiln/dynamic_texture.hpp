#pragma once

#include <memory>
#include <span>
#include <string>

#include "kiln/change_log.hpp"
#include "kiln/texture.hpp"

namespace kiln {

/// An RGBA8 texture of one mip that a game makes and changes. It is outside any cache: copies share it, and it goes
/// with the last of them. Do not change it while it is being drawn.
class DynamicTexture {
public:
    /// Transparent black. `srgb` is for colours, and off for data. Fails if a side is 0 or past 16,384.
    [[nodiscard]] static Result<DynamicTexture> create(std::uint32_t width, std::uint32_t height, bool srgb = true);

    /// Four bytes a texel, in rows from the top, for all of it.
    Result<void> set_texels(std::span<const std::uint8_t> rgba);
    /// Fails, changing nothing, unless the region is inside and `rgba` is its size.
    Result<void> set_texels(const Region& region, std::span<const std::uint8_t> rgba);

    [[nodiscard]] const Texture& texture() const;
    [[nodiscard]] const ChangeLog& changes() const;
    /// Its own, as a cooked texture has its hash.
    [[nodiscard]] Hash id() const;

    /// As an ordinary `.ktex`.
    Result<void> save(const std::string& path) const;

private:
    struct State;
    explicit DynamicTexture(std::shared_ptr<State> state) : state_(std::move(state)) {}

    std::shared_ptr<State> state_;
};

} // namespace kiln
