#include "cook/model/artist_lods.hpp"

#include <charconv>
#include <map>
#include <set>

#include "base/text.hpp"

namespace kiln::pipeline {
namespace {

/// A node that stands for one LOD of a group.
struct Member {
    std::string group;
    unsigned lod = 0;
};

/// `Rock_LOD1` is LOD 1 of `rock`. What follows the number, as in Blender's `Rock_LOD1.001`, is part of the group's
/// name.
std::optional<Member> parse_name(std::string_view name) {
    constexpr std::string_view marker = "_lod";
    const std::string folded = fold(name);
    const std::size_t at = folded.rfind(marker);
    if (at == std::string::npos) {
        return std::nullopt;
    }
    Member member;
    const char* const end = folded.data() + folded.size();
    const auto [rest, error] = std::from_chars(folded.data() + at + marker.size(), end, member.lod);
    if (error != std::errc() || (rest != end && *rest != '.')) {
        return std::nullopt;
    }
    member.group = folded.substr(0, at + marker.size()).append(rest, end);
    return member;
}

std::vector<std::optional<Member>> find_members(const SourceScene& scene) {
    std::vector<std::optional<Member>> members(scene.nodes.size());
    std::vector<unsigned> children_seen(scene.nodes.size());
    std::set<std::pair<std::string, unsigned>> seen;
    std::set<std::string> repeated;
    std::vector<bool> inside(scene.nodes.size());
    for (std::size_t index = 0; index < scene.nodes.size(); ++index) {
        const SourceNode& node = scene.nodes[index];
        std::optional<Member>& member = members[index];
        inside[index] = node.parent != no_index && (inside[node.parent] || members[node.parent]);
        if (node.parent != no_index && scene.nodes[node.parent].lod_group) {
            member = {fmt::format("group {}", node.parent), children_seen[node.parent]++};
        } else if (!inside[index] || parse_name(node.name)) {
            member = parse_name(node.name);
            member = !member && node.mesh != no_index ? parse_name(scene.meshes[node.mesh].name) : member;
        }
        if (member && !seen.emplace(member->group, member->lod).second) {
            repeated.insert(member->group);
        }
    }
    // Several copies of one thing have the same names, and are told apart by their parents.
    for (std::size_t index = 0; index < scene.nodes.size(); ++index) {
        if (members[index] && repeated.contains(members[index]->group)) {
            members[index]->group += fmt::format(" under {}", scene.nodes[index].parent);
        }
    }
    return members;
}

} // namespace

std::vector<LodGroup> find_artist_lods(const SourceScene& scene) {
    std::vector<std::optional<Member>> members = find_members(scene);
    std::map<std::string, std::map<unsigned, std::vector<std::uint32_t>>> found;
    for (std::uint32_t index = 0; index < scene.nodes.size(); ++index) {
        const SourceNode& node = scene.nodes[index];
        // What is under a member belongs to it, unless its own name gives another LOD.
        const bool follows_parent = node.parent != no_index && members[node.parent] &&
                                    (!members[index] || members[index]->lod == members[node.parent]->lod);
        if (follows_parent && !scene.nodes[node.parent].lod_group) {
            members[index] = members[node.parent];
        }
        if (members[index] && node.mesh != no_index) {
            found[members[index]->group][members[index]->lod].push_back(index);
        }
    }
    std::vector<LodGroup> groups;
    for (auto& [name, lods] : found) {
        if (lods.size() > 1) {
            LodGroup& group = groups.emplace_back();
            for (auto& [number, nodes] : lods) {
                group.lods.push_back(std::move(nodes));
            }
        }
    }
    return groups;
}

} // namespace kiln::pipeline
