#include "base/cooked_names.hpp"
#include "cli/console.hpp"
#include "kiln-gl/preview/fly_camera.hpp"
#include "kiln-gl/preview/picture_commands.hpp"
#include "kiln-gl/preview/picture_output.hpp"
#include "kiln-gl/preview/preview_lighting.hpp"
#include "kiln/offscreen.hpp"

namespace kiln::tool {

Status run_render_level(const PictureOptions& options) {
    const Offscreen context = require(Offscreen::create());
    Renderer renderer = require(Renderer::create(level_settings(options)));
    OpenAssets assets(options.cook);
    const std::string name = assets.open_one(options.file, pipeline::level_suffix);
    World world = assets.require(open_world(assets, name, options, preview_lighting(options, assets)));
    const glm::uvec2 size = options.size.value_or(glm::uvec2(1024, 768));
    const FlyCamera fly_camera(world, options, size);
    assets.require(draw_world(renderer, world, fly_camera.camera(size), !fly_camera.began_far_off()));
    if (!renderer.errors().empty()) {
        pipeline::fail_with(assets.in_users_terms(renderer.errors().front()));
    }
    write_picture(options, assets, to_image(renderer.read_picture()), renderer.stats());
    return Status::Success;
}

} // namespace kiln::tool
