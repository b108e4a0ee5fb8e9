#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "kiln/math.hpp"

namespace kiln::pipeline {

inline constexpr std::uint32_t no_index = 0xFFFFFFFF;
inline constexpr std::size_t uv_set_count = 2;

/// An attribute of the faces' corners.
template <class Value>
struct CornerValues {
    std::vector<Value> values;
    /// One a corner, or none if the mesh lacks the attribute. `no_index` marks a corner that has no value.
    std::vector<std::uint32_t> indices;

    [[nodiscard]] bool empty() const { return indices.empty(); }
    [[nodiscard]] Value at(std::size_t corner, const Value& fallback) const {
        return empty() || indices[corner] == no_index ? fallback : values[indices[corner]];
    }
};

struct NamedUvSet {
    std::string name;
    CornerValues<glm::vec2> uvs;
};

struct Influence {
    std::uint32_t position = 0;
    /// Into the joints of the skin that the mesh is drawn with.
    std::uint32_t joint = 0;
    float weight = 0.0F;
};

/// What a morph target adds to one position, and to the normals there.
struct SourceDelta {
    std::uint32_t position = 0;
    glm::dvec3 move{0.0};
    glm::vec3 normal{0.0F};
};

struct SourceMorphTarget {
    /// The weight of its blend shape at which it is whole. It is never 0.
    float full_weight = 1.0F;
    /// A position has one at most.
    std::vector<SourceDelta> deltas;
    /// Whether the deltas' normals are the file's. If not, the normals turn with the faces.
    bool has_normals = false;
};

struct SourceBlendShape {
    /// Unique in its mesh.
    std::string name;
    /// As the file was saved.
    float weight = 0.0F;
    /// The shape itself and its in-betweens, by rising `full_weight`. There is one at least.
    std::vector<SourceMorphTarget> targets;

    /// Returns how much of a target shows at a weight.
    [[nodiscard]] float share_of(std::size_t target, float at_weight) const;
};

enum class Smoothing {
    /// The file says nothing; the crease angle decides.
    Unknown,
    /// Corners at one position share a normal if their numbers are equal. Zero is flat.
    Groups,
    /// Corners at one position share a normal if their numbers have a bit in common. Zero is flat.
    Masks,
};

/// Polygons as a file has them, with counter-clockwise fronts. Importers see to it that every index is in range.
struct SourceMesh {
    std::string name;
    std::vector<glm::dvec3> positions;
    /// The position of each corner, face after face.
    std::vector<std::uint32_t> corners;
    /// Each face's first corner, and then the count of corners. A face has three at least.
    std::vector<std::uint32_t> face_starts = {0};
    /// Each face's material slot.
    std::vector<std::uint32_t> face_slots;

    /// Those that are zero or not numbers count as missing.
    CornerValues<glm::vec3> normals;
    /// The bitangent, w * cross(normal, tangent), points where v grows.
    CornerValues<glm::vec4> tangents;
    /// From the bottom left, as all the source formats' readers give them.
    std::array<CornerValues<glm::vec2>, uv_set_count> uvs;
    /// A reader of a format with any number of UV sets puts them here, and `select_uv_sets` moves two to `uvs`.
    std::vector<NamedUvSet> named_uv_sets;
    CornerValues<glm::vec4> colors;

    Smoothing smoothing = Smoothing::Unknown;
    /// One a corner, unless the smoothing is unknown.
    std::vector<std::uint32_t> smoothing_numbers;

    /// In any order. Weights need not add up to one.
    std::vector<Influence> influences;
    /// For each position, from 0 for linear skinning to 1 for dual quaternions. Empty if all are 0.
    std::vector<float> dual_quaternion_shares;
    /// The positions and normals above have none of them applied.
    std::vector<SourceBlendShape> shapes;

    [[nodiscard]] std::size_t face_count() const { return face_slots.size(); }
    [[nodiscard]] std::size_t triangle_count() const { return corners.size() - 2 * face_count(); }

    /// Makes a face of the corners added since the last one.
    void end_face(std::uint32_t slot) {
        face_starts.push_back(static_cast<std::uint32_t>(corners.size()));
        face_slots.push_back(slot);
    }
};

/// Moves the mesh through `matrix`. Under one that mirrors, the faces are reversed so that their fronts stay outside.
void transform_mesh(SourceMesh& mesh, const glm::dmat4& matrix);

/// Returns the indices of the corner attributes that the mesh has.
[[nodiscard]] std::vector<std::vector<std::uint32_t>*> corner_lists(SourceMesh& mesh);

/// Reverses the order of each face's corners.
void reverse_faces(SourceMesh& mesh);

} // namespace kiln::pipeline
