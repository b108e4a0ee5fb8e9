#pragma once

#include <vector>

#include "kiln/level.hpp"
#include "kiln/quadtree.hpp"

namespace kiln::detail {

/// Finds what a view sees through the portals between rooms. A zone is a room's index, or the outside, which comes
/// after the last room.
class PortalCuller {
public:
    /// A narrowed part of the view. It shows what overlaps the box `within`, or if there is none, what is outdoors.
    struct Window {
        View view;
        std::optional<Box> within;
    };

    PortalCuller() : PortalCuller({}, {}) {}
    PortalCuller(std::span<const Room> rooms, std::span<const Portal> portals);

    [[nodiscard]] bool has_rooms() const { return !rooms_.empty(); }
    [[nodiscard]] std::size_t portal_count() const { return doors_.size(); }
    void set_open(std::size_t portal, bool open) { doors_[portal].open = open; }

    [[nodiscard]] std::optional<std::size_t> room_at(const glm::vec3& point);
    /// Whether any of the box, or of its faces, is outside all rooms.
    [[nodiscard]] bool is_outdoors(const Box& box);

    /// Returns the parts of the view through which each zone is seen. They are valid until the next call.
    std::span<const Window> look(const View& view);
    /// Returns whether the box is in any window of the last `look`.
    [[nodiscard]] bool sees(const Box& box);

private:
    /// A rectangle in the view, as fractions of its width and height. It starts empty.
    struct Patch {
        glm::vec2 min{1.0F};
        glm::vec2 max{0.0F};

        [[nodiscard]] bool empty() const { return min.x > max.x || min.y > max.y; }
    };

    struct Door {
        std::array<std::size_t, 2> zones{};
        std::array<glm::vec3, 4> corners{};
        /// With the first zone in front; zero where the rooms leave the sides in doubt.
        glm::vec4 plane{0.0F};
        /// Around it and any gap between it and its rooms.
        Box passage;
        bool open = true;
    };

    [[nodiscard]] bool is_covered(const Box& box, std::span<const std::uint32_t> rooms) const;
    void start(const View& view);
    void widen(std::size_t zone, const Patch& patch);
    [[nodiscard]] static View narrowed(const View& view, const Patch& patch);
    [[nodiscard]] static Patch seen_part(const View& view, const Patch& patch, const Door& door);

    std::vector<Box> rooms_;
    Quadtree room_tree_;
    std::vector<Door> doors_;
    Quadtree door_tree_;
    /// By zone.
    std::vector<std::vector<std::size_t>> doors_of_;
    std::vector<Patch> patches_;
    std::vector<std::size_t> seen_;
    std::vector<std::size_t> queue_;
    std::vector<Window> windows_;
    std::vector<std::uint32_t> found_;
};

} // namespace kiln::detail
