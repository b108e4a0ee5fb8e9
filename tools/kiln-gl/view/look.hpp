#pragma once

#include "kiln-gl/preview/channel_view.hpp"
#include "kiln-gl/preview/open_assets.hpp"

namespace kiln::tool {

/// What the viewer shows of a model's surfaces, and in which light.
class Look {
public:
    Look(const PictureOptions& options, OpenAssets& assets);

    /// Adds its controls to the current panel. `cubes` are the names of the skies to choose from.
    void show_controls(const std::vector<std::string>& cubes);
    /// After the cache has reloaded something.
    void refresh();

    ChannelView channel;
    Environment light;

private:
    OpenAssets& assets_;
    /// The options' own sky, if they have one.
    Handle<Texture> given_;
    Handle<Texture> studio_;
    glm::vec4 backdrop_;
    /// Among the studio, the given one, and the cubes.
    std::size_t sky_ = 0;
};

} // namespace kiln::tool
