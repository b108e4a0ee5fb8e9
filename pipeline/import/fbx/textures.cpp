#include "import/fbx/textures.hpp"

#include <algorithm>

#include "base/base64.hpp"
#include "base/paths.hpp"
#include "base/portable_math.hpp"
#include "base/text.hpp"
#include "import/dropped_features.hpp"

namespace kiln::pipeline::fbx {
namespace {

bool has_content(const Object& video) {
    const std::span<const Value> values = video.record["Content"].values();
    return std::any_of(values.begin(), values.end(),
                       [](const Value& value) { return value.is_text() && !value.bytes.empty(); });
}

Bytes content_of(const Object& video, bool binary) {
    std::string joined;
    for (const Value& value : video.record["Content"].values()) {
        joined += value.is_text() ? value.bytes : "";
    }
    return binary ? Bytes(as_bytes(joined).begin(), as_bytes(joined).end()) : decode_base64(joined);
}

TextureSampling sampling_of(const Document& document, const Object& texture) {
    const Properties& properties = texture.properties;
    const Record old_scale = texture.record["ModelUVScaling"];
    const Record old_offset = texture.record["ModelUVTranslation"];
    const auto vector = [&](std::string_view name, Record old, double fallback) {
        const glm::dvec3 of_old(old.real(0, fallback), old.real(1, fallback), fallback);
        return properties.has_own(name) || !old ? properties.vector(name, glm::dvec3(fallback)) : of_old;
    };
    TextureSampling sampling;
    // Some exporters write a scale of zero where none was set.
    glm::dvec2 scale = vector("Scaling", old_scale, 1.0);
    scale = scale == glm::dvec2(0.0) ? glm::dvec2(1.0) : scale;
    double degrees = properties.vector("Rotation", glm::dvec3(0.0)).z;
    // Blender writes its Mapping node with the reciprocal scale and the opposite angle, in radians.
    if (document.exporter() == Exporter::Blender) {
        scale = 1.0 / scale;
        degrees *= -180 / portable::pi;
    }
    set_uv_transform(sampling, scale, degrees, vector("Translation", old_offset, 0.0));
    sampling.wrap_u = properties.integer("WrapModeU", 0) == 1 ? Wrap::Clamp : Wrap::Repeat;
    sampling.wrap_v = properties.integer("WrapModeV", 0) == 1 ? Wrap::Clamp : Wrap::Repeat;
    return sampling;
}

} // namespace

TextureReader::TextureReader(const Document& document, SourceScene& scene, Diagnostics& diagnostics)
    : document_(document), scene_(scene), diagnostics_(diagnostics) {
    for (const Object& object : document.objects()) {
        if (object.is("Video") && has_content(object)) {
            for (const std::string& reference : references_of(object)) {
                contents_by_reference_.emplace(reference, &object);
            }
        }
    }
}

std::vector<std::string> TextureReader::references_of(const Object& object) const {
    std::vector<std::string> references;
    for (const std::string_view name : {"RelativeFilename", "RelativeFileName", "FileName", "Filename"}) {
        if (std::string reference = document_.to_text(trim(object.record[name].text()));
            !file_name_of(reference).empty()) {
            references.push_back(std::move(reference));
        }
    }
    return references;
}

const Object* TextureReader::find_image(const Object& object, const std::string& material) {
    // Shader graphs are small; the bound also ends a search that runs in a circle.
    constexpr std::size_t most_visited = 64;
    std::vector<const Object*> waiting = {&object};
    for (std::size_t visited = 0; visited < most_visited && !waiting.empty(); ++visited) {
        const Object* next = waiting.back();
        waiting.pop_back();
        if (next->is("Texture") && (next->child("Video") != nullptr || !references_of(*next).empty())) {
            return next;
        }
        if (next->is("LayeredTexture") && next->children_of("Texture").size() > 1) {
            warn_texture_dropped(diagnostics_, material, "second layer of a layered texture");
        }
        const std::ptrdiff_t first = std::ssize(waiting);
        for (const Link& link : next->children) {
            if (link.object->is("Texture") || link.object->is("LayeredTexture")) {
                waiting.push_back(link.object);
            }
        }
        std::reverse(waiting.begin() + first, waiting.end());
    }
    return nullptr;
}

std::optional<std::size_t> TextureReader::embed(const Object* video, std::span<const std::string> references) {
    video = video != nullptr && has_content(*video) ? video : nullptr;
    for (const std::string& reference : references) {
        const auto found = contents_by_reference_.find(reference);
        video = video == nullptr && found != contents_by_reference_.end() ? found->second : video;
    }
    if (video == nullptr) {
        return std::nullopt;
    }
    const auto [entry, is_new] = embedded_.emplace(video, scene_.images.size());
    if (is_new) {
        const std::string name =
            references.empty() ? document_.name_of(*video) : std::string(file_name_of(references.front()));
        scene_.images.push_back({name, content_of(*video, document_.tree().binary)});
    }
    return entry->second;
}

std::string TextureReader::file_of(const Object& object, const std::string& material) {
    const Object* image = find_image(object, material);
    std::vector<std::string> references = image == nullptr ? std::vector<std::string>() : references_of(*image);
    if (const Object* video = image == nullptr ? nullptr : image->child("Video");
        video != nullptr && references.empty()) {
        references = references_of(*video);
    }
    return references.empty() ? "" : references.front();
}

std::optional<SourceTexture> TextureReader::read(const Object& object, const std::string& material) {
    const Object* image = find_image(object, material);
    if (image == nullptr) {
        return std::nullopt;
    }
    SourceTexture texture{.references = references_of(*image),
                          .sampling = sampling_of(document_, *image),
                          .uv_set = document_.to_text(image->properties.text("UVSet"))};
    // The format's numbers for planar, spherical, cylindrical and box projection.
    if (const std::int64_t mapping = image->properties.integer("CurrentMappingType", 0); mapping >= 1 && mapping <= 4) {
        warn_feature_dropped(diagnostics_, fmt::format("the projection of a texture of material '{}'", material),
                             "it is mapped by the UVs, so bake the projection into them");
    }
    const Object* video = image->child("Video");
    if (video != nullptr) {
        const std::vector<std::string> more = references_of(*video);
        texture.references.insert(texture.references.end(), more.begin(), more.end());
    }
    texture.embedded = embed(video, texture.references);
    return texture.references.empty() && !texture.embedded ? std::nullopt : std::optional(texture);
}

} // namespace kiln::pipeline::fbx
