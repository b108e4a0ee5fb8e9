#pragma once

#include <set>

#include <nlohmann/json.hpp>

#include "base/bytes.hpp"
#include "export/exporting.hpp"

namespace kiln::pipeline::gltf_export {

using Json = nlohmann::json;

template <glm::length_t Length, class Number>
[[nodiscard]] Json to_json(const glm::vec<Length, Number>& vector) {
    Json list = Json::array();
    for (glm::length_t index = 0; index < Length; ++index) {
        list.push_back(vector[index]);
    }
    return list;
}

/// Sets an object's `extras` to the properties, if there are any.
void set_extras(Json& object, const Properties& properties);

/// What an accessor holds. It decides the buffer view's target, and whether bounds are stated.
enum class AccessorUse { Positions, Attribute, Indices, Times, Other };

/// A glTF document as it is built, with its one buffer and its images.
class GltfFile {
public:
    /// `stem` starts the names of the files beside a `.gltf`.
    GltfFile(Path path, std::string stem);

    [[nodiscard]] Json& root() { return root_; }
    /// Appends to one of the document's lists, and returns the index.
    std::size_t add(const char* list, Json object);
    /// Returns an object's extension of that name, which it adds and declares if need be.
    Json& extension(Json& object, const std::string& name);

    /// `Number` is float, std::uint8_t, std::uint16_t or std::uint32_t. `width` is the number of them in an element.
    template <class Number>
    std::size_t add_accessor(std::span<const Number> numbers, std::size_t width, AccessorUse use);
    std::size_t add_image(const Bytes& png);

    /// Returns the files, the document last.
    [[nodiscard]] std::vector<ExportedFile> finish() &&;

private:
    std::size_t add_view(ByteSpan bytes, std::optional<int> target);

    Path path_;
    std::string stem_;
    bool is_binary_;
    Json root_;
    std::set<std::string> extensions_;
    std::string buffer_;
    std::vector<ExportedFile> files_;
};

} // namespace kiln::pipeline::gltf_export
