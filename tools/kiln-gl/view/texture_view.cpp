#include "kiln-gl/view/texture_view.hpp"

#include <imgui.h>

#include "base/cooked_names.hpp"
#include "format/texture_formats.hpp"
#include "kiln-gl/preview/channel_view.hpp"
#include "kiln-gl/preview/display.hpp"
#include "kiln-gl/preview/picture_commands.hpp"
#include "kiln-gl/preview/picture_output.hpp"
#include "kiln-gl/preview/preview_lighting.hpp"
#include "kiln-gl/preview/texture_picture.hpp"
#include "kiln-gl/preview/watcher.hpp"
#include "kiln-gl/preview/widgets.hpp"

namespace kiln::tool {
namespace {

void draw_checks(Overlay& overlay, glm::vec2 low, glm::vec2 high) {
    const float side = scaled(24.0F);
    const glm::ivec2 squares(glm::ceil((high - low) / side));
    for (int index = 0; squares.y > 0 && index < squares.x * squares.y; ++index) {
        const glm::ivec2 square(index % squares.x, index / squares.x);
        const glm::vec2 corner = low + glm::vec2(square) * side;
        overlay.box({.pixel = corner}, glm::min(glm::vec2(side), high - corner),
                    {.color = {glm::vec3((square.x + square.y) % 2 == 0 ? 0.45F : 0.6F), 1.0F}, .rounding = 0.0F});
    }
}

} // namespace

void TextureView::show_controls(const Texture& texture) {
    std::ranges::for_each(texture_facts(texture), text);
    menu("##channel", texture_channels, channel);
    auto number = static_cast<int>(std::min(mip, texture.mip_count() - 1));
    const Mip shown = texture.mip(number);
    ImGui::SetNextItemWidth(-1.0F);
    ImGui::SliderInt("##mip", &number, 0, static_cast<int>(texture.mip_count()) - 1,
                     fmt::format("Mip %d, {}×{}", shown.width, shown.height).c_str(), ImGuiSliderFlags_AlwaysClamp);
    mip = number;
    if (format::info_of(texture.format()).is_hdr) {
        ImGui::SetNextItemWidth(-1.0F);
        ImGui::SliderFloat("##stops", &stops, -8.0F, 8.0F, "Exposure %+.1f");
    }
}

void TextureView::steer(const Input& input, bool may_start) {
    is_dragging_ = input.was_pressed(Key::MouseLeft) ? may_start : is_dragging_ && input.is_down(Key::MouseLeft);
    offset_ += is_dragging_ ? input.pointer_motion : glm::vec2(0.0F);
    const float before =
        std::exchange(zoom_, std::clamp(zoom_ * std::pow(1.25F, may_start ? input.wheel : 0.0F), 0.1F, 256.0F));
    // What is under the pointer stays there.
    const glm::vec2 pointer = input.pointer - glm::vec2(input.size) / 2.0F;
    offset_ = pointer + (offset_ - pointer) * zoom_ / before;
    if (input.was_pressed(Key::F)) {
        zoom_ = 1.0F;
        offset_ = {};
    }
}

void TextureView::draw(Overlay& overlay, const Handle<Texture>& texture, const Input& input) {
    mip = std::min(mip, texture->mip_count() - 1);
    if (const std::tuple wanted(texture.hash(), mip, channel, stops); std::exchange(made_of_, wanted) != wanted) {
        picture_ = to_texture(texture_picture(*texture, mip, channel, stops));
    }
    steer(input, !overlay.wants_pointer());
    const glm::vec2 window(input.size);
    const glm::vec2 texels(picture_->texture().width(), picture_->texture().height());
    const glm::vec2 fits = 0.94F * glm::vec2(SidePanels::room_between(input.size)) / texels;
    const glm::vec2 size = texels * std::min(fits.x, fits.y) * zoom_;
    const glm::vec2 corner = glm::round((window - size) / 2.0F + offset_);
    overlay.box({}, window, {.color = {0.24F, 0.27F, 0.32F, 1.0F}, .rounding = 0.0F});
    draw_checks(overlay, glm::max(corner, 0.0F), glm::min(corner + glm::round(size), window));
    overlay.image({.pixel = corner}, size, *picture_);
}

Status run_view_texture(const PictureOptions& options) {
    Display display(options, render_settings(options));
    OpenAssets assets(options.cook);
    const std::string name = assets.open_one(options.file, pipeline::texture_suffix);
    Handle<Texture> texture = assets.load<Texture>(name);
    Watcher watcher(assets);
    SidePanels sides;
    TextureView view;
    view.mip = options.mip.value_or(0);
    view.channel = channel_number(texture_channels, options.show);
    view.stops = options.exposure;
    display.run([&](const Input& input) {
        if (!watcher.poll().changed.empty()) {
            texture = assets.cache().load<Texture>(name).value_or(texture);
        }
        sides.begin("Texture", true, input);
        view.show_controls(*texture);
        ImGui::TextDisabled("Drag: pan. Wheel: zoom.\nF: show it whole. Esc: close.");
        ImGui::End();
        view.draw(display.overlay, texture, input);
        display.set_title(
            fmt::format("{}, mip {}, {} - kiln", OpenAssets::title_of(name), view.mip, texture_channels[view.channel]));
        return !input.was_pressed(Key::Escape);
    });
    return Status::Success;
}

} // namespace kiln::tool
