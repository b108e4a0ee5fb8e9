#include "kiln/animator.hpp"

#include <algorithm>
#include <cmath>

#include "animation/animator_state.hpp"
#include "animation/name_lists.hpp"
#include "kiln/names.hpp"

namespace kiln {
namespace {

using detail::BoundSet;
using detail::Layer;
using detail::Playhead;
using detail::Track;

constexpr std::size_t most_layers = 16;

tl::unexpected<Error> refuse(ErrorCode code, std::string cause) {
    return tl::unexpected(Error{code, "animator", std::move(cause)});
}

std::optional<std::size_t> find_joint(const Model& model, std::string_view name) {
    const std::optional<Tag> tag = model.find_tag(name);
    return tag ? std::optional(tag->node) : std::nullopt;
}

std::vector<float> mask_of(const Model& model, const std::vector<std::pair<std::string, float>>& branches) {
    constexpr float inherited = -1.0F;
    std::vector<float> mask(branches.empty() ? 0 : model.node_count(), inherited);
    float at_top = 1.0F;
    for (const auto& [name, weight] : branches) {
        at_top = weight > 0.0F ? 0.0F : at_top;
        if (const std::optional<std::size_t> node = find_joint(model, name)) {
            mask[*node] = weight;
        }
    }
    for (std::size_t node = 0; node < mask.size(); ++node) {
        const std::int32_t parent = model.parents()[node];
        mask[node] = mask[node] != inherited ? mask[node] : parent < 0 ? at_top : mask[parent];
    }
    return mask;
}

void fade_out(Layer& layer, float seconds) {
    const bool fades = seconds > 0.0F;
    layer.remove_if([fades](const Track& track) { return !fades || track.weight <= 0.0F; });
    for (Track& track : layer.tracks()) {
        track.fade_rate = -track.weight / seconds;
    }
}

/// Returns a track after the layer's others, which still has an earlier one's content.
Track& add_track(Layer& layer) {
    if (layer.count == Layer::most_tracks) {
        layer.move_to_end(std::ranges::min_element(layer.slots, {}, &Track::weight) - layer.slots.begin());
        const Track& gone = layer.slots[--layer.count];
        layer.tracks().back().weight += gone.weight;
        layer.tracks().back().fade_rate += gone.fade_rate;
    }
    return layer.slots[layer.count++];
}

Result<Layer*> layer_at(Animator::State& state, std::size_t number) {
    if (!state.model) {
        return refuse(ErrorCode::Stale, "its instance has been removed, or is not of a model");
    }
    if (number >= most_layers) {
        return refuse(ErrorCode::OutOfRange, "layers go from 0 to 15");
    }
    state.layers.resize(std::max(state.layers.size(), number + 1));
    return &state.layers[number];
}

Track* current_track(Animator::State& state, std::size_t layer) {
    return layer < state.layers.size() ? state.layers[layer].current() : nullptr;
}

std::uint64_t hash_of_name(std::string_view name) {
    return hash_bytes(std::as_bytes(std::span(name))).low;
}

/// Returns a playhead at the clip's start, or nothing if no bound set has the clip.
std::optional<Playhead> playhead_of(const Animator::State& state, const ClipId& id) {
    const auto bound = std::ranges::find(state.sets, id.set, [](const BoundSet& one) { return one.set.ref(); });
    const std::size_t count = bound == state.sets.end() ? 0 : bound->set->clip_count();
    // After a reload, the clip may have another index.
    for (std::size_t step = 0; step < count; ++step) {
        if (const Clip clip = bound->set->clip((id.index + step) % count); hash_of_name(clip.name) == id.name_hash) {
            return Playhead{.set = static_cast<std::size_t>(bound - state.sets.begin()), .clip = clip};
        }
    }
    return std::nullopt;
}

bool plays(const Animator::State& state, const Track& track, std::span<const MixedClip> clips) {
    return std::ranges::equal(track.heads, clips, [&state](const Playhead& head, const MixedClip& wanted) {
        return state.sets[head.set].set.ref() == wanted.clip.set &&
               hash_of_name(head.clip.name) == wanted.clip.name_hash;
    });
}

/// Returns the track that goes on with the clips, or a new one with them at their start. The layer's others fade out.
Track& track_for(const Animator::State& state, Layer& layer, std::span<const MixedClip> clips,
                 const PlayOptions& options, bool& is_new) {
    std::size_t same = options.resume ? layer.count : 0;
    while (same > 0 && !plays(state, layer.slots[same - 1], clips)) {
        --same;
    }
    is_new = same == 0;
    if (!is_new && &layer.slots[same - 1] == layer.current()) {
        return layer.slots[same - 1];
    }
    if (!is_new) {
        layer.move_to_end(same - 1);
        --layer.count;
    }
    const std::size_t resumed = layer.count;
    fade_out(layer, options.fade);
    if (!is_new && layer.count != resumed) {
        std::swap(layer.slots[layer.count], layer.slots[resumed]);
    }
    Track& track = add_track(layer);
    layer.paused = false;
    track.weight = options.fade > 0.0F ? (is_new ? 0.0F : track.weight) : 1.0F;
    track.fade_rate = options.fade > 0.0F ? (1 - track.weight) / options.fade : 0.0F;
    track.heads.resize(is_new ? 0 : track.heads.size());
    for (const MixedClip& wanted : clips.first(is_new ? clips.size() : 0)) {
        track.heads.push_back(playhead_of(state, wanted.clip).value_or(Playhead()));
    }
    // The layer's next fades then need no new memory.
    for (Track& slot : layer.slots) {
        slot.heads.reserve(1);
    }
    return track;
}

Result<std::shared_ptr<const Binding>> binding_of(Animator::State& state, const BoundSet& bound) {
    std::vector<JointPair> joint_map;
    joint_map.reserve(bound.joint_map.size());
    for (const auto& [joint, node] : bound.joint_map) {
        joint_map.push_back({joint, node});
    }
    return state.bindings.get(state.model, bound.set, bound.retarget, joint_map);
}

void remove_set(Animator::State& state, std::size_t index) {
    state.events.clear();
    for (Layer& layer : state.layers) {
        layer.remove_if(
            [index](const Track& track) { return std::ranges::count(track.heads, index, &Playhead::set) > 0; });
        for (Track& track : layer.tracks()) {
            std::ranges::for_each(track.heads, [index](Playhead& head) { head.set -= head.set > index ? 1 : 0; });
        }
    }
    state.sets.erase(state.sets.begin() + static_cast<std::ptrdiff_t>(index));
}

void replace_set(Animator::State& state, std::size_t index, const Handle<AnimationSet>& set) {
    state.events.clear();
    for (Layer& layer : state.layers) {
        layer.remove_if([&](Track& track) {
            for (Playhead& head : track.heads) {
                const std::optional<Clip> clip = head.set == index ? set->find_clip(head.clip.name) : head.clip;
                if (!clip) {
                    return true;
                }
                head.clip = *clip;
            }
            track.fall_in_step();
            return false;
        });
    }
    state.sets[index].set = set;
}

void take_model(Animator::State& state, const Handle<Model>& model) {
    // What the game has set goes by indices, which another file may have in another order.
    std::vector<float> fixed(state.fixed_weights.empty() ? 0 : model->blend_shape_count(), NAN);
    for (std::size_t pair = 0; pair < fixed.size() * state.fixed_weights.size(); ++pair) {
        const BlendShape own = model->blend_shape(pair % fixed.size());
        const BlendShape old = state.model->blend_shape(pair / fixed.size());
        if (own.name == old.name && model->node_name(own.node) == state.model->node_name(old.node)) {
            fixed[pair % fixed.size()] = state.fixed_weights[pair / fixed.size()];
        }
    }
    state.fixed_weights = std::move(fixed);
    state.held_weight = std::ranges::equal(state.parents, model->parents()) ? state.held_weight : 0.0F;
    state.model = model;
    state.parents = model->parents();
    state.rest_pose = model->rest_pose();
    state.matrices.resize(model->node_count());
}

} // namespace

Animator::Animator(BindingCache& bindings, Handle<Model> model) : state_(std::make_unique<State>(State{bindings})) {
    take_up(std::exchange(model, {}));
}

Animator::Animator(Animator&& other) noexcept = default;
Animator& Animator::operator=(Animator&& other) noexcept = default;
Animator::~Animator() = default;

Result<void> Animator::bind(const Handle<AnimationSet>& set, const BindOptions& options) {
    State& state = *state_;
    if (const Result<Layer*> first = layer_at(state, 0); !first) {
        return tl::unexpected(first.error());
    }
    if (!state.bindings.cache().owns(set.ref())) {
        return refuse(ErrorCode::WrongName, "the set's handle is empty, or from another cache");
    }
    BoundSet bound{.set = set, .retarget = options.retarget};
    bound.alias = options.alias.empty() ? source_stem(state.bindings.cache().name(set.ref())) : options.alias;
    for (const JointPair& pair : options.joint_map) {
        bound.joint_map.emplace_back(pair.joint, pair.node);
    }
    return binding_of(state, bound).map([&](std::shared_ptr<const Binding> binding) {
        bound.binding = std::move(binding);
        const auto known = std::ranges::find(state.sets, set.ref(), [](const BoundSet& one) { return one.set.ref(); });
        if (known != state.sets.end() && known->set != set) {
            replace_set(state, known - state.sets.begin(), set);
        }
        (known != state.sets.end() ? *known : state.sets.emplace_back()) = std::move(bound);
        state.bind_curves();
    });
}

bool Animator::unbind(const Handle<AnimationSet>& set) {
    const auto known = std::ranges::find(state_->sets, set.ref(), [](const BoundSet& one) { return one.set.ref(); });
    if (known == state_->sets.end()) {
        return false;
    }
    remove_set(*state_, known - state_->sets.begin());
    state_->bind_curves();
    return true;
}

Result<ClipId> Animator::clip_id(std::string_view clip) const {
    const std::vector<BoundSet>& sets = state_->sets;
    for (std::size_t place = sets.size(); place-- > 0;) {
        const BoundSet* bound = &sets[place];
        const std::string_view rest = clip.starts_with(bound->alias) ? clip.substr(bound->alias.size()) : "?";
        const AnimationSet& set = *bound->set;
        std::optional<std::size_t> index = set.clip_index(clip);
        index = !index && rest.starts_with('/') ? set.clip_index(rest.substr(1)) : index;
        index = !index && rest.empty() && set.clip_count() == 1 ? 0 : index;
        if (index) {
            return ClipId{bound->set.ref(), static_cast<std::uint32_t>(*index), hash_of_name(set.clip(*index).name)};
        }
    }
    std::string known = sets.empty() ? "; no set is bound" : "";
    for (const BoundSet& bound : sets) {
        known += "; " + bound.alias + " has " +
                 first_names(bound.set->clip_count(), [&](std::size_t at) { return bound.set->clip(at).name; });
    }
    return refuse(ErrorCode::NotFound, "there is no clip '" + std::string(clip) + "'" + known);
}

Result<void> Animator::play(std::string_view clip, const PlayOptions& options) {
    return layer_at(*state_, options.layer)
        .and_then([&](Layer* /*layer*/) { return clip_id(clip); })
        .and_then([&](const ClipId& id) { return play(id, options); });
}

Result<void> Animator::play(const ClipId& clip, const PlayOptions& options) {
    return play_mix(std::array{MixedClip{clip}}, options);
}

Result<void> Animator::play_mix(std::span<const MixedClip> clips, const PlayOptions& options) {
    const Result<Layer*> layer = layer_at(*state_, options.layer);
    if (!layer) {
        return tl::unexpected(layer.error());
    }
    if (clips.empty() || !std::ranges::all_of(clips, [](const MixedClip& one) {
            return one.speed > 0.0F && std::isnormal(one.speed);
        })) {
        return refuse(ErrorCode::OutOfRange, "a mix needs a clip, and each of its clips a speed above 0");
    }
    if (!std::ranges::all_of(clips,
                             [this](const MixedClip& one) { return playhead_of(*state_, one.clip).has_value(); })) {
        return refuse(ErrorCode::NotFound, "no bound set has the clip of that id");
    }
    bool is_new = false;
    Track& track = track_for(*state_, **layer, clips, options, is_new);
    for (std::size_t index = 0; index < clips.size(); ++index) {
        track.heads[index].share = clips[index].weight;
        track.heads[index].rate = clips[index].speed;
    }
    track.normalise();
    track.speed = options.speed;
    const bool loop =
        options.loop.value_or(std::ranges::any_of(track.heads, [](const Playhead& head) { return head.clip.loop; }));
    if (is_new || loop != track.loop || options.sync != track.sync) {
        track.loop = loop;
        track.sync = options.sync;
        track.seek(is_new ? options.start.value_or(track.speed < 0.0F ? track.leader().clip.duration() : 0.0F)
                          : track.leader().time);
    }
    return {};
}

bool Animator::set_mix_weights(std::span<const float> weights, std::size_t layer) {
    Track* track = current_track(*state_, layer);
    if (track == nullptr || track->heads.size() != weights.size()) {
        return false;
    }
    for (std::size_t index = 0; index < weights.size(); ++index) {
        track->heads[index].share = weights[index];
    }
    track->normalise();
    return true;
}

bool Animator::set_mix_position(const BlendSpace& space, const glm::vec2& position, std::size_t layer) {
    const BlendSpace::Blend blend = space.at(position);
    std::array<float, BlendSpace::most_points> weights{};
    for (int place = 0; place < 3; ++place) {
        weights[blend.points[place]] += blend.weights[place];
    }
    return set_mix_weights(std::span(weights).first(space.size()), layer);
}

void Animator::stop(float fade, std::size_t layer) {
    if (current_track(*state_, layer) != nullptr || (layer < state_->layers.size() && fade <= 0.0F)) {
        state_->layers[layer].paused = false;
        fade_out(state_->layers[layer], fade);
    }
}

Result<void> Animator::set_layer(std::size_t layer, const LayerOptions& options) {
    return layer_at(*state_, layer).and_then([&](Layer* own) -> Result<void> {
        const Model& model = *state_->model;
        std::vector<std::pair<std::string, float>> branches;
        for (const auto* names : {&options.joints, &options.except}) {
            for (const std::string_view name : *names) {
                if (!find_joint(model, name)) {
                    return lacks(model.file().name(), "joint", name, model.node_count(),
                                 [&](std::size_t node) { return model.node_name(node); });
                }
                branches.emplace_back(name, names == &options.joints ? 1.0F : 0.0F);
            }
        }
        own->mask = mask_of(model, branches);
        own->branches = std::move(branches);
        own->additive = options.additive;
        own->curves = options.curves;
        return set_layer_weight(layer, options.weight);
    });
}

Result<void> Animator::set_layer_weight(std::size_t layer, float weight) {
    return layer_at(*state_, layer).map([weight](Layer* own) {
        own->weight = weight > 0.0F ? std::min(weight, 1.0F) : 0.0F;
    });
}

Result<Clip> Animator::find(std::string_view clip) const {
    return clip_id(clip).map([this](const ClipId& id) { return playhead_of(*state_, id).value_or(Playhead()).clip; });
}

bool Animator::set_speed(float speed, std::size_t layer) {
    Track* track = current_track(*state_, layer);
    if (track != nullptr) {
        track->speed = speed;
    }
    return track != nullptr;
}

bool Animator::set_paused(bool paused, std::size_t layer) {
    const bool playing = current_track(*state_, layer) != nullptr;
    if (playing) {
        state_->layers[layer].paused = paused;
    }
    return playing;
}

bool Animator::seek(float seconds, std::size_t layer) {
    Track* track = current_track(*state_, layer);
    if (track != nullptr) {
        track->seek(seconds);
        std::ranges::for_each(track->heads, [](Playhead& head) { head.at_start = true; });
    }
    return track != nullptr;
}

std::optional<Playback> Animator::playback(std::size_t layer) const {
    const Track* track = current_track(*state_, layer);
    if (track == nullptr) {
        return std::nullopt;
    }
    const Playhead& head = track->leader();
    return Playback{state_->sets[head.set].alias, head.clip.name,   static_cast<float>(head.time),
                    head.clip.duration(),         track->speed,     track->loop,
                    state_->layers[layer].paused, track->finished()};
}

std::span<const PassedEvent> Animator::events() const {
    return state_->events;
}

Transform Animator::root_motion() const {
    return state_->root_motion;
}

void Animator::set_moves_instance(bool moves) {
    state_->moves_instance = moves;
}

bool Animator::moves_instance() const {
    return state_->moves_instance;
}

void Animator::take_up(const Handle<Model>& model) {
    State& state = *state_;
    if (!model) {
        return;
    }
    if (model != state.model) {
        take_model(state, model);
    }
    for (std::size_t index = state.sets.size(); index-- > 0;) {
        BoundSet& bound = state.sets[index];
        if (const Handle<AnimationSet> set = state.bindings.cache().load(bound.set.ref()).value_or(bound.set);
            set != bound.set) {
            replace_set(state, index, set);
        }
        if (auto binding = binding_of(state, bound)) {
            bound.binding = *std::move(binding);
        } else {
            remove_set(state, index);
        }
    }
    for (Layer& layer : state.layers) {
        layer.mask = mask_of(*model, layer.branches);
    }
    state.bind_curves();
    state.find_pose();
}

} // namespace kiln
