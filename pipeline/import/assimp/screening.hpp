#pragma once

// What must be checked or changed in a file before Assimp reads it. It follows nodes by recursion with no bound,
// believes the counts in a header, and reads a file that is cut short as far as it goes.

#include <string>
#include <vector>

#include "base/bytes.hpp"
#include "base/limits.hpp"

namespace kiln::pipeline::assimp {

/// Fails if the nodes, each given by its children, form a cycle, nest too deep, or unfold into too many.
void check_node_graph(const std::vector<std::vector<std::size_t>>& children, const Limits& limits);

void screen_collada(std::string_view file, const Limits& limits);
void screen_ply(std::string_view file);
void screen_stl(std::string_view file);

/// A glTF or GLB whose nodes are named by their numbers, since Assimp refers to nodes by name, and names need not be
/// unique, nor differ from the one that it gives a root of its own.
struct NumberedGltf {
    Bytes file;
    std::vector<std::string> node_names;
};

[[nodiscard]] NumberedGltf number_gltf_nodes(ByteSpan file, const Limits& limits);

} // namespace kiln::pipeline::assimp
