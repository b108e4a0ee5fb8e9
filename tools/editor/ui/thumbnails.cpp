#include "editor/ui/thumbnails.hpp"

#include <chrono>

#include "kiln-gl/preview/preview_lighting.hpp"
#include "kiln-gl/preview/thumbnail.hpp"

namespace kiln::tool {

const DynamicTexture* Thumbnails::find(const std::string& name) {
    const Entry& entry = entries_[name];
    if (!entry.is_current) {
        wanted_.push_back(name);
    }
    return entry.picture ? &*entry.picture : nullptr;
}

void Thumbnails::draw_wanted(Renderer& renderer, std::uint32_t side) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(100);
    for (const std::string& name : std::exchange(wanted_, {})) {
        if (std::chrono::steady_clock::now() < deadline) {
            draw(name, renderer, side);
        }
    }
}

void Thumbnails::draw(const std::string& name, Renderer& renderer, std::uint32_t side) {
    Entry& entry = entries_[name];
    entry.is_current = true;
    const Result<Handle<Model>> model = assets_.cache().load<Model>(name);
    if (!model) {
        return;
    }
    if (!light_) {
        light_ = preview_lighting({}, assets_);
    }
    const std::array models = {std::pair(&assets_.cache(), *model)};
    const pipeline::Image image = model_thumbnails(renderer, models, side, *light_).front();
    entry.picture = pipeline::require(DynamicTexture::create(side, side));
    pipeline::require(entry.picture->set_texels({image.texels.front().data(), 4 * image.texels.size()}));
}

void Thumbnails::refresh() {
    for (auto& [name, entry] : entries_) {
        entry.is_current = false;
    }
}

} // namespace kiln::tool
