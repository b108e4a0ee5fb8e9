#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "base/unique_names.hpp"
#include "cook/scene/prepare.hpp"

namespace kiln::pipeline {
namespace {

std::int64_t last_frame(const SourceClip& clip) {
    return clip.first_frame + static_cast<std::int64_t>(clip.frame_count) - 1;
}

std::string without_prefix(const std::string& name) {
    const std::size_t bar = name.rfind('|');
    return bar == std::string::npos || bar + 1 == name.size() ? name : name.substr(bar + 1);
}

/// Blender names a take `Armature|Walk`. The prefix goes where the rest still tells the clips apart.
void name_clips(std::vector<SourceClip>& clips) {
    std::map<std::string, int> uses;
    for (const SourceClip& clip : clips) {
        ++uses[without_prefix(clip.name)];
    }
    UniqueNames names;
    for (SourceClip& clip : clips) {
        const std::string name = uses[without_prefix(clip.name)] == 1 ? without_prefix(clip.name) : clip.name;
        clip.name = names.claim(name.empty() ? "clip" : name);
    }
}

const SourceClip& take_for(const ClipCut& cut, const std::vector<SourceClip>& takes, Diagnostics& diagnostics) {
    std::vector<const SourceClip*> fitting;
    std::string described;
    for (const SourceClip& take : takes) {
        const std::int64_t first = cut.first.value_or(take.first_frame);
        const std::int64_t last = cut.last ? *cut.last : last_frame(take);
        const bool named =
            cut.take.empty() || fold(without_prefix(cut.take)) == fold(take.name) || fold(cut.take) == fold(take.name);
        if (named && take.first_frame <= first && first <= last && last <= last_frame(take)) {
            fitting.push_back(&take);
        }
        described += fmt::format("{}'{}', frames {} to {}", described.empty() ? "" : "; ", take.name, take.first_frame,
                                 last_frame(take));
    }
    if (fitting.empty()) {
        fail(Code::ClipRange, "clip '{}' lies outside the file's animation ({}); correct it in kiln.toml", cut.name,
             takes.empty() ? "it has none" : described);
    }
    if (fitting.size() > 1) {
        diagnostics.warn(Code::ClipTake,
                         fmt::format("clip '{}' fits {} takes and is cut from '{}'; choose one with take = \"...\"",
                                     cut.name, fitting.size(), fitting.front()->name));
    }
    return *fitting.front();
}

SourceCurve cut_curve(const SourceCurve& whole, double start, double end) {
    SourceCurve curve{whole.node, whole.kind, whole.name, {{0.0, whole.at(start)}}};
    const auto first = std::ranges::upper_bound(whole.keys, start, {}, &CurveKey::frame);
    for (auto key = first; key != whole.keys.end() && key->frame <= end; ++key) {
        curve.keys.push_back({key->frame - start, key->value});
    }
    return curve;
}

SourceClip cut_clip(const ClipCut& cut, const SourceClip& take) {
    const std::int32_t first = cut.first.value_or(take.first_frame);
    const std::int64_t count = (cut.last ? *cut.last : last_frame(take)) - first + 1;
    SourceClip clip{cut.name, first, static_cast<std::size_t>(count), take.frame_rate, {}};
    std::ptrdiff_t first_key = first - take.first_frame;
    std::ptrdiff_t key_count = count;
    if (!take.key_times.empty()) {
        // At a step, a cut starts and ends with the pose that the frame shows, which is the later of the two.
        const auto start = static_cast<double>(first_key);
        const auto begin = std::ranges::upper_bound(take.key_times, start) - 1;
        const auto end = std::ranges::upper_bound(take.key_times, start + static_cast<double>(count - 1));
        first_key = begin - take.key_times.begin();
        key_count = end - begin;
        if (key_count > count) {
            std::transform(begin, end, std::back_inserter(clip.key_times),
                           [start](double time) { return time - start; });
        }
    }
    for (const SourceTrack& track : take.tracks) {
        const auto start = track.frames.begin() + (track.frames.size() == 1 ? 0 : first_key);
        clip.tracks.push_back(make_track(track.node, {start, start + (track.frames.size() == 1 ? 1 : key_count)}));
    }
    for (const SourceCurve& curve : take.curves) {
        const auto start = static_cast<double>(first - take.first_frame);
        clip.curves.push_back(cut_curve(curve, start, start + static_cast<double>(count - 1)));
    }
    return clip;
}

} // namespace

void prepare_clips(SourceScene& scene, std::span<const ClipCut> cuts, Diagnostics& diagnostics) {
    name_clips(scene.clips);
    std::vector<SourceClip> clips;
    std::vector<SourceClip> marked_takes;
    for (const ClipCut& cut : cuts) {
        const auto take = std::find_if(scene.clips.begin(), scene.clips.end(),
                                       [&cut](const SourceClip& one) { return one.name == cut.name; });
        const bool is_whole_take = take != scene.clips.end() && !cut.first && !cut.last && cut.take.empty();
        SourceClip& clip =
            clips.emplace_back(cut_clip(cut, is_whole_take ? *take : take_for(cut, scene.clips, diagnostics)));
        clip.named_by_rule = true;
        mark_clip(clip, cut.marks);
        if (is_whole_take) {
            marked_takes.push_back(clip);
        }
    }
    // Entries that only say more about takes cut nothing, so the other takes stay.
    if (marked_takes.size() == cuts.size()) {
        for (SourceClip& marked : marked_takes) {
            *std::find_if(scene.clips.begin(), scene.clips.end(),
                          [&marked](const SourceClip& one) { return one.name == marked.name; }) = marked;
        }
        return;
    }
    scene.clips = std::move(clips);
}

} // namespace kiln::pipeline
