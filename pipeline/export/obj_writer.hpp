#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kiln/model.hpp"

namespace kiln::pipeline {

/// A part's vertices in model space.
struct PosedPart {
    std::vector<glm::vec3> positions;
    std::vector<glm::vec3> normals;
    /// Whether its fronts have become the clockwise faces.
    bool mirrored = false;
};

/// Builds the text of an OBJ and of its MTL.
class ObjWriter {
public:
    ObjWriter(const Model& model, std::string_view library_name);

    void add_part(const Part& part, const Mesh& mesh, const PosedPart& posed);
    /// `images` has a file name for each of the model's materials; it is empty for one with no base colour texture.
    [[nodiscard]] std::string library(std::span<const std::string> images) const;
    [[nodiscard]] const std::string& text() const { return text_; }

private:
    void add_vertices(const Mesh& mesh, const PosedPart& posed, std::span<const std::uint32_t> used);
    /// Returns whether the mesh has UVs.
    bool add_uvs(const Part& part, const Mesh& mesh, std::span<const std::uint32_t> used);

    const Model& model_;
    std::vector<std::string> material_names_;
    std::string text_;
    std::size_t vertex_count_ = 0;
    std::size_t uv_count_ = 0;
};

} // namespace kiln::pipeline
