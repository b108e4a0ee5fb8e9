#pragma once

#include <string>

#include "animation/track.hpp"

namespace kiln {
namespace detail {

struct BoundSet {
    Handle<AnimationSet> set;
    std::shared_ptr<const Binding> binding;
    /// Pairs of a curve of the set, and its place among the animator's `values`.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> curves;
    std::string alias;
    Retarget retarget = Retarget::Auto;
    std::vector<std::pair<std::string, std::string>> joint_map;
};

struct Layer {
    /// Past this many, the faintest gives its weight to the others.
    static constexpr std::size_t most_tracks = 4;

    std::size_t count = 0;
    float weight = 1.0F;
    bool additive = false;
    bool paused = false;
    bool curves = true;
    /// The weight of each node, or none.
    std::vector<float> mask;
    /// The first `count` play, oldest first. The last of those is the current one, unless all are fading out. The
    /// others only keep their memory.
    std::array<Track, most_tracks> slots;
    /// What the mask is made from: names, each with the weight that it gives its branch.
    std::vector<std::pair<std::string, float>> branches;

    [[nodiscard]] std::span<Track> tracks() { return std::span(slots).first(count); }
    [[nodiscard]] std::span<const Track> tracks() const { return std::span(slots).first(count); }
    [[nodiscard]] Track* current() {
        return count == 0 || slots[count - 1].fade_rate < 0.0F ? nullptr : &slots[count - 1];
    }

    /// Moves a track to the end of those that play.
    void move_to_end(std::size_t index);
    template <class Ends>
    void remove_if(Ends ends) {
        for (std::size_t index = count; index-- > 0;) {
            if (ends(slots[index])) {
                move_to_end(index);
                --count;
            }
        }
    }
};

/// A float curve that is not a blend shape.
struct NamedCurve {
    SetCurve names;
    std::int32_t node = -1;
};

} // namespace detail

struct Animator::State {
    BindingCache& bindings;
    Handle<Model> model;
    std::vector<detail::BoundSet> sets;
    std::vector<detail::Layer> layers;
    std::vector<PassedEvent> events;
    Transform root_motion;
    bool moves_instance = false;
    /// The model's, so that an update need not read its file.
    std::span<const std::int32_t> parents;
    std::span<const Transform> rest_pose;
    std::vector<Transform> pose;
    std::vector<glm::mat4> matrices;

    /// The weights of the model's blend shapes, and then the values of `named_curves`; and the same without clips.
    std::vector<float> values;
    std::vector<float> rest_values;
    std::vector<detail::NamedCurve> named_curves;
    /// Empty, or for each blend shape the weight that the game has set, or NaN.
    std::vector<float> fixed_weights;
    std::vector<NodeVisibility> visibility;

    std::vector<Transform> held_pose;
    float held_weight = 0.0F;
    float held_fade_rate = 0.0F;

    /// Tells a scene that the pose was changed between its updates.
    void (*on_edit)(void* scene, std::uint32_t instance) = nullptr;
    void* scene = nullptr;
    std::uint32_t instance = 0;

    /// Moves the layers on, and finds the events and the root motion.
    void advance(float seconds);
    /// Finds the pose and its matrices.
    void find_pose();
    /// Finds `values` and `visibility`.
    void find_values();
    /// Gives each curve of each set its place among the values.
    void bind_curves();
    void report_edit() const;
    /// Asks the CPU for what an update will read, at a depth of 0 to 2 pointers. Each depth reads the one before.
    void prefetch(int depth) const;
};

} // namespace kiln
