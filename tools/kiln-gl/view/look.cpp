#include "kiln-gl/view/look.hpp"

#include <imgui.h>

#include "kiln-gl/preview/preview_lighting.hpp"
#include "kiln-gl/preview/skies.hpp"
#include "kiln-gl/preview/widgets.hpp"

namespace kiln::tool {

Look::Look(const PictureOptions& options, OpenAssets& assets)
    : channel(assets.cache(), options.show),
      light(preview_lighting(options, assets)),
      assets_(assets),
      given_(options.sky.empty() ? Handle<Texture>() : light.sky.cube),
      studio_(given_ ? studio_sky(assets) : light.sky.cube),
      backdrop_(light.backdrop.value_or(glm::vec4(0.047F, 0.059F, 0.084F, 1.0F))),
      sky_(given_ ? 1 : 0) {}

void Look::refresh() {
    light.sky.cube = assets_.cache().load(light.sky.cube.ref()).value_or(light.sky.cube);
}

void Look::show_controls(const std::vector<std::string>& cubes) {
    menu("##channel", model_channels, channel.number);
    if (!channel.legend().empty()) {
        text(std::string(channel.legend()));
    }
    std::vector<std::string_view> names = {"Studio light"};
    if (given_) {
        names.emplace_back("The sky of --sky");
    }
    const std::size_t first_cube = names.size();
    std::ranges::transform(cubes, std::back_inserter(names), OpenAssets::title_of);
    sky_ = sky_ < names.size() ? sky_ : 0;
    if (menu("##sky", names, sky_)) {
        const Handle<Texture> cube = sky_ < first_cube
                                         ? (sky_ == 0 ? studio_ : given_)
                                         : assets_.cache().load<Texture>(cubes[sky_ - first_cube]).value_or(studio_);
        light_by(cube->face_count() == 6 ? cube : studio_, sky_ == 0, light);
    }
    ImGui::SetNextItemWidth(-1.0F);
    ImGui::SliderFloat("##turn", &light.sky.rotation, -180.0F, 180.0F, "Sky turned by %.0f°");
    float stops = std::log2(light.exposure);
    ImGui::SetNextItemWidth(-1.0F);
    if (ImGui::SliderFloat("##stops", &stops, -6.0F, 6.0F, "Exposure %+.1f", ImGuiSliderFlags_AlwaysClamp)) {
        light.exposure = std::exp2(stops);
    }
    if (bool shows_sky = !light.backdrop; ImGui::Checkbox("Show the sky", &shows_sky)) {
        light.backdrop = shows_sky ? std::nullopt : std::optional(backdrop_);
    }
}

} // namespace kiln::tool
