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
        embedded.found = {std::nullopt, index, hash_bytes(source.bytes),
                          traits_of(embedded.image, job_.settings.texture)};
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
    const SourceFile holder =
        texture.place.file.empty() ? job_.file : job_.search.tree().file_at(texture.place.file).value_or(job_.file);
    const std::vector<SourceFile> files = job_.search.find_image(texture.references, holder);
    if (files.empty()) {
        job_.diagnostics.warn(
            Code::TextureMissing,
            fmt::format("texture '{}' was not found; put it beside the model, or name its folder with --texture-path",
                        reference),
            texture.place);
        return std::nullopt;
    }
    const ImageFacts& facts = job_.images.facts(files.front());
    const auto rival = std::find_if(files.begin(), files.end(),
                                    [&](const SourceFile& file) { return job_.images.facts(file).hash != facts.hash; });
    if (rival != files.end()) {
        job_.diagnostics.warn(
            Code::TextureAmbiguous,
            fmt::format(
                "texture '{}' may be {} or {}, which differ; the first is used. Rename one, or correct the path",
                reference, files.front().path.string(), rival->path.string()),
            texture.place);
    }
    if (!facts.failure) {
        return FoundImage{files.front(), std::nullopt, facts.hash, facts.traits};
    }
    const bool damaged = facts.failure->code() != Code::TextureUnusable;
    if (damaged) {
        output_.textures.push_back({.image = files.front(), .referred_to = false});
    }
    job_.diagnostics.warn(Code::TextureUnusable,
                          fmt::format("texture {} is left out: {}", files.front().path.string(),
                                      damaged ? "it cannot be read" : facts.failure->what()),
                          texture.place);
    return std::nullopt;
}

std::string TextureLinker::link(const FoundImage& image, TextureUse use) {
    const std::string model = output_base(job_.file, job_.placement);
    if (image.file) {
        output_.textures.push_back({*image.file, use});
        const std::filesystem::path texture =
            "/" + output_base(*image.file, job_.placement).append(texture_suffix(use));
        return texture.lexically_relative(std::filesystem::path("/" + model).parent_path()).generic_string();
    }
    Embedded& embedded = embedded_.at(*image.embedded);
    std::string& path = embedded.paths[use];
    if (path.empty()) {
        const std::string name = fmt::format("{}.{}{}", model, embedded.name, texture_suffix(use));
        output_.files.push_back({name, cook_texture(embedded.image, use, job_.settings.texture, job_.settings.limits)});
        path = std::filesystem::path(name).filename().string();
    }
    return path;
}

} // namespace kiln::pipeline
