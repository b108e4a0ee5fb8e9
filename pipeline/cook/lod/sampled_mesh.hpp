#pragma once

#include <optional>

#include "cook/lod/samples.hpp"
#include "cook/lod/triangle_bvh.hpp"

namespace kiln::pipeline {

/// A mesh while it is simplified. Each of its faces carries the samples of the full mesh that are closest to it. It
/// need not be a manifold.
struct SampledMesh {
    struct Face {
        std::array<Corner, 3> corners;
        bool is_alive = true;
        /// The head of its list of samples.
        std::uint32_t first_sample = no_index;

        [[nodiscard]] bool has(std::uint32_t place) const {
            return corners[0].place == place || corners[1].place == place || corners[2].place == place;
        }
        /// Returns which corner is at one of its places.
        [[nodiscard]] std::size_t corner_at(std::uint32_t place) const {
            return corners[0].place == place ? 0 : corners[1].place == place ? 1 : 2;
        }
    };

    /// How a sample fits the face that carries it.
    struct Fit {
        float squared_distance = 0.0F;
        /// How unlike the two look.
        float mismatch = 0.0F;
        /// The weights of the face's second and third corner at the closest point.
        glm::vec2 weights{0.0F};
        /// The next sample on that face.
        std::uint32_t next = no_index;
    };

    /// `full` is the surface to stay close to, and `start` the triangles to simplify. They may be the same.
    SampledMesh(const IndexedMesh& mesh, const VertexPositions& positions, std::span<const std::uint32_t> full,
                std::span<const std::uint32_t> start);

    [[nodiscard]] TrianglePoints points_of(const std::array<Corner, 3>& corners) const {
        return {places[corners[0].place], places[corners[1].place], places[corners[2].place]};
    }
    [[nodiscard]] Appearance appearance_at(const std::array<Corner, 3>& corners, const glm::vec2& weights) const {
        return interpolate(wedges.appearance(corners[0].wedge), wedges.appearance(corners[1].wedge),
                           wedges.appearance(corners[2].wedge), weights.x, weights.y);
    }
    /// Returns the corners of the faces that are left.
    [[nodiscard]] std::vector<Corner> corners() const;

    /// Returns how wrong the worst face looks, as a length. It is about half the side of a square of the wrong colour.
    [[nodiscard]] float largest_mismatch() const;

    /// Puts a sample on a face.
    void attach(std::uint32_t sample, std::uint32_t face, Fit fit) {
        fit.next = std::exchange(faces[face].first_sample, sample);
        fits[sample] = fit;
    }
    /// Takes a face out of its places' fans.
    void remove(std::uint32_t face);

    /// Renumbers the faces that are left, and builds `recent` anew.
    void compact();
    /// Leaves each face about so many samples: the farthest, those at its corners, and an even choice of the rest.
    void thin_samples(std::size_t most);
    /// Gives each corner that of its wedge's twins whose normal suits the samples best.
    void choose_normals();

    Wedges wedges;
    TriangleBvh full_surface;
    Samples samples;
    std::vector<Fit> fits;
    // For each place:
    std::vector<glm::vec3> places;
    /// The normal of its first wedge, as the rest pose turns it.
    std::vector<glm::vec3> directions;
    std::vector<PosedPoint> posed_places;
    std::vector<std::vector<std::uint32_t>> fans;

    std::vector<Face> faces;
    std::size_t face_count = 0;
    /// The faces as they were when they were last compacted. A face's number is its slot.
    std::optional<TriangleBvh> recent;

private:
    /// Returns the nearest face that looks the sample's way, or else any near one.
    [[nodiscard]] std::uint32_t face_under(const Sample& sample, std::uint32_t hint) const;
};

/// Returns how unlike a sample is to the closest point of a face, apart from their distance. It is 0 if they look
/// alike.
[[nodiscard]] inline float mismatch_of(const Appearance& sample, const Appearance& face) {
    // The texture is not known here. UVs this far apart are taken to have unrelated colours.
    constexpr float unrelated_uvs = 0.1F;
    constexpr float turn_weight = 0.05F;
    constexpr float paint_weight = 0.08F;
    const float paint =
        sample.slot != face.slot
            ? 1.0F
            : std::min(glm::distance(sample.uv, face.uv) / unrelated_uvs + glm::distance(sample.color, face.color),
                       1.0F);
    const float turn = glm::distance(sample.normal, face.normal);
    return turn_weight * turn * (turn + 0.2F) + paint_weight * paint * (paint + 0.3F);
}

} // namespace kiln::pipeline
