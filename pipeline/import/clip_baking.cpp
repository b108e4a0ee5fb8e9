#include "import/clip_baking.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/parallel.hpp"
#include "import/curve_baking.hpp"

namespace kiln::pipeline {
namespace {

double rate_of_keys(const SourceTake& take) {
    for (const double rate : {30.0, 24.0, 25.0, 60.0, 48.0, 50.0, 120.0, 100.0}) {
        const auto fits = [&](const auto& motion) {
            return std::ranges::all_of(motion.keys,
                                       [&](double key) { return is_on_a_frame((key - take.start) * rate); });
        };
        if (take.motions.empty() ? std::ranges::all_of(take.curves, fits) : std::ranges::all_of(take.motions, fits)) {
            return rate;
        }
    }
    return 60.0;
}

/// The seconds at which a clip's keys at one time are read: the same twice, unless there is a step.
struct KeySeconds {
    double before = 0.0;
    double after = 0.0;
};

class TakeBaker {
public:
    /// `metres` has, for each node, the length in metres of one unit of its translation.
    TakeBaker(const SourceTake& take, std::span<const double> metres, SourceClip& clip)
        : take_(take), metres_(metres), clip_(clip) {}

    /// Chooses the clip's key times.
    void plan(bool keeps_dense_keys) {
        std::vector<Needs> needs(take_.motions.size());
        parallel_runs(needs.size(), motions_per_task, [&](std::size_t first, std::size_t end) {
            for (std::size_t index = first; index < end; ++index) {
                needs[index] = needs_of(take_.motions[index], keeps_dense_keys);
            }
        });
        // Nodes with unrelated key times would multiply each other's keys, so times are merged within a short span.
        constexpr double least_slots_per_frame = 64;
        constexpr double slots_per_key = 8;
        double slots = least_slots_per_frame;
        for (const Needs& own : needs) {
            const auto count = static_cast<double>(own.keys.size() + own.steps.size());
            slots = std::max(slots, std::ceil(slots_per_key * count / static_cast<double>(clip_.frame_count)));
        }
        std::map<double, double> times_by_slot;
        const auto entry_for = [&](double seconds) -> KeySeconds& {
            const double exact = frames_at(seconds);
            const double time = is_on_a_frame(exact)
                                    ? std::round(exact)
                                    : times_by_slot.try_emplace(std::floor(exact * slots), exact).first->second;
            return extra_.try_emplace(time, KeySeconds{seconds, seconds}).first->second;
        };
        for (const Needs& own : needs) {
            for (const double step : own.steps) {
                KeySeconds& entry = entry_for(step);
                entry = {std::min(entry.before, step - step_margin), std::max(entry.after, step + step_margin)};
            }
        }
        for (const Needs& own : needs) {
            std::ranges::for_each(own.keys, entry_for);
        }
        list_keys();
    }

    void bake() {
        clip_.tracks.resize(take_.motions.size());
        parallel_runs(clip_.tracks.size(), motions_per_task, [&](std::size_t first, std::size_t end) {
            for (std::size_t index = first; index < end; ++index) {
                const NodeMotion& motion = take_.motions[index];
                std::vector<SourceTransform> keys(motion.keys.empty() ? 1 : seconds_.size());
                for (std::size_t key = 0; key < keys.size(); ++key) {
                    keys[key] = motion.at(seconds_[key]);
                }
                clip_.tracks[index] = make_track(motion.node, std::move(keys));
            }
        });
    }

private:
    static constexpr std::size_t motions_per_task = 8;

    /// The times at which a node needs more than the frames give it.
    struct Needs {
        std::vector<double> keys;
        std::vector<double> steps;
    };

    [[nodiscard]] double frames_at(double seconds) const { return (seconds - take_.start) * clip_.frame_rate; }
    [[nodiscard]] double seconds_at(double frame) const {
        return std::min(take_.start + frame / clip_.frame_rate, take_.end);
    }

    /// Returns whether two transforms are farther apart than a small part of any tolerance.
    [[nodiscard]] bool differ(const SourceTransform& a, const SourceTransform& b, std::uint32_t node,
                              double least) const {
        const double turn = std::min(glm::length(a.rotation - b.rotation), glm::length(a.rotation + b.rotation));
        return glm::distance(a.translation, b.translation) * metres_[node] > least || 2 * turn > least ||
               glm::distance(a.scale, b.scale) > least * glm::length(a.scale);
    }

    [[nodiscard]] Needs needs_of(const NodeMotion& motion, bool keeps_dense_keys) const {
        constexpr double least_deviation = 2e-5;
        // Other curves of the node go on moving within the margin of a step.
        constexpr double least_jump = 1e-4;
        const auto last_frame = static_cast<double>(clip_.frame_count - 1);
        Needs needs;
        for (const double step : motion.steps) {
            const double time = frames_at(step);
            if (time >= frame_slack && time < last_frame + frame_slack && step <= take_.end + step_margin &&
                differ(motion.at(step - step_margin), motion.at(step + step_margin), motion.node, least_jump)) {
                needs.steps.push_back(step);
            }
        }
        for (const double key : keeps_dense_keys ? std::span(motion.keys) : std::span<const double>()) {
            const double time = frames_at(key);
            if (time <= 0.0 || time >= last_frame || key > take_.end || is_on_a_frame(time)) {
                continue;
            }
            if (deviates(motion, std::floor(time), time, std::ceil(time), least_deviation)) {
                needs.keys.push_back(key);
            }
        }
        for (std::size_t frame = 0; motion.is_curved && keeps_dense_keys && frame + 1 < clip_.frame_count; ++frame) {
            follow_curve(motion, static_cast<double>(frame), 1.0, needs);
        }
        return needs;
    }

    /// Returns whether a node is off the straight way between two times. The times are in frames.
    [[nodiscard]] bool deviates(const NodeMotion& motion, double start, double time, double end, double least) const {
        const double share = (time - start) / (end - start);
        const SourceTransform from = motion.at(seconds_at(start));
        const SourceTransform to = motion.at(seconds_at(end));
        const SourceTransform between{glm::mix(from.translation, to.translation, share),
                                      turn_between(from.rotation, to.rotation, share),
                                      glm::mix(from.scale, to.scale, share)};
        return differ(motion.at(seconds_at(time)), between, motion.node, least);
    }

    /// Halves a span of frames until straight lines follow the curve.
    void follow_curve(const NodeMotion& motion, double start, double span, Needs& needs) const {
        constexpr double least_deviation = 5e-4;
        constexpr double shortest_span = 1.0 / 16;
        const auto is_missed = [&](double share) {
            return deviates(motion, start, start + share * span, start + span, least_deviation);
        };
        if (span > shortest_span && std::ranges::any_of(std::array{0.25, 0.5, 0.75}, is_missed)) {
            needs.keys.push_back(seconds_at(start + span / 2));
            follow_curve(motion, start, span / 2, needs);
            follow_curve(motion, start + span / 2, span / 2, needs);
        }
    }

    void list_keys() {
        const bool is_uniform = extra_.empty();
        for (std::size_t frame = 0; frame < clip_.frame_count; ++frame) {
            const double seconds = seconds_at(static_cast<double>(frame));
            if (is_uniform) {
                seconds_.push_back(seconds);
            } else {
                extra_.try_emplace(static_cast<double>(frame), KeySeconds{seconds, seconds});
            }
        }
        for (const auto& [time, seconds] : extra_) {
            seconds_.push_back(seconds.before);
            if (seconds.after != seconds.before) {
                seconds_.push_back(seconds.after);
            }
            clip_.key_times.resize(seconds_.size(), time);
        }
        extra_.clear();
    }

    const SourceTake& take_;
    std::span<const double> metres_;
    SourceClip& clip_;
    /// By the time in frames.
    std::map<double, KeySeconds> extra_;
    /// For each of the clip's keys.
    std::vector<double> seconds_;
};

} // namespace

void bake_takes(std::span<const SourceTake> takes, const ImportContext& context, SourceScene& scene) {
    const std::vector<glm::dmat4> matrices = rest_matrices(scene);
    std::vector<double> metres;
    metres.reserve(scene.nodes.size());
    for (const SourceNode& node : scene.nodes) {
        const double scale = node.parent == no_index ? 1.0 : largest_scale(matrices[node.parent]);
        metres.push_back(scene.metres_per_unit * (scale > 0.0 ? scale : 1.0));
    }
    ClipBudget budget(context.limits);
    std::vector<TakeBaker> bakers;
    scene.clips.reserve(scene.clips.size() + takes.size());
    const std::vector<std::vector<const CurveMotion*>> all_curves = telling_curves(takes);
    for (std::size_t number = 0; number < takes.size(); ++number) {
        const SourceTake& take = takes[number];
        if (take.motions.empty() && all_curves[number].empty()) {
            continue;
        }
        const double rate =
            context.settings.frame_rate.value_or(take.frame_rate > 0 ? take.frame_rate : rate_of_keys(take));
        SourceClip& clip =
            scene.clips.emplace_back(budget.start_clip(take.name, take.start, take.end, rate, take.motions.size()));
        clip.loop = take.loop;
        for (const auto& [name, seconds] : take.events) {
            clip.events.push_back(
                {name, std::clamp((seconds - take.start) * rate, 0.0, static_cast<double>(clip.frame_count - 1))});
        }
        std::ranges::stable_sort(clip.events, {}, &SourceEvent::frame);
        for (const CurveMotion* motion : all_curves[number]) {
            clip.curves.push_back(bake_curve(*motion, take, clip, budget));
        }
        // A rate from the settings asks for resampling.
        bakers.emplace_back(take, metres, clip).plan(!context.settings.frame_rate);
        budget.add_keys(clip, take.motions.size());
    }
    parallel_for(bakers.size(), [&bakers](std::size_t index) { bakers[index].bake(); });
}

} // namespace kiln::pipeline
