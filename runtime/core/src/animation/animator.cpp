#include "kiln/animator.hpp"

#include <algorithm>
#include <cmath>

#include "animation/name_lists.hpp"
#include "animation/track.hpp"
#include "format/components.hpp"
#include "kiln/names.hpp"
#include "kiln/pose.hpp"
#include "kiln/sampling.hpp"

namespace kiln {
namespace {

using detail::Track;

constexpr std::size_t most_layers = 16;
/// In one layer. Past that the faintest gives its weight to the others.
constexpr std::size_t most_tracks = 4;

struct BoundSet {
    Handle<AnimationSet> set;
    std::shared_ptr<const Binding> binding;
    std::string alias;
};

struct Layer {
    /// Oldest first. The last is the one that is playing, unless all are fading out.
    std::vector<Track> tracks;
    float weight = 1.0F;
    bool additive = false;
    bool paused = false;
    /// Names, each with the weight that it gives its branch; and from those, the weight of each node, or none.
    std::vector<std::pair<std::string, float>> branches;
    std::vector<float> mask;

    [[nodiscard]] Track* current() {
        return tracks.empty() || tracks.back().fade_rate < 0.0F ? nullptr : &tracks.back();
    }

    void fade_out(float seconds) {
        const bool fades = seconds > 0.0F;
        std::erase_if(tracks, [fades](const Track& track) { return !fades || track.weight <= 0.0F; });
        for (Track& track : tracks) {
            track.fade_rate = -track.weight / seconds;
        }
    }

    void make_room() {
        if (tracks.size() < most_tracks) {
            return;
        }
        const auto faintest = std::min_element(tracks.begin(), tracks.end(),
                                               [](const Track& a, const Track& b) { return a.weight < b.weight; });
        const Track gone = *faintest;
        tracks.erase(faintest);
        tracks.back().weight += gone.weight;
        tracks.back().fade_rate += gone.fade_rate;
    }
};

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

} // namespace

struct Animator::State {
    BindingCache& bindings;
    Handle<Model> model;
    std::vector<BoundSet> sets;
    std::vector<Layer> layers;
    std::vector<PassedEvent> events;
    Transform root_motion;
    bool moves_instance = false;
    std::vector<Transform> pose;
    std::vector<glm::mat4> matrices;

    /// Room to work in. It is the thread's, so that a crowd shares it.
    struct Workspace {
        std::vector<float> scratch;
        std::vector<Transform> set_pose;
        std::array<std::vector<Transform>, 4> poses;
    };

    [[nodiscard]] Result<Layer*> layer_at(std::size_t number) {
        if (!model) {
            return refuse(ErrorCode::Stale, "its instance has been removed, or is not of a model");
        }
        if (number >= most_layers) {
            return refuse(ErrorCode::OutOfRange, "layers go from 0 to 15");
        }
        layers.resize(std::max(layers.size(), number + 1));
        layers[number].tracks.reserve(most_tracks);
        return &layers[number];
    }

    [[nodiscard]] Track* current(std::size_t layer) {
        return layer < layers.size() ? layers[layer].current() : nullptr;
    }

    [[nodiscard]] Result<Track> find(std::string_view name) const {
        for (std::size_t index = sets.size(); index-- > 0;) {
            const BoundSet& bound = sets[index];
            const std::string_view rest = name.starts_with(bound.alias) ? name.substr(bound.alias.size()) : "?";
            std::optional<Clip> clip = bound.set->find_clip(name);
            clip = !clip && rest.starts_with('/') ? bound.set->find_clip(rest.substr(1)) : clip;
            clip = !clip && rest.empty() && bound.set->clip_count() == 1 ? bound.set->clip(0) : clip;
            if (clip) {
                return Track{index, *clip};
            }
        }
        std::string known = sets.empty() ? "; no set is bound" : "";
        for (const BoundSet& bound : sets) {
            known += "; " + bound.alias + " has " +
                     first_names(bound.set->clip_count(), [&](std::size_t at) { return bound.set->clip(at).name; });
        }
        return refuse(ErrorCode::NotFound, "there is no clip '" + std::string(name) + "'" + known);
    }

    void advance(std::size_t number, float seconds) {
        Layer& layer = layers[number];
        float total = 0.0F;
        for (Track& track : layer.tracks) {
            const std::size_t first_event = events.size();
            events.reserve(first_event + 2 * track.clip.events.size());
            Transform travel = track.advance(seconds, number, &track == layer.current() ? &events : nullptr);
            // The mean of its weight before and after, so that a fade gives the same at any step.
            const float before =
                std::exchange(track.weight, std::clamp(track.weight + track.fade_rate * seconds, 0.0F, 1.0F));
            for (PassedEvent& event : std::span(events).subspan(first_event)) {
                event.weight = track.weight * layer.weight;
            }
            if (const float weight = (before + track.weight) / 2; number == 0 && weight > 0.0F) {
                travel.translation *= sets[track.set].binding->travel_scale;
                root_motion = format::interpolate(root_motion, travel, weight / (total += weight));
            }
        }
        root_motion =
            number == 0 ? format::interpolate({}, root_motion, std::min(total, 1.0F) * layer.weight) : root_motion;
        // Rounding must not leave one behind when the new one has taken over.
        const bool taken_over = layer.current() != nullptr && layer.current()->weight >= 1.0F;
        std::erase_if(layer.tracks, [taken_over](const Track& track) {
            return track.fade_rate < 0.0F && (track.weight <= 0.0F || taken_over);
        });
    }

    void lay_clip(const Track& track, float seconds, std::span<Transform> onto, Workspace& room) const {
        room.scratch.resize(std::max(room.scratch.size(), sample_scratch_size(track.clip.joint_count)));
        room.set_pose.resize(std::max(room.set_pose.size(), track.clip.joint_count));
        sample_clip(track.clip, seconds, room.scratch, room.set_pose);
        apply_pose(*sets[track.set].binding, room.set_pose, onto);
    }

    void lay(const Layer& layer, Workspace& room) {
        if (layer.tracks.size() == 1 && layer.tracks[0].weight * layer.weight >= 1.0F && layer.mask.empty() &&
            !layer.additive) {
            lay_clip(layer.tracks[0], static_cast<float>(layer.tracks[0].time), pose, room);
            return;
        }
        auto& [mixed, own, first, now] = room.poses;
        float total = 0.0F;
        mixed = pose;
        for (const Track& track : layer.tracks) {
            own = pose;
            if (layer.additive) {
                first = now = pose;
                lay_clip(track, 0.0F, first, room);
                lay_clip(track, static_cast<float>(track.time), now, room);
                add_pose(own, first, now);
            } else {
                lay_clip(track, static_cast<float>(track.time), own, room);
            }
            total += track.weight;
            blend_pose(mixed, own, total > 0.0F ? track.weight / total : 0.0F);
        }
        blend_pose(pose, mixed, std::min(total, 1.0F) * layer.weight, layer.mask);
    }

    void find_pose() {
        thread_local Workspace room;
        pose.assign(model->rest_pose().begin(), model->rest_pose().end());
        matrices.resize(pose.size());
        for (const Layer& layer : layers) {
            if (!layer.tracks.empty() && layer.weight > 0.0F) {
                lay(layer, room);
            }
        }
        model_matrices(model->parents(), pose, matrices);
    }

    void remove_set(std::size_t index) {
        events.clear();
        for (Layer& layer : layers) {
            std::erase_if(layer.tracks, [index](const Track& track) { return track.set == index; });
            std::for_each(layer.tracks.begin(), layer.tracks.end(),
                          [index](Track& track) { track.set -= track.set > index ? 1 : 0; });
        }
        sets.erase(sets.begin() + static_cast<std::ptrdiff_t>(index));
    }

    void replace_set(std::size_t index, const Handle<AnimationSet>& set) {
        events.clear();
        for (Layer& layer : layers) {
            std::erase_if(layer.tracks,
                          [&](const Track& track) { return track.set == index && !set->find_clip(track.clip.name); });
            for (Track& track : layer.tracks) {
                track.clip = track.set == index ? *set->find_clip(track.clip.name) : track.clip;
                track.seek(static_cast<float>(track.time));
            }
        }
        sets[index].set = set;
    }
};

Animator::Animator(BindingCache& bindings, Handle<Model> model)
    : state_(std::make_unique<State>(State{bindings, std::move(model)})) {
    update(0.0F);
}

Animator::Animator(Animator&& other) noexcept = default;
Animator& Animator::operator=(Animator&& other) noexcept = default;
Animator::~Animator() = default;

Result<void> Animator::bind(const Handle<AnimationSet>& set, const BindOptions& options) {
    State& state = *state_;
    return state.layer_at(0)
        .and_then([&](Layer* /*first*/) {
            return state.bindings.cache().owns(set.ref())
                       ? state.bindings.get(state.model, set, options.retarget)
                       : refuse(ErrorCode::WrongName, "the set's handle is empty, or from another cache");
        })
        .map([&](std::shared_ptr<const Binding> binding) {
            const std::string_view alias =
                options.alias.empty() ? source_stem(state.bindings.cache().name(set.ref())) : options.alias;
            auto bound = std::find_if(state.sets.begin(), state.sets.end(), [&set](const BoundSet& one) {
                return one.set == set && one.set.ref() == set.ref();
            });
            (bound != state.sets.end() ? *bound : state.sets.emplace_back()) =
                BoundSet{set, std::move(binding), std::string(alias)};
        });
}

bool Animator::unbind(const Handle<AnimationSet>& set) {
    const std::size_t before = state_->sets.size();
    for (std::size_t index = before; index-- > 0;) {
        if (state_->sets[index].set.ref() == set.ref()) {
            state_->remove_set(index);
        }
    }
    return state_->sets.size() < before;
}

Result<void> Animator::play(std::string_view clip, const PlayOptions& options) {
    return state_->layer_at(options.layer).and_then([&](Layer* layer) {
        return state_->find(clip).map([&](Track track) {
            track.loop = options.loop.value_or(track.clip.loop);
            track.speed = options.speed;
            std::vector<Track>& tracks = layer->tracks;
            const auto same = std::find_if(tracks.rbegin(), tracks.rend(), [&track](const Track& other) {
                return other.set == track.set && other.clip.name == track.clip.name;
            });
            const bool resumes = options.resume && same != tracks.rend();
            if (resumes) {
                same->loop = track.loop;
                same->speed = track.speed;
                if (&*same == layer->current()) {
                    return;
                }
                track = *same;
                tracks.erase(std::next(same).base());
            } else {
                track.seek(options.start.value_or(track.speed < 0.0F ? track.clip.duration() : 0.0F));
            }
            layer->paused = false;
            track.weight = options.fade > 0.0F ? (resumes ? track.weight : 0.0F) : 1.0F;
            track.fade_rate = options.fade > 0.0F ? (1 - track.weight) / options.fade : 0.0F;
            layer->fade_out(options.fade);
            layer->make_room();
            layer->tracks.push_back(track);
        });
    });
}

void Animator::stop(float fade, std::size_t layer) {
    if (state_->current(layer) != nullptr || (layer < state_->layers.size() && fade <= 0.0F)) {
        state_->layers[layer].paused = false;
        state_->layers[layer].fade_out(fade);
    }
}

Result<void> Animator::set_layer(std::size_t layer, const LayerOptions& options) {
    return state_->layer_at(layer).and_then([&](Layer* own) -> Result<void> {
        const Model& model = *state_->model;
        std::vector<std::pair<std::string, float>> branches;
        for (const auto* names : {&options.joints, &options.except}) {
            for (const std::string_view name : *names) {
                if (!find_joint(model, name)) {
                    return lacks(model.file(), "joint", name, model.node_count(),
                                 [&](std::size_t node) { return model.node_name(node); });
                }
                branches.emplace_back(name, names == &options.joints ? 1.0F : 0.0F);
            }
        }
        own->mask = mask_of(model, branches);
        own->branches = std::move(branches);
        own->additive = options.additive;
        return set_layer_weight(layer, options.weight);
    });
}

Result<void> Animator::set_layer_weight(std::size_t layer, float weight) {
    return state_->layer_at(layer).map(
        [weight](Layer* own) { own->weight = weight > 0.0F ? std::min(weight, 1.0F) : 0.0F; });
}

Result<Clip> Animator::find(std::string_view clip) const {
    return state_->find(clip).map([](const Track& track) { return track.clip; });
}

bool Animator::set_speed(float speed, std::size_t layer) {
    Track* track = state_->current(layer);
    if (track != nullptr) {
        track->speed = speed;
    }
    return track != nullptr;
}

bool Animator::set_paused(bool paused, std::size_t layer) {
    const bool playing = state_->current(layer) != nullptr;
    if (playing) {
        state_->layers[layer].paused = paused;
    }
    return playing;
}

bool Animator::seek(float seconds, std::size_t layer) {
    Track* track = state_->current(layer);
    if (track != nullptr) {
        track->seek(seconds);
        track->at_start = true;
    }
    return track != nullptr;
}

std::optional<Playback> Animator::playback(std::size_t layer) const {
    const Track* track = state_->current(layer);
    if (track == nullptr) {
        return std::nullopt;
    }
    return Playback{state_->sets[track->set].alias, track->clip.name, static_cast<float>(track->time),
                    track->clip.duration(),         track->speed,     track->loop,
                    state_->layers[layer].paused,   track->finished()};
}

void Animator::update(float seconds) {
    State& state = *state_;
    state.events.clear();
    state.root_motion = {};
    for (std::size_t layer = 0; layer < state.layers.size() && seconds > 0.0F && std::isfinite(seconds); ++layer) {
        if (!state.layers[layer].paused) {
            state.advance(layer, seconds);
        }
    }
    if (state.model) {
        state.find_pose();
    }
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

std::span<const Transform> Animator::pose() const {
    return state_->pose;
}

std::span<const glm::mat4> Animator::matrices() const {
    return state_->matrices;
}

Box Animator::bounds() const {
    return state_->model ? pose_bounds(state_->model->joint_bounds(), state_->matrices) : Box();
}

void Animator::take_up(const Handle<Model>& model) {
    State& state = *state_;
    if (!model) {
        return;
    }
    state.model = model;
    for (std::size_t index = state.sets.size(); index-- > 0;) {
        BoundSet& bound = state.sets[index];
        if (const Handle<AnimationSet> set = state.bindings.cache().load(bound.set.ref()).value_or(bound.set);
            set != bound.set) {
            state.replace_set(index, set);
        }
        if (auto binding = state.bindings.get(model, bound.set, bound.binding->retarget)) {
            bound.binding = *std::move(binding);
        } else {
            state.remove_set(index);
        }
    }
    for (Layer& layer : state.layers) {
        layer.mask = mask_of(*model, layer.branches);
    }
    state.find_pose();
}

} // namespace kiln
