#include "cook/animation/merge_sets.hpp"

#include <algorithm>
#include <set>

#include "base/paths.hpp"
#include "base/text.hpp"
#include "cook/animation/retarget_clips.hpp"
#include "cook/scene/prepare.hpp"
#include "kiln/binding.hpp"

namespace kiln::pipeline {
namespace {

/// What programs call a take that the artist did not name.
bool is_stock_name(std::string_view name) {
    const std::set<std::string_view> stock = {
        "mixamo.com", "take",      "anim",    "animation",    "animstack",   "action",   "armatureaction",
        "scene",      "clip",      "default", "default take", "unreal take", "timeline", "baselayer",
        "layer",      "keyframes", ""};
    const std::string folded = fold(name);
    return stock.contains(std::string_view(folded).substr(0, folded.find_last_not_of("0123456789 ._") + 1));
}

} // namespace

std::vector<std::uint32_t> SetMerger::add_joints(const SourceScene& scene, const std::string& name) {
    const std::vector<bool> is_joint = set_joints(scene);
    std::vector<std::uint32_t> numbers(scene.nodes.size(), no_index);
    std::set<std::string_view> bare_names;
    for (std::size_t index = 0; index < numbers.size(); ++index) {
        const SourceNode& node = scene.nodes[index];
        if (!is_joint[index]) {
            continue;
        }
        const std::uint32_t parent = node.parent == no_index ? no_index : numbers[node.parent];
        // Two rigs in one file differ only in their prefixes.
        const std::string key =
            bare_names.insert(bare_name(node.name)).second ? std::string(bare_name(node.name)) : "|" + node.name;
        const auto [entry, is_new] = joints_.try_emplace(key, merged_.nodes.size());
        numbers[index] = entry->second;
        if (is_new) {
            merged_.nodes.push_back({node.name, parent, node.transform});
            joint_files_.push_back(name);
        } else if (const std::uint32_t earlier = merged_.nodes[entry->second].parent; earlier != parent) {
            const auto under = [this](std::uint32_t above) {
                return above == no_index ? "at the top" : "under '" + merged_.nodes[above].name + "'";
            };
            throw Failure(Code::SetMismatch,
                          fmt::format("joint '{}' is {} here, and {} in {}; export both from one rig, or make two sets",
                                      node.name, under(parent), under(earlier), joint_files_[entry->second]),
                          {name});
        }
    }
    return numbers;
}

void SetMerger::add(SourceScene scene, const std::string& name, const Settings& own) {
    if (scene.clips.empty()) {
        return;
    }
    if (own.animation.tolerance && !settings_.animation.tolerance) {
        animation_.tolerance =
            std::min(*own.animation.tolerance, animation_.tolerance.value_or(*own.animation.tolerance));
    }
    name_joints_uniquely(scene);
    const std::size_t joints_before = merged_.nodes.size();
    const std::vector<std::uint32_t> numbers = add_joints(scene, name);
    if (joints_before > 0 && are_other_humanoids(merged_, scene)) {
        throw Failure(Code::SetMismatch,
                      fmt::format("its skeleton has other bone axes or units than that of {}; give the set a "
                                  "'retarget_to', or make two sets",
                                  joint_files_.front()),
                      {name});
    }
    for (SourceClip& clip : scene.clips) {
        clip.name = scene.clips.size() == 1 && !clip.named_by_rule && is_stock_name(clip.name)
                        ? std::string(stem_of(name))
                        : clip.name;
        if (const auto [first, is_new] = clip_files_.try_emplace(clip.name, name); !is_new) {
            throw Failure(
                Code::SetMismatch,
                fmt::format("{} has a clip named '{}' too; rename one with a rule's 'clips'", first->second, clip.name),
                {name});
        }
        std::vector<bool> tracked(numbers.size());
        for (SourceTrack& track : clip.tracks) {
            tracked[track.node] = true;
            track.node = numbers[track.node];
            bytes_ += track.frames.size() * sizeof(SourceTransform);
        }
        for (SourceCurve& curve : clip.curves) {
            curve.node = no_index;
            bytes_ += curve.keys.size() * sizeof(CurveKey);
        }
        for (std::size_t node = 0; node < numbers.size() && !clip.tracks.empty(); ++node) {
            if (numbers[node] != no_index && !tracked[node] &&
                scene.nodes[node].transform != merged_.nodes[numbers[node]].transform) {
                clip.tracks.push_back({numbers[node], {scene.nodes[node].transform}});
            }
        }
        settings_.limits.memory_bytes.check(bytes_, "bytes of baked frames");
        merged_.clips.push_back(std::move(clip));
    }
}

SourceScene SetMerger::finish(Diagnostics& diagnostics) && {
    edit_clips(merged_, settings_.animation.edits, "", diagnostics);
    if (merged_.clips.empty()) {
        fail(Code::NoGeometry, "none of the set's files has a clip that is kept; correct its 'match'");
    }
    return std::move(merged_);
}

} // namespace kiln::pipeline
