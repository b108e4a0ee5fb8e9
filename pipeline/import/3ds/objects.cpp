#include "import/3ds/objects.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <map>

#include "base/text.hpp"
#include "import/assimp/assimp_import.hpp"

namespace kiln::pipeline::three_ds {
namespace {

/// The bits of a position, which Assimp passes on unchanged; and of a triangle's three.
using PointKey = std::array<std::uint32_t, 3>;
using FaceKey = std::array<PointKey, 3>;

struct FaceFacts {
    /// A face with no group is flat.
    std::uint32_t smoothing = 0;
    std::uint32_t slot = 0;
};

struct Surveyed {
    Object object;
    /// Faces that lie on each other have one key, and then go by their materials, as Assimp sorts them.
    std::map<std::pair<FaceKey, std::pair<std::uint32_t, std::size_t>>, FaceFacts> faces;
    /// For each slot but the first, which is for faces with no material.
    std::vector<std::string> material_names;
    /// The mesh's chunk as Assimp is to get it.
    Bytes chunk;
};

struct MaterialFacts {
    std::string name;
    bool two_sided = false;
};

PointKey key_of(const glm::vec3& point) {
    return std::bit_cast<PointKey>(point + 0.0F);
}

void add(Bytes& bytes, ByteSpan more) {
    bytes.insert(bytes.end(), more.begin(), more.end());
}

Bytes wrap(Id id, ByteSpan content) {
    Bytes bytes;
    append(bytes, id);
    append(bytes, static_cast<std::uint32_t>(content.size() + chunk_header_size));
    add(bytes, content);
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

/// Assimp would mend an index out of range in silence.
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
    std::vector<FaceFacts> facts(faces.size());
    for (Chunk child : chunk.children()) {
        for (std::size_t face = 0;
             child.id() == Id::Smoothing && face < facts.size() && child.remaining() >= sizeof(std::uint32_t); ++face) {
            facts[face].smoothing = child.read<std::uint32_t>();
        }
        if (child.id() == Id::FaceMaterial) {
            surveyed.material_names.push_back(child.text());
            for (int left = child.read<std::uint16_t>(); left > 0; --left) {
                if (const std::size_t face = child.read<std::uint16_t>(); face < facts.size()) {
                    facts[face].slot = static_cast<std::uint32_t>(surveyed.material_names.size());
                }
            }
        }
    }
    for (std::size_t face = 0; face < faces.size(); ++face) {
        // Those with no material come last.
        surveyed.faces[{faces[face], {facts[face].slot - 1, face}}] = facts[face];
    }
}

/// With fewer UVs than points, Assimp would move the faces' corners to points that have one.
Bytes padded_uvs(Chunk chunk, std::size_t point_count) {
    const ByteSpan uvs = chunk.take(chunk.read<std::uint16_t>() * sizeof(glm::vec2));
    Bytes content;
    append(content, static_cast<std::uint16_t>(uvs.empty() ? 0 : point_count));
    add(content, uvs);
    content.resize(sizeof(std::uint16_t) + (uvs.empty() ? 0 : point_count * sizeof(glm::vec2)));
    return wrap(Id::Uvs, content);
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
            surveyed.object.matrix = usable ? std::optional(matrix) : std::nullopt;
        }
    }
    Bytes content;
    for (const Chunk& child : mesh.children()) {
        if (child.id() == Id::Faces) {
            read_faces(child, points, surveyed);
        }
        add(content, child.id() == Id::Uvs ? ByteSpan(padded_uvs(child, points.size())) : child.bytes());
    }
    Bytes unnamed(1);
    add(unnamed, wrap(Id::Mesh, content));
    surveyed.chunk = wrap(Id::Object, unnamed);
    return surveyed;
}

/// Adds one of Assimp's meshes, which has one material and its own three vertices for each face. Corners at one place
/// get one position, since smoothing reaches across the vertices that the format doubles at UV seams.
void add_piece(const SourceMesh& piece, Surveyed& surveyed, std::map<PointKey, std::uint32_t>& positions) {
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
        const auto found = surveyed.faces.lower_bound({face, {}});
        const FaceFacts facts = found != surveyed.faces.end() && found->first.first == face
                                    ? surveyed.faces.extract(found).mapped()
                                    : FaceFacts();
        mesh.smoothing_numbers.resize(mesh.corners.size(), facts.smoothing);
        mesh.end_face(facts.slot);
    }
}

MaterialFacts survey_material(const Chunk& material) {
    MaterialFacts facts;
    for (Chunk child : material.children()) {
        facts.name = child.id() == Id::MaterialName ? child.text() : facts.name;
        facts.two_sided = facts.two_sided || child.id() == Id::TwoSided;
    }
    return facts;
}

void survey_object(Chunk object, std::vector<Surveyed>& all) {
    const std::string name = object.text();
    const std::vector<Chunk> parts = object.children();
    for (const Chunk& part : parts) {
        if (Surveyed surveyed = part.id() == Id::Mesh ? survey(part, name) : Surveyed(); !surveyed.faces.empty()) {
            surveyed.object.hidden =
                std::any_of(parts.begin(), parts.end(), [](const Chunk& one) { return one.id() == Id::Hidden; });
            all.push_back(std::move(surveyed));
        }
    }
}

/// Returns the materials' numbers by name, and by folded name where no material has that name itself.
std::map<std::string, std::uint32_t> mend_materials(const std::vector<MaterialFacts>& facts,
                                                    std::vector<SourceMaterial>& materials) {
    std::map<std::string, std::uint32_t> numbers;
    materials.resize(facts.size());
    for (std::uint32_t number = 0; number < facts.size(); ++number) {
        materials[number].name = facts[number].name;
        materials[number].two_sided = facts[number].two_sided;
        // Self-illumination is a share of the material's own colour, and comes from Assimp as a grey.
        materials[number].emissive *= glm::vec3(materials[number].base_color);
        numbers.emplace(facts[number].name, number);
    }
    for (std::uint32_t number = 0; number < facts.size(); ++number) {
        numbers.emplace(fold(facts[number].name), number);
    }
    return numbers;
}

Object finish_object(Surveyed surveyed, const std::map<std::string, std::uint32_t>& materials,
                     Diagnostics& diagnostics) {
    Object& object = surveyed.object;
    object.mesh.name = object.name;
    object.mesh.smoothing = Smoothing::Masks;
    object.materials = {no_index};
    for (const std::string& name : surveyed.material_names) {
        const auto found = materials.find(materials.contains(name) ? name : fold(name));
        object.materials.push_back(found == materials.end() ? no_index : found->second);
        if (found == materials.end() && !name.empty()) {
            diagnostics.warn(
                Code::MaterialMissing,
                fmt::format("material '{}' is not in the file, so it is plain; export the model with its materials",
                            name));
        }
    }
    return std::move(object);
}

} // namespace

std::vector<Object> read_objects(const Chunk& editor, const ImportContext& context, SourceScene& scene) {
    // Assimp gets the materials, which must come first for it, and the meshes. With no keyframer it moves no point.
    Bytes content;
    std::vector<MaterialFacts> material_facts;
    std::vector<Surveyed> all;
    for (const Chunk& child : editor.children()) {
        if (child.id() == Id::Material && child.remaining() > 0) {
            add(content, child.bytes());
            material_facts.push_back(survey_material(child));
        } else if (child.id() == Id::Object) {
            survey_object(child, all);
        }
    }
    if (all.empty()) {
        return {};
    }
    std::for_each(all.begin(), all.end(), [&content](const Surveyed& surveyed) { add(content, surveyed.chunk); });
    SourceScene read = import_with_assimp(wrap(Id::Main, wrap(Id::Editor, content)), "3ds", context);
    scene.materials = std::move(read.materials);
    const auto materials = mend_materials(material_facts, scene.materials);

    // It names each piece by the number of its object.
    std::vector<std::map<PointKey, std::uint32_t>> positions(all.size());
    for (const SourceNode& node : read.nodes) {
        const SourceMesh& piece = read.meshes.at(node.mesh);
        std::size_t number = all.size();
        std::from_chars(piece.name.data(), piece.name.data() + piece.name.size(), number);
        add_piece(piece, all.at(number), positions.at(number));
    }
    std::vector<Object> objects;
    objects.reserve(all.size());
    for (Surveyed& surveyed : all) {
        objects.push_back(finish_object(std::move(surveyed), materials, context.diagnostics));
    }
    return objects;
}

} // namespace kiln::pipeline::three_ds
