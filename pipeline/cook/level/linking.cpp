#include "cook/level/linking.hpp"

#include <set>

#include "base/cooked_names.hpp"
#include "base/text.hpp"
#include "files/source_kinds.hpp"

namespace kiln::pipeline {
namespace {

bool link(NamedReference& mention, bool is_image, const FindPath& find, Diagnostics& diagnostics) {
    const auto refuse = [&](std::string_view why) {
        diagnostics.error(Code::Level, fmt::format("'{}' {}", mention.text, why), {.line = mention.line});
        return false;
    };
    if (!(is_image ? is_image_name(mention.text) : is_model_name(mention.text))) {
        return refuse(kind_by_name(mention.text) ? "is a cooked file; name its source"
                      : is_image ? "is not an image that kiln reads; name a PNG, JPEG, TGA, BMP, TIFF, WebP, DDS or PSD"
                                 : "is not a model that kiln reads; name an FBX, OBJ or 3DS file");
    }
    const std::vector<std::string> names = find(mention.text);
    if (names.empty()) {
        return refuse("was not found; a path starts at the level's folder, and must stay inside the source folder");
    }
    mention.file = names.front();
    return names.size() == 1 ||
           refuse(fmt::format("may be {} or {}; write it in the letter case of one", names[0], names[1]));
}

} // namespace

void each_image(SourceLevel& level, const std::function<void(NamedReference&, TextureUse)>& visit) {
    const auto take = [&visit](NamedReference& mention, TextureUse use) {
        if (!mention.text.empty()) {
            visit(mention, use);
        }
    };
    if (level.terrain) {
        take(level.terrain->heightmap, TextureUse::Height);
        take(level.terrain->splat, TextureUse::Data);
        for (SourceLayer& layer : level.terrain->layers) {
            take(layer.texture, TextureUse::Color);
        }
    }
    for (SourceEmitter& emitter : level.emitters) {
        take(emitter.texture, TextureUse::Color);
    }
}

Links link_level(SourceLevel& level, const FindPath& find, Diagnostics& diagnostics) {
    Links links;
    for (SourceObject& object : level.objects) {
        if (!object.model.text.empty() && link(object.model, false, find, diagnostics)) {
            links.needs.push_back({object.model.file, false, object.model.line});
        }
    }
    std::set<std::pair<std::string, TextureUse>> requested;
    each_image(level, [&](NamedReference& image, TextureUse use) {
        if (link(image, true, find, diagnostics) && requested.emplace(image.file, use).second) {
            links.textures.push_back({image.file, use});
        }
    });
    if (NamedReference& cube = level.sky.cube_name; !cube.text.empty()) {
        cube.file = cube.text.substr(0, cube.text.size() - (cube.text.ends_with(cube_suffix) ? cube_suffix.size() : 0));
        links.needs.push_back({cube.file, true, cube.line});
    }
    return links;
}

} // namespace kiln::pipeline
