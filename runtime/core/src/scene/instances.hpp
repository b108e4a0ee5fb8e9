#pragma once

#include <map>

#include "scene/looks.hpp"

namespace kiln::detail {

/// A scene's instances and their tree, in arrays by index. What each frame reads of all of them is kept apart.
struct Instances {
    static constexpr std::uint32_t none = UINT32_MAX;
    /// The spheres' arrays are a whole number of these long.
    static constexpr std::size_t block = 8;

    /// How its parts get their matrices.
    enum class Kind : std::uint8_t { Plain, Mirrored, Posed };
    static constexpr std::uint32_t kind_count = 3;

    /// What choosing its LOD needs.
    struct Drawing {
        Look* look = nullptr;
        /// One over the most that its matrix enlarges anything.
        float shrink = 1.0F;
        std::uint8_t lod = 0;
        bool fixed_lod = false;
        Kind kind = Kind::Plain;
    };

    struct Attachment {
        std::string name;
        /// Nothing if a reload has taken it away.
        std::optional<Tag> tag;
    };

    struct Node {
        Transform transform;
        std::uint32_t parent = none;
        std::uint32_t first_child = none;
        std::uint32_t next = none;
        std::uint32_t previous = none;
        bool alive = false;
        bool dirty = false;
        bool reported = false;
        bool visible = true;
        /// It and all above it are visible.
        bool shown = true;
        std::optional<std::multimap<std::string, std::uint32_t, std::less<>>::iterator> name;
        std::unique_ptr<Attachment> attachment;
        std::unique_ptr<Animator> animator;
        /// Its place among the lively ones of its kind.
        std::uint32_t lively = none;
        /// Of its dynamic mesh, when it was last placed.
        std::uint64_t revision = 0;
        /// Its animator's node matrices and shape weights at the last end of a frame.
        std::vector<glm::mat4> previous_pose;
        std::vector<float> previous_weights;
    };

    /// In the world. What is not drawn has a radius of minus infinity.
    std::vector<float> x;
    std::vector<float> y;
    std::vector<float> z;
    std::vector<float> radius;
    std::vector<Drawing> drawings;
    std::vector<glm::mat4> matrices;
    std::vector<std::uint32_t> generations;
    std::vector<Node> nodes;
    /// The two lists as they were at the last end of a frame, if there was one.
    bool has_previous = false;
    std::vector<glm::mat4> previous_matrices;
    std::vector<std::uint32_t> previous_generations;
    /// The lively ones, which change with no call to the scene: those with an animator, and those of a dynamic mesh.
    std::vector<std::uint32_t> animated;
    std::vector<std::uint32_t> dynamic;
    std::multimap<std::string, std::uint32_t, std::less<>> names;
    std::vector<std::uint32_t> dirty;
    /// Those that were placed or removed, once anyone has asked.
    std::optional<std::vector<std::uint32_t>> reported;
    std::vector<std::uint32_t> free;
    std::size_t count = 0;

    [[nodiscard]] bool contains(InstanceId id) const {
        return id.index < nodes.size() && nodes[id.index].alive && generations[id.index] == id.generation;
    }
    [[nodiscard]] InstanceId id_of(std::uint32_t index) const {
        return index == none ? InstanceId() : InstanceId{index, generations[index]};
    }

    void reserve(std::size_t size);
    std::uint32_t add(Look* look, const Transform& transform);
    /// With all under it.
    void remove(std::uint32_t index, Looks& looks);
    void set_parent(std::uint32_t index, std::uint32_t parent);
    void set_name(std::uint32_t index, std::string_view name);
    void make_lively(std::uint32_t index);
    void mark_dirty(std::uint32_t index);
    void report(std::uint32_t index);
    /// Brings the matrices and spheres of the dirty ones, and of all under them, up to date.
    void settle();

    /// These are in the model's space, as it is posed.
    [[nodiscard]] std::span<const glm::mat4> node_matrices(std::uint32_t index) const;
    [[nodiscard]] std::span<const glm::mat4> previous_node_matrices(std::uint32_t index) const;
    /// Returns whether it was there at the last end of a frame.
    [[nodiscard]] bool has_past(std::uint32_t index) const {
        return index < previous_generations.size() && previous_generations[index] == generations[index];
    }
    [[nodiscard]] Box own_bounds(std::uint32_t index) const;

private:
    [[nodiscard]] std::vector<std::uint32_t>& lively_like(std::uint32_t index) {
        return nodes[index].animator ? animated : dynamic;
    }
    void place(std::uint32_t index);
    void free_slot(std::uint32_t index, Looks& looks);
};

} // namespace kiln::detail
