#include "cook/model/texture_linker.hpp"

#include <algorithm>

#include "base/paths.hpp"
#include "base/portable_math.hpp"
#include "base/text.hpp"

namespace kiln::pipeline {

std::optional<FoundImage> TextureLinker::find(const SourceTexture& texture) {
    if (std::optional<FoundImage> found = texture.embedded ? find_embedded(*texture.embedded) : std::nullopt) {
        return found;
    }
    return texture.references.empty() ? std::nullopt : find_file(texture);
}

std::optional<FoundImage> TextureLinker::find_embedded(std::size_t index) {
    const auto [entry, is_new] = embedded_.try_emplace(index);
    Embedded& embedded = entry->second;
    if (!is_new) {
        return embedded.found;
    }
    const EmbeddedImage& source = scene_.images[index];
    embedded.name = unique_name(source.name.empty() ? fmt::format("image{}", index) : safe_file_name(source.name));
    try {
        embedded.image = read_image(source.bytes, job_.settings.limits);
        embedded.found = {std::nullopt, index, traits_of(embedded.image, job_.sources.image_settings())};
    } catch (const Failure& failure) {
        const std::string message = fmt::format("embedded image '{}': {}", embedded.name, failure.what());
        if (failure.code() != Code::TextureUnusable) {
            throw Failure(failure.code(), message);
        }
        job_.diagnostics.warn(Code::TextureUnusable, message);
    }
    return embedded.found;
}

std::optional<FoundImage> TextureLinker::find_file(const SourceTexture& texture) {
    const std::string& reference = texture.references.front();
    const FoundFile found =
        job_.sources.find_image(texture.references, texture.place.file.empty() ? job_.name : texture.place.file);
    if (found.name.empty()) {
        job_.diagnostics.warn(
            Code::TextureMissing,
            fmt::format("texture '{}' was not found; put it beside the model, or name its folder with --texture-path",
                        reference),
            texture.place);
        return std::nullopt;
    }
    warn_if_uncertain(found, "texture", reference, Code::TextureAmbiguous, texture.place, job_.diagnostics);
    const ImageFacts facts = job_.sources.image_facts(found.name);
    if (facts.fault.empty()) {
        return FoundImage{found.name, std::nullopt, facts.traits};
    }
    if (facts.damaged) {
        request({.image = found.name, .referred_to = false});
    }
    job_.diagnostics.warn(
        Code::TextureUnusable,
        fmt::format("texture {} is left out: {}", found.name, facts.damaged ? "it cannot be read" : facts.fault),
        texture.place);
    return std::nullopt;
}

bool TextureLinker::same_content(const FoundImage& one, const FoundImage& other) const {
    if (one.file && other.file) {
        return one.file == other.file || job_.sources.same_content(*one.file, *other.file);
    }
    const auto hash_of = [this](const FoundImage& image) {
        return image.file ? hash_bytes(job_.sources.read(*image.file).bytes())
                          : hash_bytes(scene_.images[*image.embedded].bytes);
    };
    return hash_of(one) == hash_of(other);
}

void TextureLinker::request(TextureRequest texture) {
    if (requested_.emplace(texture.image, texture.use).second) {
        output_.textures.push_back(std::move(texture));
    }
}

std::string TextureLinker::unique_name(const std::string& name) {
    // Names must differ where letter case is ignored, too.
    return name + embedded_names_.claim(fold(name)).substr(fold(name).size());
}

std::string TextureLinker::cook_own(Image image, const std::string& name, TextureUse use) {
    const std::string file = fmt::format("{}.{}{}", output_base(job_.name, job_.arrangement), name, suffix_for(use));
    const auto warn = [&](const std::string& message) {
        job_.diagnostics.warn(Code::FeatureDropped, fmt::format("texture '{}': {}", name, message));
    };
    output_.files.push_back(
        {file, cook_texture(std::move(image), use, job_.sources.image_settings(), job_.settings.limits, warn)});
    return Path(file).filename().string();
}

std::string TextureLinker::link_roughness(const FoundImage& image, std::size_t channel, float factor) {
    factor = factor >= 0.0F ? std::min(factor, 1.0F) : 0.0F;
    const std::string& name = image.file ? *image.file : embedded_.at(*image.embedded).name;
    std::string& path = roughness_paths_[{name, channel, factor}];
    if (path.empty()) {
        Image pixels = image.file ? read_image(job_.sources.read(name).bytes(), job_.settings.limits)
                                  : embedded_.at(*image.embedded).image;
        pixels.floats = {};
        for (Texel& texel : pixels.texels) {
            const auto roughness =
                static_cast<std::uint8_t>(255 - portable::nearest_whole(factor * static_cast<float>(texel[channel])));
            texel = {roughness, roughness, roughness, 255};
        }
        path = cook_own(std::move(pixels), unique_name(safe_file_name(file_name_of(name)) + ".roughness"),
                        TextureUse::Data);
    }
    return path;
}

std::string TextureLinker::link(const FoundImage& image, TextureUse use) {
    if (image.embedded) {
        Embedded& embedded = embedded_.at(*image.embedded);
        std::string& path = embedded.paths[use];
        return path.empty() ? path = cook_own(embedded.image, embedded.name, use) : path;
    }
    const auto own = private_paths_.find({*image.file, use});
    if (own == private_paths_.end()) {
        request({*image.file, use});
        return reference_to(output_base(*image.file, job_.arrangement).append(suffix_for(use)),
                            output_base(job_.name, job_.arrangement));
    }
    if (own->second.empty()) {
        own->second = cook_own(read_image(job_.sources.read(*image.file).bytes(), job_.settings.limits),
                               unique_name(safe_file_name(file_name_of(*image.file))), use);
    }
    return own->second;
}

} // namespace kiln::pipeline
