// What an animator does in every frame. The rest of it is compiled for size.

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <new>

#include "animation/animator_state.hpp"
#include "format/components.hpp"
#include "kiln/pose.hpp"
#include "kiln/sampling.hpp"
#include "retargeting.hpp"
#include "vectors.hpp"

namespace kiln {
namespace detail {
namespace {

/// For memory that lasts as long as a thread, and so may outlive a game's own allocator.
template <class Value>
struct SystemAllocator {
    using value_type = Value;

    SystemAllocator() = default;
    template <class Other>
    explicit SystemAllocator(const SystemAllocator<Other>& /*other*/) {}

    Value* allocate(std::size_t count) {
        void* memory = std::malloc(count * sizeof(Value));
        return memory != nullptr ? static_cast<Value*>(memory) : throw std::bad_alloc();
    }
    void deallocate(Value* values, std::size_t /*count*/) { std::free(values); }
    friend bool operator==(SystemAllocator, SystemAllocator) = default;
};

template <class Value>
using ThreadVector = std::vector<Value, SystemAllocator<Value>>;

/// Room to work in. It is the thread's, so that a crowd shares it.
struct Workspace {
    ThreadVector<float> scratch;
    ThreadVector<Transform> set_pose;
    std::array<ThreadVector<Transform>, 4> poses;
    std::array<ThreadVector<float>, 3> values;
};

Workspace& workspace() {
    thread_local Workspace room;
    return room;
}

template <class Value>
std::span<Value> room_for(std::size_t count, ThreadVector<Value>& values) {
    if (values.size() < count) {
        values.resize(count);
    }
    return std::span(values).first(count);
}

void prefetch_bytes(const void* first, std::size_t size) {
    constexpr std::size_t cache_line = 64;
    for (std::size_t at = 0; at < size; at += cache_line) {
        KILN_PREFETCH(static_cast<const char*>(first) + at);
    }
}

float total_weight(const Layer& layer) {
    float total = 0.0F;
    for (const Track& track : layer.tracks()) {
        total += track.weight;
    }
    return total;
}

/// Lays an animator's layers over each other.
class PoseMixer {
public:
    explicit PoseMixer(Animator::State& state) : state_(state), pose_(state.pose) {}

    void add(const Layer& layer) {
        const float total = total_weight(layer);
        const float weight = std::min(total, 1.0F) * layer.weight;
        if (!(weight > 0.0F)) {
            return;
        }
        const bool replaces = weight >= 1.0F && layer.mask.empty() && !layer.additive;
        if (const Track& only = layer.tracks().front(); replaces && layer.count == 1 && only.heads.size() == 1) {
            lay(only.heads.front(), only.heads.front().time, pose_);
            return;
        }
        // A node that a clip does not move counts with the pose of the layers below.
        const std::span<Transform> copy = copy_of(pose_, 0);
        const std::span<Transform> mixed = replaces ? pose_ : copy;
        const std::span<Transform> below = replaces ? copy : pose_;
        const Binding* last = nullptr;
        std::span<Transform> own;
        float sum = 0.0F;
        for (const Track& track : layer.tracks()) {
            for (const Playhead& head : track.heads) {
                const float share = track.weight * head.share;
                if (share > 0.0F && sum == 0.0F) {
                    layer.additive ? lay_additive(head, mixed) : lay(head, head.time, mixed);
                } else if (share > 0.0F) {
                    const Binding* binding = head.clip.only_curves ? nullptr : state_.sets[head.set].binding.get();
                    own = binding == last && binding != nullptr && !layer.additive ? own : copy_of(below, 1);
                    last = binding;
                    layer.additive ? lay_additive(head, own) : lay(head, head.time, own);
                    kernels_.blend(mixed, own, share / (sum + share), {});
                }
                sum += share;
            }
        }
        if (!replaces) {
            kernels_.blend(pose_, mixed, weight, layer.mask);
        }
    }

private:
    std::span<Transform> copy_of(std::span<const Transform> pose, std::size_t buffer) {
        const std::span<Transform> copy = room_for(pose.size(), room_.poses[buffer]);
        std::ranges::copy(pose, copy.begin());
        return copy;
    }

    void lay(const Playhead& head, double seconds, std::span<Transform> onto) {
        const Clip& clip = head.clip;
        if (!clip.only_curves) {
            const std::span<Transform> set_pose = room_for(clip.joint_count, room_.set_pose);
            kernels_.sample(clip, frames_at(clip, static_cast<float>(seconds)),
                            room_for(sample_scratch_size(clip.joint_count), room_.scratch), set_pose);
            apply_pose(kernels_, *state_.sets[head.set].binding, set_pose, onto);
        }
    }

    void lay_additive(const Playhead& head, std::span<Transform> onto) {
        const std::span<Transform> first = copy_of(pose_, 2);
        const std::span<Transform> now = copy_of(pose_, 3);
        lay(head, 0.0, first);
        lay(head, head.time, now);
        add_pose(onto, first, now);
    }

    Animator::State& state_;
    std::span<Transform> pose_;
    const Kernels& kernels_ = best_kernels();
    Workspace& room_ = workspace();
};

/// Returns how much of the body a playhead of this layer moves: nothing if it is masked away, or is for an arm.
float hold_on_body(const Animator::State& state, const Layer& layer, const Playhead& head) {
    const std::int32_t body = state.sets[head.set].binding->body;
    return body < 0 || head.clip.only_curves ? 0.0F : layer.mask.empty() ? 1.0F : layer.mask[body];
}

void advance_layer(Animator::State& state, std::size_t number, float seconds) {
    Layer& layer = state.layers[number];
    std::vector<PassedEvent>& events = state.events;
    const std::size_t events_below = events.size();
    const float step = layer.paused ? 0.0F : seconds;
    Transform motion;
    float total = 0.0F;
    float held = 0.0F;
    for (Track& track : layer.tracks()) {
        const std::size_t first_event = events.size();
        std::size_t most_events = first_event;
        for (const Playhead& head : track.heads) {
            most_events += 2 * head.clip.events.size();
        }
        events.reserve(most_events);
        track.advance(step, &track == layer.current() ? &events : nullptr);
        // The mean of its weight before and after, so that a fade gives the same at any step.
        const float before = std::exchange(track.weight, std::clamp(track.weight + track.fade_rate * step, 0.0F, 1.0F));
        total += (before + track.weight) / 2;
        for (PassedEvent& event : std::span(events).subspan(first_event)) {
            event.layer = number;
            event.weight *= track.weight * layer.weight;
        }
        for (Playhead& head : track.heads) {
            const float weight = (before + track.weight) / 2 * head.share * hold_on_body(state, layer, head);
            held += weight;
            if (weight > 0.0F && (!head.clip.travel.empty() || weight < held)) {
                motion =
                    format::interpolate(motion, state.sets[head.set].binding->to_model(head.travel), weight / held);
            }
        }
    }
    const float cover = layer.weight * held / std::max(total, 1.0F);
    if (cover > 0.0F && layer.additive) {
        state.root_motion = combined(state.root_motion, format::interpolate({}, motion, cover));
    } else if (cover > 0.0F) {
        state.root_motion = cover >= 1.0F ? motion : format::interpolate(state.root_motion, motion, cover);
        for (PassedEvent& event : std::span(events).first(events_below)) {
            event.weight *= std::max(1 - cover, 0.0F);
        }
    }
    // Rounding must not leave one behind when the new one has taken over.
    const bool taken_over = layer.current() != nullptr && layer.current()->weight >= 1.0F;
    layer.remove_if(
        [taken_over](const Track& track) { return track.fade_rate < 0.0F && (track.weight <= 0.0F || taken_over); });
}

/// A curve that a clip does not have counts with its value in the layers below.
void add_curves(Animator::State& state, const Layer& layer) {
    auto& [now, first, changes] = workspace().values;
    const float factor = layer.weight / std::max(total_weight(layer), 1.0F);
    changes.assign(state.values.size(), 0.0F);
    for (const Track& track : layer.tracks()) {
        for (const Playhead& head : track.heads) {
            const float weight = factor * track.weight * head.share;
            if (head.clip.curves.tracks.empty() || !(weight > 0.0F)) {
                continue;
            }
            sample_curves(head.clip, static_cast<float>(head.time), room_for(head.clip.curves.set_count, now));
            if (layer.additive) {
                sample_curves(head.clip, 0.0F, room_for(head.clip.curves.set_count, first));
            }
            for (const auto& [curve, place] : state.sets[head.set].curves) {
                const float change = now[curve] - (layer.additive ? first[curve] : state.values[place]);
                changes[place] += std::isnan(change) ? 0.0F : weight * change;
            }
        }
    }
    std::ranges::transform(state.values, changes, state.values.begin(), std::plus());
}

} // namespace

void Layer::move_to_end(std::size_t index) {
    for (; index + 1 < count; ++index) {
        std::swap(slots[index], slots[index + 1]);
    }
}

} // namespace detail

void Animator::State::prefetch(int depth) const {
    if (depth == 0) {
        detail::prefetch_bytes(this, sizeof(State));
        return;
    }
    detail::prefetch_bytes(sets.data(), depth == 1 ? sets.size() * sizeof(detail::BoundSet) : 0);
    for (const detail::Layer& layer : layers) {
        if (depth == 1) {
            detail::prefetch_bytes(&layer, sizeof layer / 2);
        } else if (const std::vector<detail::Playhead>& heads = layer.slots[0].heads; layer.count > 0) {
            detail::prefetch_bytes(heads.data(), heads.size() * sizeof(detail::Playhead));
        }
    }
}

void Animator::State::advance(float seconds) {
    for (std::size_t layer = 0; layer < layers.size(); ++layer) {
        detail::advance_layer(*this, layer, seconds);
    }
    held_weight = std::max(held_weight + held_fade_rate * seconds, 0.0F);
}

void Animator::State::find_pose() {
    pose.assign(rest_pose.begin(), rest_pose.end());
    detail::PoseMixer mixer(*this);
    for (const detail::Layer& layer : layers) {
        mixer.add(layer);
    }
    if (held_weight > 0.0F) {
        blend_pose(pose, held_pose, held_weight);
    }
    model_matrices(parents, pose, matrices);
}

void Animator::State::find_values() {
    values = rest_values;
    visibility.clear();
    if (values.empty()) {
        return;
    }
    for (const detail::Layer& layer : layers) {
        if (layer.curves && layer.count > 0) {
            detail::add_curves(*this, layer);
        }
    }
    for (std::size_t shape = 0; shape < fixed_weights.size(); ++shape) {
        values[shape] = std::isnan(fixed_weights[shape]) ? values[shape] : fixed_weights[shape];
    }
    std::size_t place = values.size() - named_curves.size();
    for (const detail::NamedCurve& curve : named_curves) {
        const bool is_shown = values[place] >= 0.5F;
        if (is_visibility(curve.names.kind) && is_shown != (rest_values[place] >= 0.5F)) {
            visibility.push_back({static_cast<std::uint32_t>(curve.node), is_shown ? Visibility::Shown
                                                                          : curve.names.kind == CurveKind::Visibility
                                                                              ? Visibility::Hidden
                                                                              : Visibility::HiddenAlone});
        }
        ++place;
    }
}

void Animator::update(float seconds) {
    State& state = *state_;
    state.events.clear();
    state.root_motion = {};
    if (seconds > 0.0F && std::isfinite(seconds)) {
        state.advance(seconds);
    }
    state.find_pose();
    state.find_values();
}

} // namespace kiln
