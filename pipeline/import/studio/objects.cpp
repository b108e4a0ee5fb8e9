#include "import/studio/objects.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <map>

#include "import/assimp/assimp_import.hpp"

namespace kiln::pipeline::studio {
namespace {

/// The bits of a position, which Assimp passes on unchanged; and of a triangle's three.
using PointKey = std::array<std::uint32_t, 3>;
using FaceKey = std::array<PointKey, 3>;

struct Surveyed {
    Object object;
    std::map<FaceKey, std::uint32_t> smoothing;
};

PointKey key_of(const glm::vec3& point) {
    return std::bit_cast<PointKey>(point + 0.0F);
}

Bytes wrap(Id id, ByteSpan content) {
    Bytes bytes;
    append(bytes, id);
    append(bytes, static_cast<std::uint32_t>(content.size() + chunk_header_size));
    bytes.insert(bytes.end(), content.begin(), content.end());
    return bytes;
}

std::vector<glm::vec3> read_points(Chunk chunk, const std::string& name) {
    std::vector<glm::vec3> points(chunk.read<std::uint16_t>());
    for (glm::vec3& point : points) {
        point = chunk.read<glm::vec3>();
        if (!std::isfinite(point.x + point.y + point.z)) {
            fail(Code::NotANumber, "a position in mesh '{}' is not a number; repair it and export again", name);
        }
    }
    return points;
}

/// A face with no smoothing group is flat. Assimp would mend an index out of range in silence.
void read_faces(Chunk chunk, const std::vector<glm::vec3>& points, Surveyed& surveyed) {
    std::vector<FaceKey> faces(chunk.read<std::uint16_t>());
    for (FaceKey& face : faces) {
        const auto corners = chunk.read<std::array<std::uint16_t, 4>>();
        for (std::size_t corner = 0; corner < face.size(); ++corner) {
            if (corners[corner] >= points.size()) {
                chunk.fail_here(fmt::format("has an index out of range: mesh '{}' uses vertex {}, but there are {}",
                                            surveyed.object.name, corners[corner], points.size()));
            }
            face[corner] = key_of(points[corners[corner]]);
        }
    }
    std::vector<std::uint32_t> masks(faces.size());
    for (Chunk child : chunk.children()) {
        for (std::size_t face = 0;
             child.id() == Id::Smoothing && face < masks.size() && child.remaining() >= sizeof masks[0]; ++face) {
            masks[face] = child.read<std::uint32_t>();
        }
    }
    for (std::size_t face = 0; face < faces.size(); ++face) {
        surveyed.smoothing.emplace(faces[face], masks[face]);
    }
}

Surveyed survey(const Chunk& mesh, const std::string& name) {
    Surveyed surveyed{{.name = name}};
    std::vector<glm::vec3> points;
    for (Chunk child : mesh.children()) {
        if (child.id() == Id::Points) {
            points = read_points(child, name);
        } else if (child.id() == Id::Matrix) {
            const glm::dmat4 matrix(child.read<glm::mat4x3>());
            const bool usable = std::isnormal(glm::determinant(matrix)) && std::isfinite(glm::length(matrix[3]));
            surveyed.object.matrix = usable ? matrix : glm::dmat4(1.0);
        }
    }
    for (const Chunk& child : mesh.children()) {
        if (child.id() == Id::Faces) {
            read_faces(child, points, surveyed);
        }
    }
    return surveyed;
}

/// Adds one of Assimp's meshes, which has one material and its own three vertices for each face. Corners at one place
/// get one position, since smoothing reaches across the vertices that the format doubles at UV seams.
void add_piece(const SourceMesh& piece, std::uint32_t material, Surveyed& surveyed,
               std::map<PointKey, std::uint32_t>& positions) {
    SourceMesh& mesh = surveyed.object.mesh;
    for (std::size_t first = 0; first + 3 <= piece.corners.size(); first += 3) {
        FaceKey face{};
        for (std::size_t corner = 0; corner < face.size(); ++corner) {
            const glm::dvec3& point = piece.positions[piece.corners[first + corner]];
            face[corner] = key_of(point);
            const auto [position, is_new] = positions.emplace(face[corner], mesh.positions.size());
            mesh.positions.resize(mesh.positions.size() + (is_new ? 1 : 0), point);
            mesh.corners.push_back(position->second);
            if (!piece.uvs[0].empty()) {
                mesh.uvs[0].indices.push_back(static_cast<std::uint32_t>(mesh.uvs[0].values.size()));
                mesh.uvs[0].values.push_back(piece.uvs[0].at(first + corner, {}));
            }
        }
        mesh.smoothing_numbers.resize(mesh.corners.size(), surveyed.smoothing[face]);
        mesh.end_face(static_cast<std::uint32_t>(surveyed.object.materials.size()));
    }
    surveyed.object.materials.push_back(material);
}

} // namespace

std::vector<Object> read_objects(const Chunk& editor, const ImportContext& context, SourceScene& scene) {
    // Assimp gets the materials, which must come first for it, and the meshes. With no keyframer it moves no point.
    Bytes materials;
    Bytes meshes;
    std::vector<Surveyed> all;
    for (Chunk child : editor.children()) {
        if (child.id() == Id::Material) {
            materials.insert(materials.end(), child.bytes().begin(), child.bytes().end());
        }
        const std::string name = child.id() == Id::Object ? child.text() : "";
        for (const Chunk& part : child.id() == Id::Object ? child.children() : std::vector<Chunk>()) {
            if (Surveyed surveyed = part.id() == Id::Mesh ? survey(part, name) : Surveyed();
                !surveyed.smoothing.empty()) {
                all.push_back(std::move(surveyed));
                Bytes unnamed(1);
                unnamed.insert(unnamed.end(), part.bytes().begin(), part.bytes().end());
                const Bytes object = wrap(Id::Object, unnamed);
                meshes.insert(meshes.end(), object.begin(), object.end());
            }
        }
    }
    if (all.empty()) {
        return {};
    }
    materials.insert(materials.end(), meshes.begin(), meshes.end());
    SourceScene read = import_with_assimp(wrap(Id::Main, wrap(Id::Editor, materials)), "3ds", context);
    scene.materials = std::move(read.materials);

    // It names each piece by the number of its object.
    std::vector<std::map<PointKey, std::uint32_t>> positions(all.size());
    for (const SourceNode& node : read.nodes) {
        const SourceMesh& piece = read.meshes.at(node.mesh);
        std::size_t number = all.size();
        std::from_chars(piece.name.data(), piece.name.data() + piece.name.size(), number);
        add_piece(piece, node.material_of(0), all.at(number), positions.at(number));
    }
    std::vector<Object> objects;
    for (Surveyed& surveyed : all) {
        surveyed.object.mesh.name = surveyed.object.name;
        surveyed.object.mesh.smoothing = Smoothing::Masks;
        objects.push_back(std::move(surveyed.object));
    }
    return objects;
}

} // namespace kiln::pipeline::studio
