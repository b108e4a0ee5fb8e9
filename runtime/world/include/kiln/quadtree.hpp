#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "kiln/camera.hpp"

namespace kiln {

/// A loose quadtree of boxes, divided along x and z. It grows to hold any box, however large or far away. A box that is
/// empty or has a NaN is stored, but no query finds it.
///
/// An id is the caller's own index for a box, and memory grows with the largest id. A query replaces the content of
/// `found`, in no particular order unless it says otherwise. Queries may run on several threads at once.
class Quadtree {
public:
    /// A box with its id, for `set_all`.
    struct Entry {
        /// The caller's index for the box.
        std::uint32_t id = 0;
        /// The box.
        Box box;
    };

    /// A box that a ray meets.
    struct Crossing {
        /// The distance along the ray at which it enters the box, or 0 if it starts inside.
        float distance = 0.0F;
        /// The box's id.
        std::uint32_t id = 0;
    };

    /// Makes an empty tree. `bounds` is only a hint of where the boxes will be.
    explicit Quadtree(const Box& bounds = {glm::vec3(-64.0F), glm::vec3(64.0F)});

    /// Inserts a box, or moves it if the id is already in the tree.
    void set(std::uint32_t id, const Box& box);
    /// Calls `set` for each entry, but is faster for thousands of them. No id may appear twice.
    void set_all(std::span<const Entry> entries);
    /// Removes a box. Returns false if the id was not in the tree.
    bool remove(std::uint32_t id);

    /// Returns the number of boxes.
    [[nodiscard]] std::size_t size() const { return size_; }
    /// Returns whether an id is in the tree.
    [[nodiscard]] bool contains(std::uint32_t id) const { return id < items_.size() && items_[id].node != none; }
    /// Returns the box with this id, or an empty box if there is none.
    [[nodiscard]] Box box(std::uint32_t id) const { return contains(id) ? items_[id].box : Box(); }

    /// Finds the boxes that overlap or touch `box`.
    void find(const Box& box, std::vector<std::uint32_t>& found) const;
    /// Finds the boxes for which `View::may_see` is true.
    void find(const View& view, std::vector<std::uint32_t>& found) const;
    /// Finds the boxes for which `View::may_see` is true, and which also overlap `within`.
    void find(const View& view, const Box& within, std::vector<std::uint32_t>& found) const;
    /// Finds the boxes that a ray meets, nearest first. Each box is treated as grown by `margin`, which turns the query
    /// into a sweep of a box with those half extents.
    void find(const Ray& ray, std::vector<Crossing>& found, const glm::vec3& margin = glm::vec3(0.0F)) const;

private:
    static constexpr std::uint32_t none = UINT32_MAX;

    struct Item {
        Box box;
        std::uint32_t node = none;
        std::uint32_t next = none;
        std::uint32_t previous = none;
    };

    /// Its square only decides where an item goes. Queries go by its bounds.
    struct Node {
        /// Around all that has been under it since it was made.
        Box bounds;
        std::array<std::uint32_t, 4> children{none, none, none, none};
        std::uint32_t first = none;
        std::uint32_t count = 0;
        std::uint32_t parent = none;
        bool split = false;
        glm::dvec2 centre{0.0};
        double half = 0.0;
    };

    std::uint32_t add_node(const Node& node);
    void grow_towards(const glm::dvec2& place);
    void sink(std::uint32_t id, std::uint32_t node);
    void unlink(std::uint32_t id);
    void prune(std::uint32_t node);
    template <class Meets, class Take>
    void search(std::uint32_t node, const Meets& meets, const Take& take) const;

    std::vector<Item> items_;
    std::vector<Node> nodes_;
    std::vector<std::uint32_t> free_nodes_;
    std::uint32_t root_ = 0;
    std::size_t size_ = 0;
};

} // namespace kiln
