#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "base/unique_names.hpp"
#include "cook/model/model_job.hpp"
#include "cook/texture/cook_texture.hpp"
#include "source/source_scene.hpp"

namespace kiln::pipeline {

/// An image that a material's texture was found to be.
struct FoundImage {
    /// One of the two is set.
    std::optional<std::string> file;
    std::optional<std::size_t> embedded;
    ImageTraits traits;
};

/// Finds the images that one model's materials name, and sees to their being cooked.
class TextureLinker {
public:
    TextureLinker(const SourceScene& scene, const ModelJob& job, CookedModel& output)
        : scene_(scene), job_(job), output_(output) {
        for (const TextureRequest& texture : job.private_textures) {
            private_paths_.try_emplace({texture.image, texture.use});
        }
    }

    /// Warns, and returns nothing, if the image is missing or cannot be read.
    [[nodiscard]] std::optional<FoundImage> find(const SourceTexture& texture);

    [[nodiscard]] bool same_content(const FoundImage& one, const FoundImage& other) const;

    /// Cooks an embedded image, or asks for a file to be cooked. Returns the texture's path from the model.
    [[nodiscard]] std::string link(const FoundImage& image, TextureUse use);

    /// Cooks a roughness map from the glossiness in one channel of an image, times `factor`. Returns its path.
    [[nodiscard]] std::string link_roughness(const FoundImage& image, std::size_t channel, float factor);

private:
    struct Embedded {
        std::optional<FoundImage> found;
        Image image;
        std::string name;
        std::map<TextureUse, std::string> paths;
    };

    [[nodiscard]] std::optional<FoundImage> find_embedded(std::size_t index);
    [[nodiscard]] std::optional<FoundImage> find_file(const SourceTexture& texture);
    void request(TextureRequest texture);
    /// Makes `name` differ from the names of the model's other own images.
    [[nodiscard]] std::string unique_name(const std::string& name);
    /// Cooks an image into a texture that is named after the model, and returns its path from the model.
    [[nodiscard]] std::string cook_own(Image image, const std::string& name, TextureUse use);

    const SourceScene& scene_;
    const ModelJob& job_;
    CookedModel& output_;
    std::map<std::size_t, Embedded> embedded_;
    UniqueNames embedded_names_;
    /// The job's private textures, with their paths once they are cooked.
    std::map<std::pair<std::string, TextureUse>, std::string> private_paths_;
    std::set<std::pair<std::string, TextureUse>> requested_;
    /// By the image's name, the channel and the factor.
    std::map<std::tuple<std::string, std::size_t, float>, std::string> roughness_paths_;
};

} // namespace kiln::pipeline
