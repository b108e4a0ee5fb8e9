#pragma once

// How the commands light and draw a model by itself.

#include "import/images/image.hpp"
#include "kiln/renderer.hpp"
#include "library.hpp"
#include "picture_options.hpp"

namespace kiln::tool {

[[nodiscard]] RenderSettings render_settings(const PictureOptions& options);

/// With the options' sky and background. Without those it is an even, white light that leaves colours as they are.
[[nodiscard]] Environment studio_light(const PictureOptions& options, Library& library);

/// From over the left shoulder of one who looks that way.
[[nodiscard]] glm::vec3 key_light(const glm::quat& rotation);

/// Draws all that is in a camera's range, under the key light and with one sharp shadow map.
void draw_portrait(Renderer& renderer, Scene& scene, const Camera& camera, Environment light);

[[nodiscard]] pipeline::Image to_image(const Picture& picture);

/// Of the model's meshes and textures, those that cannot be loaded or do not fit it.
[[nodiscard]] std::vector<Error> faults_of(Library& library, const Handle<Model>& model);
/// Fails with the first of those.
void check_whole(Library& library, const Handle<Model>& model);

/// "1,234".
[[nodiscard]] std::string grouped(std::uint64_t number);
/// "0.42 mm", "1.3 m".
[[nodiscard]] std::string readable_length(float metres);

} // namespace kiln::tool
