#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "kiln/camera.hpp"

namespace kiln {

/// Boxes by their place in x and z. It grows to hold any, however large or far away. One that is empty or has a NaN is
/// kept, and never found.
///
/// An id is the caller's own index of a box, so memory grows with the largest. Queries replace what is in `found`, in
/// no order, and may run on several threads at once.
class Quadtree {
public:
    struct Entry {
        std::uint32_t id = 0;
        Box box;
    };

    struct Crossing {
        /// Along the ray to where it enters the box; 0 if it starts inside.
        float distance = 0.0F;
        std::uint32_t id = 0;
    };

    /// The bounds are only a first guess.
    explicit Quadtree(const Box& bounds = {glm::vec3(-64.0F), glm::vec3(64.0F)});

    /// Inserts it, or moves it if it is there.
    void set(std::uint32_t id, const Box& box);
    /// The same for each, and faster for thousands. No id may be among them twice.
    void set_all(std::span<const Entry> entries);
    /// Returns whether it was there.
    bool remove(std::uint32_t id);

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool contains(std::uint32_t id) const { return id < items_.size() && items_[id].node != none; }
    /// Empty unless it is there.
    [[nodiscard]] Box box(std::uint32_t id) const { return contains(id) ? items_[id].box : Box(); }

    /// Those that overlap or touch the box.
    void find(const Box& box, std::vector<std::uint32_t>& found) const;
    /// Those for which `View::may_see` holds; of these, with `within`, only those that overlap that.
    void find(const View& view, std::vector<std::uint32_t>& found) const;
    void find(const View& view, const Box& within, std::vector<std::uint32_t>& found) const;
    /// Those that the ray meets, nearest first. Each counts as grown by `margin`, as for a box that moves along it.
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
