// Portal culling with screen-space rectangles. Luebke and Georges, "Portals and Mirrors: Simple, Fast Evaluation of
// Potentially Visible Sets", 1995.
//
// Each zone is seen in one patch of the picture, which grows with each way to it. So the work stays small however many
// ways there are.

#include "portal_culler.hpp"

#include <algorithm>

namespace kiln::detail {
namespace {

/// Metres by which boxes count as larger, so that a wall on a room's boundary belongs to both sides.
constexpr glm::vec3 touch(0.01F);

float height_over(const glm::vec4& plane, const glm::vec3& point) {
    return glm::dot(plane, glm::vec4(point, 1.0F));
}

/// From -1 for a box wholly behind the plane to 1 or more for one wholly in front.
float side_of(const glm::vec4& plane, const Box& box) {
    return height_over(plane, box.centre()) / glm::dot(glm::abs(glm::vec3(plane)), box.size() / 2.0F);
}

/// Around all that the near plane may have cut away.
Box near_bounds(const View& view) {
    Box box;
    for (std::size_t corner = 0; corner < 4; ++corner) {
        const std::array<glm::dvec4, 3> planes = {view.planes[corner % 2], view.planes[2 + corner / 2], view.planes[4]};
        const glm::dmat3 normals =
            glm::transpose(glm::dmat3(glm::dvec3(planes[0]), glm::dvec3(planes[1]), glm::dvec3(planes[2])));
        box.add(glm::vec3(glm::inverse(normals) * -glm::dvec3(planes[0].w, planes[1].w, planes[2].w)));
    }
    box.add(view.eye);
    return box.grown(touch);
}

} // namespace

PortalCuller::PortalCuller(std::span<const Room> rooms, std::span<const Portal> portals)
    : doors_of_(rooms.size() + 1), patches_(rooms.size() + 1) {
    for (const Room& room : rooms) {
        room_tree_.set(static_cast<std::uint32_t>(rooms_.size()), room.bounds);
        rooms_.push_back(room.bounds);
    }
    for (const Portal& portal : portals) {
        Door door{.open = portal.open};
        const glm::mat4 matrix = to_matrix(portal.transform);
        for (std::size_t corner = 0; corner < 4; ++corner) {
            door.corners[corner] =
                matrix * glm::vec4(corner % 3 == 0 ? -0.5F : 0.5F, corner < 2 ? -0.5F : 0.5F, 0.0F, 1.0F);
            door.passage.add(door.corners[corner]);
        }
        const glm::vec3 normal = portal.transform.rotation * glm::vec3(0.0F, 0.0F, 1.0F);
        const glm::vec4 plane(normal, -glm::dot(normal, portal.transform.translation));
        std::array<float, 2> sides{};
        for (std::size_t side = 0; side < 2; ++side) {
            door.zones[side] = portal.rooms[side].value_or(rooms.size());
            doors_of_[door.zones[side]].push_back(doors_.size());
            if (portal.rooms[side]) {
                const Box& room = rooms_[*portal.rooms[side]];
                door.passage.add(glm::clamp(portal.transform.translation, room.min, room.max));
                sides[side] = side_of(plane, room);
            }
        }
        sides = {portal.rooms[0] ? sides[0] : -sides[1], portal.rooms[1] ? sides[1] : -sides[0]};
        constexpr float clearly = 0.75F;
        if (sides[0] * sides[1] < 0.0F && std::min(std::abs(sides[0]), std::abs(sides[1])) > clearly) {
            door.plane = sides[0] > 0.0F ? plane : -plane;
        }
        door.passage = door.passage.grown(touch);
        door_tree_.set(static_cast<std::uint32_t>(doors_.size()), door.passage);
        doors_.push_back(door);
    }
}

std::optional<std::size_t> PortalCuller::room_at(const glm::vec3& point) {
    room_tree_.find(Box{point, point}, found_);
    return found_.empty() ? std::nullopt : std::optional(*std::min_element(found_.begin(), found_.end()));
}

bool PortalCuller::is_covered(const Box& box, std::span<const std::uint32_t> rooms) const {
    for (; !rooms.empty(); rooms = rooms.subspan(1)) {
        const Box& room = rooms_[rooms.front()];
        if (glm::any(glm::greaterThanEqual(box.min, room.max)) || glm::any(glm::lessThanEqual(box.max, room.min))) {
            continue;
        }
        // What sticks out of this room must be in the others.
        Box rest = box;
        for (int axis = 0; axis < 3; ++axis) {
            Box below = rest;
            Box above = rest;
            rest.min[axis] = below.max[axis] = std::max(rest.min[axis], room.min[axis]);
            rest.max[axis] = above.min[axis] = std::min(rest.max[axis], room.max[axis]);
            for (const Box& part : {below, above}) {
                if (part.min[axis] < part.max[axis] && !is_covered(part, rooms.subspan(1))) {
                    return false;
                }
            }
        }
        return true;
    }
    return false;
}

bool PortalCuller::is_outdoors(const Box& box) {
    // What reaches into more rooms than this is drawn from outside too, in place of a long search.
    constexpr std::size_t most_rooms = 12;
    room_tree_.find(box.grown(touch), found_);
    return found_.size() > most_rooms || !is_covered(box.grown(touch), found_);
}

View PortalCuller::narrowed(const View& view, const Patch& patch) {
    View part = view;
    for (int axis = 0; axis < 2; ++axis) {
        const glm::vec4& low = view.planes[2 * axis];
        const glm::vec4& high = view.planes[2 * axis + 1];
        part.planes[2 * axis] = low * (1 - patch.min[axis]) - high * patch.min[axis];
        part.planes[2 * axis + 1] = high * patch.max[axis] - low * (1 - patch.max[axis]);
    }
    return part;
}

PortalCuller::Patch PortalCuller::seen_part(const View& view, const Patch& patch, const Door& door) {
    // Each plane adds a corner at most, and rounding one more.
    using Corners = std::array<glm::vec3, 16>;
    Corners corners{};
    std::size_t count = door.corners.size();
    std::copy(door.corners.begin(), door.corners.end(), corners.begin());
    const View part = narrowed(view, patch);
    for (const std::size_t side : {0, 1, 2, 3, 5}) {
        Corners kept{};
        std::size_t kept_count = 0;
        for (std::size_t corner = 0; corner < count && kept_count + 2 <= kept.size(); ++corner) {
            const glm::vec3& next = corners[(corner + 1) % count];
            const float from = height_over(part.planes[side], corners[corner]);
            const float to = height_over(part.planes[side], next);
            if (from >= 0.0F) {
                kept[kept_count++] = corners[corner];
            }
            if ((from >= 0.0F) != (to >= 0.0F)) {
                kept[kept_count++] = glm::mix(corners[corner], next, from / (from - to));
            }
        }
        corners = kept;
        count = kept_count;
    }
    Patch seen;
    for (const glm::vec3& corner : std::span(corners).first(count)) {
        const glm::vec2 low(height_over(view.planes[0], corner), height_over(view.planes[2], corner));
        const glm::vec2 across =
            low + glm::vec2(height_over(view.planes[1], corner), height_over(view.planes[3], corner));
        if (!(std::min(across.x, across.y) > touch.x)) {
            return patch;
        }
        seen = {glm::min(seen.min, low / across), glm::max(seen.max, low / across)};
    }
    // On a grid, a patch can grow only so often, and has room for rounding.
    constexpr float steps = 256.0F;
    return count == 0 ? Patch()
                      : Patch{glm::max(glm::floor(seen.min * steps - 0.25F) / steps, patch.min),
                              glm::min(glm::ceil(seen.max * steps + 0.25F) / steps, patch.max)};
}

void PortalCuller::widen(std::size_t zone, const Patch& patch) {
    Patch& known = patches_[zone];
    const Patch wider{glm::min(known.min, patch.min), glm::max(known.max, patch.max)};
    if (patch.empty() || (wider.min == known.min && wider.max == known.max)) {
        return;
    }
    if (known.empty()) {
        seen_.push_back(zone);
    }
    known = wider;
    queue_.push_back(zone);
}

void PortalCuller::start(const View& view) {
    const Patch whole{glm::vec2(0.0F), glm::vec2(1.0F)};
    const Box near = near_bounds(view);
    const bool outdoors = is_outdoors(near);
    for (const std::uint32_t room : found_) {
        widen(room, whole);
    }
    if (outdoors) {
        widen(rooms_.size(), whole);
    }
    door_tree_.find(near, found_);
    for (const std::uint32_t door : found_) {
        for (const std::size_t zone : doors_[door].zones) {
            widen(zone, whole);
        }
    }
}

std::span<const PortalCuller::Window> PortalCuller::look(const View& view) {
    for (const std::size_t zone : seen_) {
        patches_[zone] = {};
    }
    seen_.clear();
    queue_.clear();
    start(view);
    // `widen` adds to the queue.
    for (std::size_t next = 0; next < queue_.size();) {
        const std::size_t zone = queue_[next++];
        for (const std::size_t number : doors_of_[zone]) {
            const Door& door = doors_[number];
            const bool forwards = door.zones[0] == zone;
            const bool faces =
                view.pixel_growth == 0.0F || height_over(door.plane, view.eye) * (forwards ? 1.0F : -1.0F) >= 0.0F;
            if (door.open && faces) {
                widen(door.zones[forwards ? 1 : 0], seen_part(view, patches_[zone], door));
            }
        }
    }
    windows_.clear();
    for (const std::size_t zone : seen_) {
        const View part = narrowed(view, patches_[zone]);
        windows_.push_back({part, zone < rooms_.size() ? std::optional(rooms_[zone].grown(touch)) : std::nullopt});
        // A door that stands between two rooms may be in neither.
        for (const std::size_t door : doors_of_[zone]) {
            if (part.may_see(doors_[door].passage)) {
                windows_.push_back({part, doors_[door].passage});
            }
        }
    }
    return windows_;
}

bool PortalCuller::sees(const Box& box) {
    return std::any_of(windows_.begin(), windows_.end(), [&](const Window& window) {
        return window.view.may_see(box) && (window.within ? window.within->overlaps(box) : is_outdoors(box));
    });
}

} // namespace kiln::detail
