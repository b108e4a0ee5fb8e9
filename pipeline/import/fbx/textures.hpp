#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>

#include "import/fbx/document.hpp"
#include "source/source_scene.hpp"

namespace kiln::pipeline::fbx {

/// Reads textures, and adds each embedded image that one uses to the scene, once.
class TextureReader {
public:
    TextureReader(const Document& document, SourceScene& scene, Diagnostics& diagnostics);

    /// `object` may also be a layered texture or a shader's node, in which the first image is looked for.
    [[nodiscard]] std::optional<SourceTexture> read(const Object& object, const std::string& material);
    /// Returns the name of the file that `read` would find, or nothing.
    [[nodiscard]] std::string file_of(const Object& object, const std::string& material);

private:
    [[nodiscard]] std::vector<std::string> references_of(const Object& object) const;
    [[nodiscard]] const Object* find_image(const Object& object, const std::string& material);
    [[nodiscard]] std::optional<std::size_t> embed(const Object* video, std::span<const std::string> references);

    const Document& document_;
    SourceScene& scene_;
    Diagnostics& diagnostics_;
    /// An image that several videos name has its content in only one of them.
    std::map<std::string, const Object*> contents_by_reference_;
    std::map<const Object*, std::size_t> embedded_;
};

} // namespace kiln::pipeline::fbx
