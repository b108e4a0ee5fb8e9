#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "kiln/binding_cache.hpp"

namespace kiln {

struct BindOptions {
    /// By which `play` can name the set, as in "moves/Walk". By default it is its source file's stem.
    std::string_view alias;
    Retarget retarget = Retarget::Off;
};

struct PlayOptions {
    /// Seconds over which it takes over from what the layer played.
    float fade = 0.0F;
    /// Unset, as the clip is marked. A clip that does not loop stays in its last pose.
    std::optional<bool> loop;
    /// Below 0 it plays backwards.
    float speed = 1.0F;
    /// Seconds into the clip. Unset, it starts at its beginning, or backwards at its end.
    std::optional<float> start;
    /// From 0 to 15. Each is laid over those before it.
    std::size_t layer = 0;
    /// If the layer has this clip, whether playing, paused, finished or fading out, it goes on from where it is, with
    /// the new loop and speed. So `play` can be called each frame.
    bool resume = false;
};

struct LayerOptions {
    /// From 0 to 1.
    float weight = 1.0F;
    /// Adds to the layers below how its clips differ from their first frames, in place of replacing them.
    bool additive = false;
    /// If there are any, the layer moves only these joints and those under them.
    std::vector<std::string_view> joints;
    /// And not these, nor those under them.
    std::vector<std::string_view> except;
};

/// An event that an update has passed. The names point into the set.
struct PassedEvent {
    std::string_view name;
    std::string_view clip;
    std::size_t layer = 0;
    /// Of its clip, times that of its layer.
    float weight = 1.0F;
};

/// What a layer is playing.
struct Playback {
    /// The alias of the clip's set.
    std::string_view set;
    std::string_view clip;
    /// In seconds.
    float time = 0.0F;
    float duration = 0.0F;
    float speed = 1.0F;
    bool loop = false;
    bool paused = false;
    /// It does not loop, and has reached its end.
    bool finished = false;
};

/// Plays clips on one model, skinned or of rigid nodes. A change shows in the pose after the next `update`, which
/// allocates only where it needs more room than before. Different animators may be updated on different threads.
class Animator {
public:
    /// `bindings` must outlive it. With an empty handle, all its calls fail.
    Animator(BindingCache& bindings, Handle<Model> model);
    Animator(Animator&& other) noexcept;
    Animator& operator=(Animator&& other) noexcept;
    ~Animator();

    /// Any number of sets can be bound. Binding one again changes its options.
    Result<void> bind(const Handle<AnimationSet>& set, const BindOptions& options = {});
    /// Its clips stop. Returns whether it was bound.
    bool unbind(const Handle<AnimationSet>& set);

    /// A name is looked for from the set that was bound last, unless it starts with a set's alias and a slash. A set of
    /// one clip also plays by its alias alone.
    Result<void> play(std::string_view clip, const PlayOptions& options = {});
    /// The clip that `play` would take.
    [[nodiscard]] Result<Clip> find(std::string_view clip) const;
    /// Fades to what the layers below give, or to the rest pose.
    void stop(float fade = 0.0F, std::size_t layer = 0);
    /// Replaces all of its options; `set_layer_weight` changes that one alone.
    Result<void> set_layer(std::size_t layer, const LayerOptions& options);
    Result<void> set_layer_weight(std::size_t layer, float weight);

    /// These return false if the layer has nothing to change.

    bool set_speed(float speed, std::size_t layer = 0);
    /// It stops the layer's fades too.
    bool set_paused(bool paused, std::size_t layer = 0);
    /// It gives no root motion and passes no event, but one at that very time is still to come.
    bool seek(float seconds, std::size_t layer = 0);
    [[nodiscard]] std::optional<Playback> playback(std::size_t layer = 0) const;

    void update(float seconds);

    /// Those that the last update passed, in order for each layer, once each time round a loop. A clip that is fading
    /// out gives none. Of a step of more than 1,000 rounds only the first 1,000 count. They last until the next update,
    /// `unbind` or reload, so `play` can be called among them.
    [[nodiscard]] std::span<const PassedEvent> events() const;
    /// How far layer 0's clips travelled in the last update, in the model's space as it was before. It is nothing for
    /// clips that were cooked with their travel left in.
    [[nodiscard]] Transform root_motion() const;
    /// Whether a scene adds that to the instance's transform. At first it does not.
    void set_moves_instance(bool moves);
    [[nodiscard]] bool moves_instance() const;

    /// For each node of the model: its transform in its parent, and its matrix to the model's space.
    [[nodiscard]] std::span<const Transform> pose() const;
    [[nodiscard]] std::span<const glm::mat4> matrices() const;
    /// As `pose_bounds`.
    [[nodiscard]] Box bounds() const;

    /// Changes over to this model and to the cache's present sets, after a reload. Clips go on from where they were,
    /// and stop if they are gone. A scene calls it for its own animators.
    void take_up(const Handle<Model>& model);

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace kiln
