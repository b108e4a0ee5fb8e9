#pragma once

// How the commands light and draw a model by itself.

#include "cli/picture_options.hpp"
#include "kiln-gl/preview/framing.hpp"
#include "kiln-gl/preview/open_assets.hpp"
#include "kiln/renderer.hpp"
#include "kiln/world.hpp"

namespace kiln::tool {

/// For a model, and for a level.
[[nodiscard]] RenderSettings render_settings(const PictureOptions& options);
[[nodiscard]] RenderSettings level_settings(const PictureOptions& options);

/// Returns lighting with the options' sky and background. Without those it is the white light of a studio.
[[nodiscard]] Environment preview_lighting(const PictureOptions& options, OpenAssets& assets);
/// Gives `light` that sky, and the sun that suits it.
void light_by(const Handle<Texture>& cube, bool is_studio, Environment& light);

/// Returns the angles that the options give. Those that they leave out are chosen to show the model well.
[[nodiscard]] ViewAngles view_angles(const PictureOptions& options, Scene& scene, InstanceId id);

/// Draws all that is in a camera's range, lit from over its left shoulder and with one sharp shadow map.
void draw_model(Renderer& renderer, Scene& scene, const Camera& camera, Environment light);

/// Draws a level. The outdoor fog can be left out, as it would hide the level from far off.
Result<void> draw_world(Renderer& renderer, World& world, const Camera& camera, bool with_fog);

/// Loads a level with the options' sky and background. Its emitters have already run for a while, as a player would
/// find them.
[[nodiscard]] Result<World> open_world(OpenAssets& assets, const std::string& name, const PictureOptions& options,
                                       const Environment& lighting);

} // namespace kiln::tool
