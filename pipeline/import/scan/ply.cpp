#include <algorithm>
#include <cmath>

#include "base/paths.hpp"
#include "base/text.hpp"
#include "import/dropped_features.hpp"
#include "import/scan/ply_file.hpp"
#include "import/scan/scan_import.hpp"

namespace kiln::pipeline {
namespace ply {
namespace {

/// Returns a vector for each row, or none if a column is missing.
template <class Vector>
std::vector<Vector> vectors_of(const Element& element, std::initializer_list<const Column*> columns) {
    std::vector<Vector> vectors(std::ranges::count(columns, nullptr) == 0 ? element.count : 0);
    for (std::size_t row = 0; row < vectors.size(); ++row) {
        for (int axis = 0; axis < Vector::length(); ++axis) {
            vectors[row][axis] = static_cast<typename Vector::value_type>(columns.begin()[axis]->values[row]);
        }
    }
    return vectors;
}

std::vector<glm::vec3> normals_of(const Element& element) {
    return vectors_of<glm::vec3>(element, {element.find({"nx", "normal_x"}), element.find({"ny", "normal_y"}),
                                           element.find({"nz", "normal_z"})});
}

std::vector<glm::vec4> colors_of(const Element& element) {
    const std::array columns = {
        element.find({"red", "r", "diffuse_red"}), element.find({"green", "g", "diffuse_green"}),
        element.find({"blue", "b", "diffuse_blue"}), element.find({"alpha", "a", "diffuse_alpha"})};
    std::vector<glm::vec4> colors(std::count(columns.begin(), columns.begin() + 3, nullptr) == 0 ? element.count : 0,
                                  glm::vec4(1.0F));
    // Some scanners write bytes as floats.
    const bool holds_bytes =
        !colors.empty() && std::any_of(columns.begin(), columns.begin() + 3,
                                       [](const Column* column) { return std::ranges::max(column->values) > 16.0; });
    for (int channel = 0; channel < 4; ++channel) {
        const Column* column = columns[channel];
        for (std::size_t row = 0; column != nullptr && row < colors.size(); ++row) {
            const double most = column->type >= Type::Float && !holds_bytes ? 1.0
                                : column->type == Type::Uint16              ? 65535.0
                                                                            : 255.0;
            colors[row][channel] = static_cast<float>(column->values[row] / most);
        }
    }
    // The Point Cloud Library packs the channels into one number.
    if (const Column* packed = element.find({"rgba", "rgb"}); colors.empty() && packed != nullptr) {
        for (const double value : packed->values) {
            const bool is_whole = packed->type < Type::Float;
            const auto bits = is_whole ? static_cast<std::uint32_t>(static_cast<std::int64_t>(
                                             std::fmod(std::isfinite(value) ? value : 0.0, 0x1p32)))
                                       : std::bit_cast<std::uint32_t>(static_cast<float>(value));
            colors.emplace_back(glm::vec3(bits >> 16U & 255U, bits >> 8U & 255U, bits & 255U) / 255.0F, 1.0F);
        }
    }
    return colors;
}

class MeshBuilder {
public:
    MeshBuilder(const Element& vertices, const ImportContext& context, SourceMesh& mesh)
        : context_(context), mesh_(mesh) {
        Limit{"vertices in a mesh", no_index - 1}.check(vertices.count, "vertices");
        mesh.positions =
            vectors_of<glm::dvec3>(vertices, {vertices.find({"x"}), vertices.find({"y"}), vertices.find({"z"})});
        mesh.normals.values = normals_of(vertices);
        mesh.colors.values = colors_of(vertices);
        mesh.uvs[0].values = vectors_of<glm::vec2>(vertices, {vertices.find({"s", "u", "texture_u", "texture_s"}),
                                                              vertices.find({"t", "v", "texture_v", "texture_t"})});
    }

    void add_faces(const Element& faces) {
        const Column* corners = faces.find({"vertex_indices", "vertex_index", "indices"}, true);
        if (corners == nullptr && faces.count > 0) {
            fail(Code::FileMalformed, "the PLY's faces have no list named 'vertex_indices'; export it again");
        }
        if (corners == nullptr) {
            return;
        }
        const Column* uvs = faces.find({"texcoord"}, true);
        const Column* textures = faces.find({"texnumber"});
        const std::vector<glm::vec4> colors = mesh_.colors.values.empty() ? colors_of(faces) : std::vector<glm::vec4>();
        for (std::size_t row = 0; row < faces.count; ++row) {
            const std::size_t first = mesh_.corners.size();
            const double texture = textures == nullptr ? 0.0 : textures->values[row];
            add_face(corners->list(row),
                     texture >= 0 && texture < most_textures ? static_cast<std::uint32_t>(texture) : most_textures);
            const std::size_t count = mesh_.corners.size() - first;
            for (std::size_t corner = 0; uvs != nullptr && uvs->list(row).size() == 2 * count && corner < count;
                 ++corner) {
                give(corner_uvs_, first + corner, {uvs->list(row)[2 * corner], uvs->list(row)[2 * corner + 1]});
            }
            for (std::size_t corner = 0; !colors.empty() && corner < count; ++corner) {
                give(face_colors_, first + corner, colors[row]);
            }
        }
    }

    /// An index of -1 starts another strip.
    void add_strips(const Element& strips) {
        const Column* corners = strips.find({"vertex_indices", "vertex_index"}, true);
        for (std::size_t row = 0; corners != nullptr && row < strips.count; ++row) {
            const std::span<const double> list = corners->list(row);
            for (std::size_t start = 0, next = 0; next < list.size(); ++next) {
                start = list[next] < 0 ? next + 1 : start;
                if (next >= start + 2) {
                    const std::size_t odd = (next - start) % 2;
                    add_face(std::array{list[next - 2 + odd], list[next - 1 - odd], list[next]}, 0);
                }
            }
        }
    }

    void finish() {
        const auto complete = [this]<class Value>(CornerValues<Value>& attribute, CornerValues<Value> of_faces) {
            if (!of_faces.empty()) {
                of_faces.indices.resize(mesh_.corners.size(), no_index);
                attribute = std::move(of_faces);
            } else if (!attribute.values.empty()) {
                attribute.indices = mesh_.corners;
            }
        };
        complete(mesh_.normals, {});
        complete(mesh_.uvs[0], std::move(corner_uvs_));
        complete(mesh_.colors, std::move(face_colors_));
    }

private:
    static constexpr std::uint32_t most_textures = 65535;

    template <class Value>
    static void give(CornerValues<Value>& attribute, std::size_t corner, const Value& value) {
        attribute.indices.resize(corner, no_index);
        attribute.indices.push_back(static_cast<std::uint32_t>(attribute.values.size()));
        attribute.values.push_back(value);
    }

    void add_face(std::span<const double> corners, std::uint32_t slot) {
        if (corners.size() < 3) {
            warn_lines_and_points(context_.diagnostics);
            return;
        }
        for (const double vertex : corners) {
            if (!(vertex >= 0 && vertex < static_cast<double>(mesh_.positions.size())) ||
                vertex != std::floor(vertex)) {
                fail(Code::FileMalformed,
                     "index out of range: face {} uses vertex {}, but there are {}; export the file again",
                     mesh_.face_count(), vertex, mesh_.positions.size());
            }
            mesh_.corners.push_back(static_cast<std::uint32_t>(vertex));
        }
        mesh_.end_face(slot);
        context_.limits.triangles.check(mesh_.triangle_count(), "or more triangles");
    }

    const ImportContext& context_;
    SourceMesh& mesh_;
    CornerValues<glm::vec2> corner_uvs_;
    CornerValues<glm::vec4> face_colors_;
};

} // namespace
} // namespace ply

SourceScene import_ply(ByteSpan file, const ImportContext& context) {
    const ply::File parsed = ply::parse(file, context.limits);
    const std::string name = to_utf8(stem_of(context.name));
    SourceScene scene{.nodes = {{.name = name, .mesh = 0}}, .meshes = {{.name = name}}, .has_srgb_colors = true};
    const auto vertices = std::ranges::find(parsed.elements, "vertex", &ply::Element::name);
    ply::MeshBuilder builder(vertices == parsed.elements.end() ? ply::Element() : *vertices, context, scene.meshes[0]);
    for (const ply::Element& element : parsed.elements) {
        if (element.name == "face") {
            builder.add_faces(element);
        } else if (element.name == "tristrips") {
            builder.add_strips(element);
        } else if (element.name == "edge" && element.count > 0) {
            warn_lines_and_points(context.diagnostics);
        } else if (element.name == "material" && element.count > 0) {
            warn_feature_dropped(context.diagnostics, "the PLY element 'material'",
                                 "use vertex colours, or a rule's 'materials'");
        }
    }
    builder.finish();
    if (scene.meshes[0].face_count() == 0 && !scene.meshes[0].positions.empty()) {
        warn_lines_and_points(context.diagnostics);
    }
    for (const std::string& texture : parsed.textures) {
        scene.nodes[0].materials.push_back(static_cast<std::uint32_t>(scene.materials.size()));
        SourceMaterial& material = scene.materials.emplace_back();
        material.name = stem_of(texture);
        material.texture(TextureRole::BaseColor) = {.references = {texture}};
    }
    return scene;
}

} // namespace kiln::pipeline
