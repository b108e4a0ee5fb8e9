#pragma once

#include <map>

#include "kiln-gl/preview/open_assets.hpp"
#include "kiln/renderer.hpp"

namespace kiln::tool {

/// Small pictures of models, which are drawn when they are first asked for.
class Thumbnails {
public:
    explicit Thumbnails(OpenAssets& assets) : assets_(assets) {}

    /// Returns the picture of a cooked model, or null if there is none yet or the model cannot be loaded.
    [[nodiscard]] const DynamicTexture* find(const std::string& name);
    /// Draws those that have been asked for since the last call, as many as fit in a short time. It replaces the
    /// renderer's picture, so call it before the frame's own drawing.
    void draw_wanted(Renderer& renderer, std::uint32_t side);
    /// Has each drawn again when it is next asked for.
    void refresh();

private:
    struct Entry {
        std::optional<DynamicTexture> picture;
        bool is_current = false;
    };

    void draw(const std::string& name, Renderer& renderer, std::uint32_t side);

    OpenAssets& assets_;
    std::map<std::string, Entry> entries_;
    std::vector<std::string> wanted_;
    std::optional<Environment> light_;
};

} // namespace kiln::tool
