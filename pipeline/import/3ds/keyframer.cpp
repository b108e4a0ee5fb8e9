#include "import/3ds/keyframer.hpp"

#include <algorithm>
#include <map>
#include <optional>

namespace kiln::pipeline::three_ds {
namespace {

constexpr std::uint16_t no_parent = 0xFFFF;

struct NumberedNode {
    Node node;
    std::uint16_t number = 0;
    std::uint16_t parent = no_parent;
};

/// `place` is its number unless it states one.
NumberedNode read_node(const Chunk& chunk, std::size_t place) {
    NumberedNode result{.number = static_cast<std::uint16_t>(place)};
    Node& node = result.node;
    std::string instance;
    for (Chunk child : chunk.children()) {
        if (child.id() == Id::NodeNumber) {
            result.number = child.read<std::uint16_t>();
        } else if (child.id() == Id::NodeHeader) {
            node.name = child.text();
            child.take(4); // Flags.
            result.parent = child.read<std::uint16_t>();
        } else if (child.id() == Id::InstanceName) {
            instance = child.text();
        } else if (child.id() == Id::Morphs) {
            child.take(10); // Flags, before the count of keys.
            node.morphs = child.read<std::uint32_t>() > 0;
        } else if (child.id() == Id::Pivot) {
            node.pivot = child.read<glm::vec3>();
        } else if (child.id() == Id::Positions || child.id() == Id::Rotations || child.id() == Id::Scales) {
            (child.id() == Id::Positions   ? node.positions
             : child.id() == Id::Rotations ? node.rotations
                                           : node.scales) = Track(child);
        }
    }
    node.object = chunk.id() == Id::ObjectNode && node.name != "$$$DUMMY" ? node.name : "";
    node.is_instance = !instance.empty();
    node.name = node.is_instance ? instance : node.name;
    node.name += chunk.id() == Id::CameraTargetNode || chunk.id() == Id::LightTargetNode ? ".Target" : "";
    return result;
}

/// The file may list a child before its parent.
std::vector<Node> parents_first(std::vector<NumberedNode> listed, const Chunk& keyframer, const Limits& limits) {
    std::map<std::uint16_t, std::size_t> by_number;
    for (std::size_t index = 0; index < listed.size(); ++index) {
        by_number.emplace(listed[index].number, index);
    }
    by_number.erase(no_parent);
    std::vector<Node> nodes;
    std::vector<std::uint32_t> places(listed.size(), no_index);
    for (std::size_t first = 0; first < listed.size(); ++first) {
        std::vector<std::size_t> chain;
        std::optional<std::size_t> next = first;
        while (next && places[*next] == no_index) {
            if (chain.size() > listed.size()) {
                keyframer.fail_here(fmt::format("has node '{}' in a cycle of parents", listed[*next].node.name));
            }
            limits.nesting.check(chain.size(), "nodes one inside another, or in a cycle,");
            chain.push_back(*next);
            const auto parent = by_number.find(listed[*next].parent);
            next = parent == by_number.end() ? std::nullopt : std::optional(parent->second);
        }
        for (auto index = chain.rbegin(); index != chain.rend(); next = *index++) {
            places[*index] = static_cast<std::uint32_t>(nodes.size());
            nodes.push_back(std::move(listed[*index].node));
            nodes.back().parent = next ? places[*next] : no_index;
        }
    }
    return nodes;
}

} // namespace

SourceTransform Node::at(double frame) const {
    const glm::dvec3 scale = scales.vector_at(frame, glm::dvec3(1.0));
    // Some exporters write zeros for a scale that was never set.
    const bool unset = !scales.moves() && scale == glm::dvec3(0.0);
    return {positions.vector_at(frame, glm::dvec3(0.0)), rotations.rotation_at(frame), unset ? glm::dvec3(1.0) : scale};
}

Keyframer read_keyframer(const Chunk& chunk, const Limits& limits) {
    Keyframer keyframer;
    std::vector<NumberedNode> listed;
    for (Chunk child : chunk.children()) {
        if (child.id() == Id::Segment) {
            keyframer.first_frame = child.read<std::int32_t>();
            keyframer.last_frame = child.read<std::int32_t>();
        } else if (child.id() == Id::CurrentFrame) {
            keyframer.current_frame = child.read<std::int32_t>();
        } else if (child.id() >= Id::ObjectNode && child.id() <= Id::SpotlightNode) {
            listed.push_back(read_node(child, listed.size()));
        }
    }
    keyframer.nodes = parents_first(std::move(listed), chunk, limits);
    for (const Node& node : keyframer.nodes) {
        for (const Track* track : {&node.positions, &node.rotations, &node.scales}) {
            keyframer.first_frame =
                track->moves() ? std::min(keyframer.first_frame, track->first_frame()) : keyframer.first_frame;
            keyframer.last_frame =
                track->moves() ? std::max(keyframer.last_frame, track->last_frame()) : keyframer.last_frame;
        }
    }
    return keyframer;
}

} // namespace kiln::pipeline::three_ds
