#include "cook/model/tags.hpp"

#include <set>

#include "base/text.hpp"
#include "cook/scene/prepare.hpp"
#include "kiln/binding.hpp"

namespace kiln::pipeline {

std::vector<ModelTables::TagEntry> find_tags(const SourceScene& scene, std::span<const TagRule> rules) {
    constexpr std::string_view prefix = "tag_";
    std::vector<ModelTables::TagEntry> tags;
    std::set<std::string_view> names;
    for (std::size_t index = rules.size(); index-- > 0;) {
        const TagRule* rule = &rules[index];
        if (!names.insert(rule->name).second) {
            continue;
        }
        const std::optional<std::uint32_t> node = find_joint(scene, rule->joint);
        if (!node) {
            fail(Code::NoSuchJoint, "tag '{}' is on '{}', which is no joint or node; {}", rule->name, rule->joint,
                 joint_hint(scene, rule->joint));
        }
        tags.insert(tags.begin(), {rule->name, *node, to_float({rule->offset, euler_rotation(rule->rotation)})});
    }
    for (std::uint32_t node = 0; node < scene.nodes.size(); ++node) {
        const std::string_view name = bare_name(scene.nodes[node].name);
        if (name.size() > prefix.size() && equal_ignoring_ascii_case(name.substr(0, prefix.size()), prefix) &&
            names.insert(name.substr(prefix.size())).second) {
            tags.push_back({std::string(name.substr(prefix.size())), node, {}});
        }
    }
    return tags;
}

} // namespace kiln::pipeline
