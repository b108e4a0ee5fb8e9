#include "cook/model/texture_linker.hpp"

#include <algorithm>

#include "base/files.hpp"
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
    embedded.name = source.name.empty() ? fmt::format("image{}", index) : safe_file_name(source.name);
    // Names must differ where letter case is ignored, too.
    embedded.name += embedded_names_.claim(fold(embedded.name)).substr(fold(embedded.name).size());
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
    const std::vector<std::string> files =
        job_.sources.find_image(texture.references, texture.place.file.empty() ? job_.name : texture.place.file);
    if (files.empty()) {
        job_.diagnostics.warn(
            Code::TextureMissing,
            fmt::format("texture '{}' was not found; put it beside the model, or name its folder with --texture-path",
                        reference),
            texture.place);
        return std::nullopt;
    }
    const auto rival = std::find_if(files.begin() + 1, files.end(), [&](const std::string& file) {
        return !job_.sources.same_content(files.front(), file);
    });
    if (rival != files.end()) {
        job_.diagnostics.warn(
            Code::TextureAmbiguous,
            fmt::format(
                "texture '{}' may be {} or {}, which differ; the first is used. Rename one, or correct the path",
                reference, files.front(), *rival),
            texture.place);
    }
    const ImageFacts facts = job_.sources.image_facts(files.front());
    if (facts.fault.empty()) {
        return FoundImage{files.front(), std::nullopt, facts.traits};
    }
    if (facts.damaged) {
        request({.image = files.front(), .referred_to = false});
    }
    job_.diagnostics.warn(
        Code::TextureUnusable,
        fmt::format("texture {} is left out: {}", files.front(), facts.damaged ? "it cannot be read" : facts.fault),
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

std::string TextureLinker::link(const FoundImage& image, TextureUse use) {
    const std::string model = output_base(job_.name, job_.arrangement);
    if (image.file) {
        request({*image.file, use});
        return reference_to(output_base(*image.file, job_.arrangement).append(texture_suffix(use)), model);
    }
    Embedded& embedded = embedded_.at(*image.embedded);
    std::string& path = embedded.paths[use];
    if (path.empty()) {
        const std::string name = fmt::format("{}.{}{}", model, embedded.name, texture_suffix(use));
        output_.files.push_back(
            {name, cook_texture(embedded.image, use, job_.sources.image_settings(), job_.settings.limits)});
        path = std::filesystem::path(name).filename().string();
    }
    return path;
}

} // namespace kiln::pipeline
