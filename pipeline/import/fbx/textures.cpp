#include "import/fbx/textures.hpp"

#include <algorithm>

#include "base/paths.hpp"
#include "base/text.hpp"
#include "import/dropped_features.hpp"

namespace kiln::pipeline::fbx {
namespace {

bool has_content(const Object& video) {
    const std::span<const Value> values = video.record["Content"].values();
    return std::any_of(values.begin(), values.end(),
                       [](const Value& value) { return value.is_text() && !value.bytes.empty(); });
}

/// A long image is several texts, each with its own padding.
void append_base64(std::string_view text, Bytes& bytes) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::array<int, 256> values{};
    values.fill(-1);
    for (std::size_t digit = 0; digit < digits.size(); ++digit) {
        values[static_cast<unsigned char>(digits[digit])] = static_cast<int>(digit);
    }
    unsigned pending = 0;
    unsigned pending_bits = 0;
    for (const char letter : text) {
        if (const int value = values[static_cast<unsigned char>(letter)]; value >= 0) {
            pending = pending << 6U | static_cast<unsigned>(value);
            pending_bits += 6;
        } else if (letter == '=') {
            pending_bits = 0;
        }
        if (pending_bits >= 8) {
            pending_bits -= 8;
            bytes.push_back(static_cast<std::byte>(pending >> pending_bits));
        }
    }
}

Bytes content_of(const Object& video, bool binary) {
    std::string joined;
    for (const Value& value : video.record["Content"].values()) {
        joined += value.is_text() ? value.bytes : "";
    }
    Bytes bytes;
    if (binary) {
        bytes.assign(as_bytes(joined).begin(), as_bytes(joined).end());
    } else {
        append_base64(joined, bytes);
    }
    return bytes;
}

TextureSampling sampling_of(const Document& document, const Object& texture,
                            std::span<const std::string> uv_set_names) {
    const Properties& properties = texture.properties;
    const Record old_scale = texture.record["ModelUVScaling"];
    const Record old_offset = texture.record["ModelUVTranslation"];
    const auto vector = [&](std::string_view name, Record old, double fallback) {
        const glm::dvec3 of_old(old.real(0, fallback), old.real(1, fallback), fallback);
        return properties.has_own(name) || !old ? properties.vector(name, glm::dvec3(fallback)) : of_old;
    };
    TextureSampling sampling;
    // Some exporters write a scale of zero where none was set.
    const glm::dvec2 scale = vector("Scaling", old_scale, 1.0);
    set_uv_transform(sampling, scale == glm::dvec2(0.0) ? glm::dvec2(1.0) : scale,
                     properties.vector("Rotation", glm::dvec3(0.0)).z, vector("Translation", old_offset, 0.0));
    sampling.wrap_u = properties.integer("WrapModeU", 0) == 1 ? Wrap::Clamp : Wrap::Repeat;
    sampling.wrap_v = properties.integer("WrapModeV", 0) == 1 ? Wrap::Clamp : Wrap::Repeat;
    const std::string set = document.to_text(properties.text("UVSet"));
    sampling.uv_set = uv_set_names.size() > 1 && set == uv_set_names[1] && set != uv_set_names[0] ? 1 : 0;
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

std::optional<SourceTexture> TextureReader::read(const Object& object, const std::string& material,
                                                 std::span<const std::string> uv_set_names) {
    const Object* image = find_image(object, material);
    if (image == nullptr) {
        return std::nullopt;
    }
    SourceTexture texture{.references = references_of(*image),
                          .sampling = sampling_of(document_, *image, uv_set_names)};
    const Object* video = image->child("Video");
    if (video != nullptr) {
        const std::vector<std::string> more = references_of(*video);
        texture.references.insert(texture.references.end(), more.begin(), more.end());
    }
    texture.embedded = embed(video, texture.references);
    return texture.references.empty() && !texture.embedded ? std::nullopt : std::optional(texture);
}

} // namespace kiln::pipeline::fbx
