#pragma once

#include <string>

#include <nlohmann/json.hpp>

namespace kiln::test {

using Json = nlohmann::json;

/// A glTF file with one buffer, built by code that shares nothing with kiln's.
struct GltfFile {
    Json json = {{"asset", {{"version", "2.0"}}}, {"buffers", {Json::object()}}};
    std::string buffer;

    /// These return the index of what they add.
    int add_view(const std::string& bytes);
    int add_accessor(const std::string& bytes, int component_type, const std::string& type, int count);
    /// Returns a primitive with the corners (0, 0, 0), (1, 0, 0) and (0, 1, 0), and UVs.
    Json triangle();
    void add_mesh_node(const Json& primitive);

    [[nodiscard]] std::string glb() const;
    /// Reads a `.glb`.
    static GltfFile parse(const std::string& glb);
};

/// A glass triangle with a variant, a spot light and a camera. In the clip `Hop` it jumps up by 2 at 0.51 seconds.
[[nodiscard]] GltfFile busy_gltf();

} // namespace kiln::test
