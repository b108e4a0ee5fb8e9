#pragma once

#include <string>
#include <vector>

#include "base/limits.hpp"
#include "import/3ds/tracks.hpp"
#include "source/source_mesh.hpp"

namespace kiln::pipeline::three_ds {

struct Node {
    std::string name;
    /// The name of the mesh that it draws; empty for a dummy, a camera or a light.
    std::string object;
    bool is_instance = false;
    bool morphs = false;
    /// An earlier node, or `no_index`.
    std::uint32_t parent = no_index;
    /// The point of the mesh, in the mesh's own space, that is at the node.
    glm::dvec3 pivot{0.0};
    Track positions;
    Track rotations;
    Track scales;

    [[nodiscard]] bool moves() const { return positions.moves() || rotations.moves() || scales.moves(); }
    [[nodiscard]] SourceTransform at(double frame) const;
};

/// A 3DS file's hierarchy and its one timeline.
struct Keyframer {
    /// Each after its parent.
    std::vector<Node> nodes;
    /// They cover the file's own range, and every key of a track that moves.
    double first_frame = 0.0;
    double last_frame = 0.0;
    /// Where the timeline stood when the file was saved.
    double current_frame = 0.0;
};

[[nodiscard]] Keyframer read_keyframer(const Chunk& chunk, const Limits& limits);

} // namespace kiln::pipeline::three_ds
