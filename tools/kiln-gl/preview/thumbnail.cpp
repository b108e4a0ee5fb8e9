#include "kiln-gl/preview/thumbnail.hpp"

#include "kiln-gl/preview/picture_output.hpp"
#include "kiln-gl/preview/preview_lighting.hpp"

namespace kiln::tool {

std::vector<pipeline::Image> model_thumbnails(Renderer& renderer,
                                              std::span<const std::pair<ResourceCache*, Handle<Model>>> models,
                                              std::uint32_t side, const Environment& light) {
    std::vector<Scene> scenes;
    std::optional<Framing> framing;
    for (const auto& [cache, model] : models) {
        Scene& scene = scenes.emplace_back(*cache, SceneSettings{.pixel_error = 0.0F});
        const InstanceId id = scene.add(model);
        (framing ? *framing : framing.emplace(default_view_angles(scene, id), glm::uvec2(side))).add(scene, id);
    }
    const RenderSettings before = renderer.settings();
    std::vector<pipeline::Image> pictures;
    pictures.reserve(scenes.size());
    for (Scene& scene : scenes) {
        draw_model(renderer, scene, framing->camera(), light);
        pictures.push_back(to_image(renderer.read_picture()));
    }
    renderer.settings() = before;
    return pictures;
}

} // namespace kiln::tool
