#pragma once

#include "cli/picture_options.hpp"
#include "kiln/renderer.hpp"

namespace kiln::tool {

/// The place of a name in its list. The empty name is the first.
[[nodiscard]] std::size_t channel_number(std::span<const std::string_view> names, std::string_view name);
/// What the renderer shows for one of `model_channels`.
[[nodiscard]] Channel renderer_channel(std::size_t number);

/// Draws a model by itself, as one of `model_channels`.
class ChannelView {
public:
    ChannelView(ResourceCache& cache, std::string_view name)
        : number(channel_number(model_channels, name)), heat_(cache) {}

    [[nodiscard]] bool shows_lod_error() const { return number + 1 == model_channels.size(); }
    /// What its colours mean, or nothing where that is plain.
    [[nodiscard]] std::string_view legend() const;

    /// `lod` is the instance's fixed LOD, or else the one that it had last.
    void draw(Renderer& renderer, Scene& scene, InstanceId id, std::optional<std::size_t> lod, const Camera& camera,
              const Environment& light);

    std::size_t number;

private:
    /// The full model, coloured by each vertex's distance from the LOD's surface.
    void make_heat_map(Scene& scene, InstanceId id, std::size_t lod);

    Scene heat_;
    InstanceId heat_id_;
    /// Of the LOD's posed vertices, when the heat map was made.
    Hash heat_key_;
};

} // namespace kiln::tool
