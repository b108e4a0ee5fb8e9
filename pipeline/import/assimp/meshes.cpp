#include <algorithm>

#include "import/assimp/conversion.hpp"
#include "import/dropped_features.hpp"

namespace kiln::pipeline::assimp {
namespace {

[[noreturn]] void fail_index(const SourceMesh& mesh) {
    fail(Code::FileMalformed, "mesh '{}' has an index out of range; export the file again", mesh.name);
}

void add_faces(const aiMesh& piece, std::uint32_t first_vertex, std::uint32_t slot, SourceMesh& mesh,
               Diagnostics& diagnostics) {
    bool dropped = false;
    for (const aiFace& face : std::span(piece.mFaces, piece.mFaces == nullptr ? 0 : piece.mNumFaces)) {
        if (face.mNumIndices < 3) {
            dropped = true;
            continue;
        }
        for (const unsigned vertex : std::span(face.mIndices, face.mNumIndices)) {
            if (vertex >= piece.mNumVertices) {
                fail_index(mesh);
            }
            mesh.corners.push_back(first_vertex + vertex);
        }
        mesh.end_face(slot);
    }
    if (dropped) {
        warn_lines_and_points(diagnostics);
    }
}

/// Gives the corners from `first_corner` on the values of their vertices, which start at `first_vertex`.
template <class Value, class ValueOf>
void add_attribute(const SourceMesh& mesh, std::size_t first_corner, std::uint32_t first_vertex,
                   CornerValues<Value>& attribute, ValueOf value_of) {
    const auto first_value = static_cast<std::uint32_t>(attribute.values.size());
    for (std::size_t vertex = 0; first_vertex + vertex < mesh.positions.size(); ++vertex) {
        attribute.values.push_back(value_of(vertex));
    }
    attribute.indices.resize(first_corner, no_index);
    for (std::size_t corner = first_corner; corner < mesh.corners.size(); ++corner) {
        attribute.indices.push_back(mesh.corners[corner] - first_vertex + first_value);
    }
}

void add_attributes(const aiMesh& piece, std::size_t first_corner, std::uint32_t first_vertex, SourceMesh& mesh) {
    const auto add = [&](bool present, auto& attribute, auto value_of) {
        if (present) {
            add_attribute(mesh, first_corner, first_vertex, attribute, value_of);
        } else if (!attribute.empty()) {
            attribute.indices.resize(mesh.corners.size(), no_index);
        }
    };
    add(piece.HasNormals(), mesh.normals, [&](std::size_t vertex) { return to_glm(piece.mNormals[vertex]); });
    add(piece.HasNormals() && piece.HasTangentsAndBitangents(), mesh.tangents, [&](std::size_t vertex) {
        const glm::dvec3 tangent = to_glm(piece.mTangents[vertex]);
        const double side =
            glm::dot(glm::cross(to_glm(piece.mNormals[vertex]), tangent), to_glm(piece.mBitangents[vertex]));
        return glm::vec4(tangent, side < 0 ? -1 : 1);
    });
    for (unsigned set = 0; set < uv_set_count; ++set) {
        add(piece.HasTextureCoords(set), mesh.uvs[set],
            [&](std::size_t vertex) { return glm::vec2(to_glm(piece.mTextureCoords[set][vertex])); });
    }
    add(piece.HasVertexColors(0), mesh.colors, [&](std::size_t vertex) {
        const aiColor4D& color = piece.mColors[0][vertex];
        return glm::vec4(color.r, color.g, color.b, color.a);
    });
}

void add_bones(const aiMesh& piece, std::uint32_t first_vertex, const NodesByName& nodes, ConvertedMesh& converted) {
    for (const aiBone* bone : std::span(piece.mBones, piece.mNumBones)) {
        if (bone->mNumWeights == 0 || bone->mWeights == nullptr) {
            continue;
        }
        const auto node = nodes.find(to_name(bone->mName));
        if (node == nodes.end()) {
            fail(Code::FileMalformed,
                 "mesh '{}' is bound to joint '{}', which the file lacks; export it with its skeleton",
                 converted.mesh.name, to_name(bone->mName));
        }
        const auto joint = static_cast<std::uint32_t>(converted.skin.joints.size());
        converted.skin.joints.push_back(node->second);
        converted.skin.inverse_binds.push_back(to_glm(bone->mOffsetMatrix));
        for (const aiVertexWeight& weight : std::span(bone->mWeights, bone->mNumWeights)) {
            if (weight.mVertexId >= piece.mNumVertices) {
                fail_index(converted.mesh);
            }
            converted.mesh.influences.push_back({first_vertex + weight.mVertexId, joint, weight.mWeight});
        }
    }
}

/// Each piece lists the joints anew. They must be one, for vertices on the border between two pieces to be equal.
void join_equal_joints(ConvertedMesh& converted) {
    SourceSkin joined;
    std::unordered_map<std::uint32_t, std::uint32_t> latest_of_node;
    std::vector<std::uint32_t> renumbered;
    for (std::size_t joint = 0; joint < converted.skin.joints.size(); ++joint) {
        const std::uint32_t node = converted.skin.joints[joint];
        const auto latest = latest_of_node.find(node);
        if (latest == latest_of_node.end() ||
            joined.inverse_binds[latest->second] != converted.skin.inverse_binds[joint]) {
            latest_of_node[node] = static_cast<std::uint32_t>(joined.joints.size());
            joined.joints.push_back(node);
            joined.inverse_binds.push_back(converted.skin.inverse_binds[joint]);
        }
        renumbered.push_back(latest_of_node[node]);
    }
    for (Influence& influence : converted.mesh.influences) {
        influence.joint = renumbered[influence.joint];
    }
    converted.skin = std::move(joined);
}

} // namespace

ConvertedMesh convert_mesh(const aiScene& source, std::span<const unsigned> pieces, const NodesByName& nodes,
                           const ImportContext& context) {
    ConvertedMesh converted;
    SourceMesh& mesh = converted.mesh;
    for (const unsigned index : pieces) {
        if (index >= source.mNumMeshes || source.mMeshes[index] == nullptr) {
            fail_index(mesh);
        }
        const aiMesh& piece = *source.mMeshes[index];
        if (!piece.HasPositions()) {
            continue;
        }
        mesh.name = mesh.name.empty() ? to_name(piece.mName) : mesh.name;
        context.limits.triangles.check(mesh.face_count() + piece.mNumFaces,
                                       fmt::format("faces in mesh '{}'", mesh.name));
        const auto first_vertex = static_cast<std::uint32_t>(mesh.positions.size());
        const std::size_t first_corner = mesh.corners.size();
        for (const aiVector3D& position : std::span(piece.mVertices, piece.mNumVertices)) {
            mesh.positions.push_back(to_glm(position));
        }
        const std::uint32_t material = piece.mMaterialIndex < source.mNumMaterials ? piece.mMaterialIndex : no_index;
        add_faces(piece, first_vertex, static_cast<std::uint32_t>(converted.materials.size()), mesh,
                  context.diagnostics);
        converted.materials.push_back(material);
        add_attributes(piece, first_corner, first_vertex, mesh);
        add_bones(piece, first_vertex, nodes, converted);
        if (piece.mNumAnimMeshes > 0) {
            warn_feature_dropped(context.diagnostics, fmt::format("each blend shape of mesh '{}'", mesh.name),
                                 "kiln's own importer applies their saved weights");
        }
        if (piece.HasTextureCoords(uv_set_count)) {
            context.diagnostics.warn(
                Code::AttributeDropped,
                fmt::format("mesh '{}' has more than two UV sets, and only the first two are kept; "
                            "kiln's own importer keeps those that its textures read",
                            mesh.name));
        }
    }
    join_equal_joints(converted);
    return converted;
}

} // namespace kiln::pipeline::assimp
