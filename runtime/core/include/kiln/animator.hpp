#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "kiln/binding_cache.hpp"
#include "kiln/blend_space.hpp"

namespace kiln {

/// Options for `Animator::bind`.
struct BindOptions {
    /// The name by which `play` can select this set, as in "moves/Walk". If it is empty, the stem of the set's source
    /// file is used.
    std::string_view alias;
    /// How the clips are adapted to the model's skeleton.
    Retarget retarget = Retarget::Auto;
    /// Joints of the set and the nodes that they are to move, where `bind` would not find them itself.
    std::vector<JointPair> joint_map;
};

/// Names a clip without a search. It holds for every animator of one cache that has the set bound, also after a reload.
struct ClipId {
    /// The clip's set.
    Ref<AnimationSet> set;
    /// The clip's index in the set when the id was made, and a hash of its name.
    std::uint32_t index = 0;
    std::uint64_t name_hash = 0;

    /// Two ids are equal if they name the same clip.
    friend bool operator==(const ClipId& one, const ClipId& other) {
        return one.set == other.set && one.name_hash == other.name_hash;
    }
};

/// One of the clips that `Animator::play_mix` plays together.
struct MixedClip {
    /// The result of `Animator::clip_id`.
    ClipId clip;
    /// Its weight. The weights of a mix are scaled so that they add up to 1.
    float weight = 1.0F;
    /// Its own playback rate, above 0, which multiplies that of the mix.
    float speed = 1.0F;
};

/// How the clips of a mix are kept in step.
enum class Sync {
    /// The events that the clips share, such as footsteps, coincide. A clip without those runs by itself. If no two
    /// clips share any, it is as `Time`.
    Events,
    /// All clips start and end together.
    Time,
    /// Each clip runs at its own rate.
    Off,
};

/// A node that the clips show or hide against how the model was saved.
struct NodeVisibility {
    /// The index of the node.
    std::uint32_t node = 0;
    /// What replaces `Model::node_visibility` for it.
    Visibility visibility = Visibility::Shown;

    /// Orders them, so that they can be keys of a map.
    friend auto operator<=>(const NodeVisibility&, const NodeVisibility&) = default;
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
    /// How the clips are kept in step, if there are several.
    Sync sync = Sync::Events;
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
    /// Whether the layer's float curves are applied. `joints` and `except` do not affect them.
    bool curves = true;
};

/// A clip event that playback passed during the last update. The names point into the animation set.
struct PassedEvent {
    /// The event's name.
    std::string_view name;
    /// The name of the clip that has the event.
    std::string_view clip;
    /// The layer that the clip plays on.
    std::size_t layer = 0;
    /// How much the clip shows: its weight in its mix and its fade, times its layer's weight, less what whole-body
    /// layers above cover. Use it to ignore events of clips that barely show.
    float weight = 1.0F;
};

/// The playback state of one layer, as `Animator::playback` returns it. For a mix, it is that of the heaviest clip.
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
    /// options. Fails as `kiln::bind` does.
    Result<void> bind(const Handle<AnimationSet>& set, const BindOptions& options = {});
    /// Stops a set's clips and removes the set. Returns false if it was not bound.
    bool unbind(const Handle<AnimationSet>& set);

    /// Starts a clip. "Walk" searches the bound sets, newest first; "moves/Walk" searches only the set with that alias;
    /// and an alias alone plays a set's only clip. Fails if there is no such clip or layer.
    Result<void> play(std::string_view clip, const PlayOptions& options = {});
    /// Starts a clip by its id. Fails if its set is not bound, or no longer has the clip.
    Result<void> play(const ClipId& clip, const PlayOptions& options = {});
    /// Starts several clips that play together. `start` is a time in the heaviest clip, and the mix loops if any clip
    /// is marked so. With `resume`, a mix of the same clips continues and takes the new weights.
    Result<void> play_mix(std::span<const MixedClip> clips, const PlayOptions& options = {});
    /// Changes the weights of a layer's mix. Returns false unless there is one for each of its clips.
    bool set_mix_weights(std::span<const float> weights, std::size_t layer = 0);
    /// Sets those weights from a position in a blend space. Returns false unless it has a point for each of the clips.
    bool set_mix_position(const BlendSpace& space, const glm::vec2& position, std::size_t layer = 0);
    /// Returns the id of the clip that `play` would start for this name.
    [[nodiscard]] Result<ClipId> clip_id(std::string_view clip) const;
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
    /// Returns the root motion during the last update, in the model's space before that update. It is blended as the
    /// hips are, through mixes, fades and layers. A clip that was cooked without `root_motion` stands still.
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

    /// Calls `edit` with the pose as a `std::span<Transform>`, and then brings the matrices up to date. The change
    /// lasts until the next `update`. For a scene's animator, this and the next three count as calls to the scene.
    template <class Edit>
    void edit_pose(Edit&& edit) {
        std::forward<Edit>(edit)(writable_pose());
        take_edits();
    }
    /// Blends a whole pose over that of the layers, now and at every update, until `release_pose`. Call it again
    /// whenever the pose changes, as a ragdoll's does. Returns false unless it has a transform for each node.
    bool hold_pose(std::span<const Transform> pose, float weight = 1.0F);
    /// Fades from the held pose back to that of the layers, over `fade` seconds.
    void release_pose(float fade = 0.0F);

    /// Sets the weight of each blend shape with this name, whatever the clips say. "Face/Smile" names the shape of one
    /// node. With no weight, the clips decide again. Fails if there is no such shape.
    Result<void> set_shape_weight(std::string_view name, std::optional<float> weight);
    /// Does the same for one index of `Model::blend_shape`. Returns false if it is out of range.
    bool set_shape_weight(std::size_t shape, std::optional<float> weight);
    /// Returns the weight of each of the model's blend shapes.
    [[nodiscard]] std::span<const float> shape_weights() const;
    /// Returns the value of an animated user property, or nothing if no bound set has it. With an empty `node`, it is
    /// the first of that name. Where no clip animates it, it has the value of the model's own property, or 0.
    [[nodiscard]] std::optional<float> property(std::string_view name, std::string_view node = {}) const;
    /// Returns the nodes that the clips now show or hide. A scene applies them to the instance.
    [[nodiscard]] std::span<const NodeVisibility> visibility() const;

    /// Switches to `model`, and to the cache's current version of each bound set, after a hot reload. Clips continue
    /// from their current time, or stop if they no longer exist. A scene calls this for its own animators.
    void take_up(const Handle<Model>& model);

    /// Internal to kiln.
    struct State;

private:
    friend class Scene;

    [[nodiscard]] std::span<Transform> writable_pose();
    void take_edits();

    std::unique_ptr<State> state_;
};

} // namespace kiln
