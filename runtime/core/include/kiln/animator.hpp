#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "kiln/binding_cache.hpp"

namespace kiln {

/// Options for `Animator::bind`.
struct BindOptions {
    /// The name by which `play` can select this set, as in "moves/Walk". If it is empty, the stem of the set's source
    /// file is used.
    std::string_view alias;
    /// Whether the clips are adapted to a skeleton with other proportions.
    Retarget retarget = Retarget::Off;
};

/// Options for `Animator::play`.
struct PlayOptions {
    /// Length of the cross-fade from what the layer was playing, in seconds.
    float fade = 0.0F;
    /// Whether the clip loops. If unset, the clip's own `loop` mark decides. A clip that does not loop holds its last
    /// pose.
    std::optional<bool> loop;
    /// Playback rate: 1 is normal, and a negative rate plays backwards.
    float speed = 1.0F;
    /// Start time in seconds. If unset, playback starts at the beginning, or at the end if `speed` is negative.
    std::optional<float> start;
    /// The layer to play on, from 0 to 15. Higher layers are applied on top of lower ones.
    std::size_t layer = 0;
    /// If the layer already has this clip (playing, paused, finished or fading out), continue from its current time
    /// with the new `loop` and `speed` instead of restarting. With this set, `play` can be called every frame.
    bool resume = false;
};

/// How an animation layer is combined with the layers below it. See `Animator::set_layer`.
struct LayerOptions {
    /// The layer's influence, from 0 (none) to 1 (full).
    float weight = 1.0F;
    /// If set, the layer adds the difference between its clip's current pose and first frame to the layers below. If
    /// not, it replaces them.
    bool additive = false;
    /// The joints that the layer moves, each with its descendants. If the list is empty, it moves all joints.
    std::vector<std::string_view> joints;
    /// Joints that the layer does not move, each with its descendants.
    std::vector<std::string_view> except;
};

/// A clip event that playback passed during the last update. The names point into the animation set.
struct PassedEvent {
    /// The event's name.
    std::string_view name;
    /// The name of the clip that has the event.
    std::string_view clip;
    /// The layer that the clip plays on.
    std::size_t layer = 0;
    /// The clip's blend weight times its layer's weight. Use it to ignore events of clips that barely show.
    float weight = 1.0F;
};

/// The playback state of one layer, as `Animator::playback` returns it.
struct Playback {
    /// The alias of the animation set that the clip is from.
    std::string_view set;
    /// The clip's name.
    std::string_view clip;
    /// The current time and the clip's length, in seconds.
    float time = 0.0F;
    float duration = 0.0F;
    /// The playback rate; negative when playing backwards.
    float speed = 1.0F;
    /// Whether the clip starts again when it reaches its end.
    bool loop = false;
    /// Whether `Animator::set_paused` has paused the layer.
    bool paused = false;
    /// Whether the clip has reached its end. Never true for a loop.
    bool finished = false;
};

/// Plays animation clips on one model, which may be skinned or made of rigid nodes. A change shows in the pose after
/// the next `update`. Different animators may be updated on different threads.
class Animator {
public:
    /// Makes an animator in the model's rest pose. `bindings` must outlive it. If `model` is empty, every call fails.
    Animator(BindingCache& bindings, Handle<Model> model);
    /// An animator can be moved but not copied.
    Animator(Animator&& other) noexcept;
    Animator& operator=(Animator&& other) noexcept;
    ~Animator();

    /// Makes a set's clips available to `play`. Any number of sets can be bound, and binding one again changes its
    /// options. Fails if no joint of the set matches a node of the model.
    Result<void> bind(const Handle<AnimationSet>& set, const BindOptions& options = {});
    /// Stops a set's clips and removes the set. Returns false if it was not bound.
    bool unbind(const Handle<AnimationSet>& set);

    /// Starts a clip. "Walk" searches the bound sets, newest first; "moves/Walk" searches only the set with that alias;
    /// and an alias alone plays a set's only clip. Fails if there is no such clip or layer.
    Result<void> play(std::string_view clip, const PlayOptions& options = {});
    /// Returns the clip that `play` would start for this name.
    [[nodiscard]] Result<Clip> find(std::string_view clip) const;
    /// Fades a layer out over `fade` seconds, to the pose of the layers below or to the rest pose.
    void stop(float fade = 0.0F, std::size_t layer = 0);
    /// Replaces all options of a layer. Fails if the layer is past 15 or a joint name is unknown.
    Result<void> set_layer(std::size_t layer, const LayerOptions& options);
    /// Changes a layer's weight, and keeps its other options.
    Result<void> set_layer_weight(std::size_t layer, float weight);

    /// Changes the playback rate of a layer's clip. Returns false if the layer plays nothing.
    bool set_speed(float speed, std::size_t layer = 0);
    /// Pauses or resumes a layer, including its fades. Returns false if the layer plays nothing.
    bool set_paused(bool paused, std::size_t layer = 0);
    /// Jumps to a time in a layer's clip. The jump gives no root motion and passes no events, but an event at exactly
    /// that time is reported by the next update. Returns false if the layer plays nothing.
    bool seek(float seconds, std::size_t layer = 0);
    /// Returns the state of a layer's current clip, or nothing if the layer plays nothing.
    [[nodiscard]] std::optional<Playback> playback(std::size_t layer = 0) const;

    /// Advances all layers by `seconds` and computes the pose. It allocates only when it needs more room than before.
    void update(float seconds);

    /// Returns the events that the last update passed, in order for each layer. A loop reports an event once for each
    /// time round, up to 1,000 rounds in one update. A clip that is fading out reports none. The span stays valid until
    /// the next `update`, `unbind` or reload, so it is safe to call `play` while iterating over it.
    [[nodiscard]] std::span<const PassedEvent> events() const;
    /// Returns the root motion of layer 0 during the last update, in the model's space before that update. It is the
    /// identity for clips that were cooked without `root_motion`.
    [[nodiscard]] Transform root_motion() const;
    /// Sets whether a scene applies the root motion to the instance's transform. It is off by default.
    void set_moves_instance(bool moves);
    /// Returns what `set_moves_instance` last set.
    [[nodiscard]] bool moves_instance() const;

    /// Returns the transform of each of the model's nodes, relative to its parent.
    [[nodiscard]] std::span<const Transform> pose() const;
    /// Returns the matrix of each of the model's nodes, from the node's space to the model's.
    [[nodiscard]] std::span<const glm::mat4> matrices() const;
    /// Returns a box in model space that contains every vertex in the current pose. See `pose_bounds`.
    [[nodiscard]] Box bounds() const;

    /// Switches to `model`, and to the cache's current version of each bound set, after a hot reload. Clips continue
    /// from their current time, or stop if they no longer exist. A scene calls this for its own animators.
    void take_up(const Handle<Model>& model);

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace kiln
