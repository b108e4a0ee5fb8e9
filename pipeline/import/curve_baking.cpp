#include "import/curve_baking.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace kiln::pipeline {
namespace {

bool is_neutral(const CurveMotion& motion, double value) {
    return is_visibility(motion.kind) ? value > 0.0 : value == 0.0;
}

} // namespace

std::vector<std::vector<const CurveMotion*>> telling_curves(std::span<const SourceTake> takes) {
    const auto key_of = [](const CurveMotion& motion) {
        return std::tuple(motion.node, motion.kind, std::string_view(motion.name));
    };
    std::set<decltype(key_of(CurveMotion()))> telling;
    for (const SourceTake& take : takes) {
        for (const CurveMotion& motion : take.curves) {
            if (!motion.keys.empty() || !is_neutral(motion, motion.saved) ||
                !is_neutral(motion, motion.at(take.start))) {
                telling.insert(key_of(motion));
            }
        }
    }
    std::vector<std::vector<const CurveMotion*>> curves;
    for (const SourceTake& take : takes) {
        std::vector<const CurveMotion*>& own = curves.emplace_back();
        decltype(telling) seen;
        const bool only_resets =
            take.motions.empty() && std::ranges::none_of(take.curves, [&](const CurveMotion& motion) {
                return telling.contains(key_of(motion));
            });
        for (const CurveMotion& motion : take.curves) {
            if ((only_resets ? motion.kind == CurveKind::Shape : telling.contains(key_of(motion))) &&
                seen.insert(key_of(motion)).second) {
                own.push_back(&motion);
            }
        }
    }
    return curves;
}

SourceCurve bake_curve(const CurveMotion& motion, const SourceTake& take, const SourceClip& clip, ClipBudget& budget) {
    const std::size_t per_frame = motion.is_curved ? 4 : 1;
    const std::size_t even_keys = motion.keys.empty() ? 1 : (clip.frame_count - 1) * per_frame + 1;
    budget.add_curve(even_keys + motion.keys.size() + motion.steps.size());
    // By the time in frames, the seconds at which the values before and after it are read.
    std::map<double, std::pair<double, double>> times;
    const auto add = [&](double seconds, double margin) {
        const double exact = (seconds - take.start) * clip.frame_rate;
        const double frame = is_on_a_frame(exact) ? std::round(exact) + 0.0 : exact;
        if (frame >= (margin > 0.0 ? frame_slack : 0.0) && frame <= static_cast<double>(clip.frame_count - 1)) {
            times.try_emplace(frame, seconds - margin, std::min(seconds, take.end) + margin);
        }
    };
    std::ranges::for_each(motion.steps, [&](double seconds) { add(seconds, step_margin); });
    for (std::size_t key = 0; key < even_keys; ++key) {
        const double frame = static_cast<double>(key) / static_cast<double>(per_frame);
        const double seconds = std::min(take.start + frame / clip.frame_rate, take.end);
        times.try_emplace(frame, seconds, seconds);
    }
    std::ranges::for_each(motion.keys, [&](double seconds) { add(seconds, 0.0); });

    SourceCurve curve{motion.node, motion.kind, motion.name};
    const auto value_at = [&](double seconds) {
        const double value = motion.at(std::min(seconds, take.end + step_margin));
        return !is_visibility(motion.kind) ? value : value > 0.0 ? 1.0 : 0.0;
    };
    for (const auto& [frame, seconds] : times) {
        curve.keys.push_back({frame, value_at(seconds.first)});
        if (seconds.second > seconds.first && value_at(seconds.second) != curve.keys.back().value) {
            curve.keys.push_back({frame, value_at(seconds.second)});
        }
    }
    return curve;
}

} // namespace kiln::pipeline
