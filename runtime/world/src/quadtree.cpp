// A loose quadtree, after Ulrich, "Loose Octrees", Game Programming Gems, 2000.

#include "kiln/quadtree.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include "slabs.hpp"
#include "vectors.hpp"

namespace kiln {
namespace {

/// A node that holds more than this passes them down.
constexpr std::uint32_t crowd = 12;
/// Half the side of the smallest and of the largest square, in metres. They bound the depth.
constexpr double least_half = 1.0 / 64;
constexpr double most_half = 1e9;

glm::dvec2 place_of(const Box& box) {
    return {box.centre().x, box.centre().z};
}

double reach_of(const Box& box) {
    return std::max(box.max.x / 2.0 - box.min.x / 2.0, box.max.z / 2.0 - box.min.z / 2.0);
}

bool is_within(const glm::dvec2& place, const glm::dvec2& centre, double half) {
    return std::abs(place.x - centre.x) <= half && std::abs(place.y - centre.y) <= half;
}

std::size_t quarter_of(const glm::dvec2& place, const glm::dvec2& centre) {
    return static_cast<std::size_t>(place.x >= centre.x) + 2 * static_cast<std::size_t>(place.y >= centre.y);
}

glm::dvec2 way_to(std::size_t quarter) {
    return {quarter % 2 == 1 ? 1.0 : -1.0, quarter >= 2 ? 1.0 : -1.0};
}

/// An item may stick out of its square by half of that one's side.
template <class Node>
bool fits_a_child(const glm::dvec2& place, double reach, const Node& node) {
    return reach <= node.half / 2 && is_within(place, node.centre, node.half);
}

using Entry = Quadtree::Entry;

/// Neighbours one after another.
std::vector<Entry> sorted_by_place(std::span<const Entry> entries) {
    constexpr std::size_t side = 32;
    Box all;
    for (const Entry& entry : entries) {
        all.add(entry.box.min);
    }
    const glm::vec3 scale = float{side} / all.size();
    const auto cell_of = [&](const Box& box) {
        const glm::vec3 place = (box.min - all.min) * scale;
        const auto step = [](float value) {
            return value > 0.0F ? static_cast<std::size_t>(std::min(value, float{side - 1})) : 0;
        };
        return step(place.z) * side + step(place.x);
    };
    std::vector<std::size_t> starts(side * side + 1);
    for (const Entry& entry : entries) {
        ++starts[cell_of(entry.box) + 1];
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<Entry> sorted(entries.size());
    for (const Entry& entry : entries) {
        sorted[starts[cell_of(entry.box)]++] = entry;
    }
    return sorted;
}

} // namespace

Quadtree::Quadtree(const Box& bounds) {
    const bool usable = !bounds.empty() && is_within(place_of(bounds), {}, most_half) && reach_of(bounds) <= most_half;
    nodes_.push_back({.centre = usable ? place_of(bounds) : glm::dvec2(0.0),
                      .half = std::max(usable ? reach_of(bounds) : 0.0, 1.0)});
}

std::uint32_t Quadtree::add_node(const Node& node) {
    if (free_nodes_.empty()) {
        nodes_.push_back(node);
        free_nodes_.reserve(nodes_.capacity());
        return static_cast<std::uint32_t>(nodes_.size() - 1);
    }
    const std::uint32_t index = free_nodes_.back();
    free_nodes_.pop_back();
    nodes_[index] = node;
    return index;
}

void Quadtree::grow_towards(const glm::dvec2& place) {
    while (is_within(place, {}, most_half) && !is_within(place, nodes_[root_].centre, nodes_[root_].half)) {
        const Node old = nodes_[root_];
        const std::size_t quarter = quarter_of(place, old.centre);
        Node larger{.bounds = old.bounds,
                    .split = true,
                    .centre = old.centre + way_to(quarter) * old.half,
                    .half = 2 * old.half};
        larger.children[3 - quarter] = root_;
        const std::uint32_t root = add_node(larger);
        nodes_[std::exchange(root_, root)].parent = root;
    }
}

void Quadtree::sink(std::uint32_t id, std::uint32_t node) {
    Item& item = items_[id];
    const glm::dvec2 place = place_of(item.box);
    const double reach = reach_of(item.box);
    while (nodes_[node].split && fits_a_child(place, reach, nodes_[node])) {
        nodes_[node].bounds.add(item.box);
        const Node& parent = nodes_[node];
        const std::size_t quarter = quarter_of(place, parent.centre);
        const std::uint32_t child = parent.children[quarter] != none
                                        ? parent.children[quarter]
                                        : add_node({.parent = node,
                                                    .centre = parent.centre + way_to(quarter) * (parent.half / 2),
                                                    .half = parent.half / 2});
        nodes_[node].children[quarter] = child;
        node = child;
    }
    Node& home = nodes_[node];
    home.bounds.add(item.box);
    item = {item.box, node, std::exchange(home.first, id)};
    if (item.next != none) {
        items_[item.next].previous = id;
    }
    if (++home.count > crowd && !home.split && home.half > least_half) {
        home.split = true;
        home.count = 0;
        for (std::uint32_t next = std::exchange(home.first, none); next != none;) {
            sink(std::exchange(next, items_[next].next), node);
        }
    }
}

void Quadtree::unlink(std::uint32_t id) {
    Item& item = items_[id];
    Node& home = nodes_[std::exchange(item.node, none)];
    (item.previous == none ? home.first : items_[item.previous].next) = item.next;
    if (item.next != none) {
        items_[item.next].previous = item.previous;
    }
    --home.count;
}

void Quadtree::prune(std::uint32_t node) {
    while (node != root_ && nodes_[node].count == 0 && nodes_[node].children == Node().children) {
        const std::uint32_t parent = nodes_[node].parent;
        *std::find(nodes_[parent].children.begin(), nodes_[parent].children.end(), node) = none;
        free_nodes_.push_back(std::exchange(node, parent));
    }
}

void Quadtree::set(std::uint32_t id, const Box& box) {
    items_.resize(std::max<std::size_t>(items_.size(), std::size_t{id} + 1));
    const bool sound = glm::all(glm::lessThanEqual(box.min, box.max));
    const Box kept = sound ? box : Box();
    items_[id].box = kept;
    const std::uint32_t old = items_[id].node;
    if (old == none) {
        ++size_;
    } else if (const Node& home = nodes_[old]; is_within(place_of(kept), home.centre, home.half) &&
                                               reach_of(kept) <= home.half &&
                                               !(home.split && fits_a_child(place_of(kept), reach_of(kept), home))) {
        for (std::uint32_t node = old; node != none && !nodes_[node].bounds.contains(kept);
             node = nodes_[node].parent) {
            nodes_[node].bounds.add(kept);
        }
        return;
    } else {
        unlink(id);
    }
    grow_towards(place_of(kept));
    sink(id, root_);
    if (old != none) {
        prune(old);
    }
}

void Quadtree::set_all(std::span<const Entry> entries) {
    constexpr std::size_t ahead = 8;
    std::size_t count = items_.size();
    for (const Entry& entry : entries) {
        count = std::max(count, std::size_t{entry.id} + 1);
    }
    items_.resize(count);
    // In this order the nodes on the way stay in the CPU's cache, and only the items must be sent for.
    const std::vector<Entry> sorted = sorted_by_place(entries);
    for (std::size_t index = 0; index < sorted.size(); ++index) {
        const Item& later = items_[sorted[std::min(index + ahead, sorted.size() - 1)].id];
        KILN_PREFETCH(&later.box);
        KILN_PREFETCH(&later.previous);
        set(sorted[index].id, sorted[index].box);
    }
}

bool Quadtree::remove(std::uint32_t id) {
    if (!contains(id)) {
        return false;
    }
    const std::uint32_t node = items_[id].node;
    unlink(id);
    prune(node);
    --size_;
    return true;
}

template <class Meets, class Take>
void Quadtree::search(std::uint32_t node, const Meets& meets, const Take& take) const {
    const Node& here = nodes_[node];
    if (!meets(here.bounds)) {
        return;
    }
    for (std::uint32_t id = here.first; id != none; id = items_[id].next) {
        if (meets(items_[id].box) && !items_[id].box.empty()) {
            take(id);
        }
    }
    for (const std::uint32_t child : here.children) {
        if (child != none) {
            search(child, meets, take);
        }
    }
}

void Quadtree::find(const Box& box, std::vector<std::uint32_t>& found) const {
    found.clear();
    search(
        root_, [&box](const Box& other) { return box.overlaps(other); },
        [&found](std::uint32_t id) { found.push_back(id); });
}

void Quadtree::find(const View& view, std::vector<std::uint32_t>& found) const {
    find(view, {glm::vec3(-INFINITY), glm::vec3(INFINITY)}, found);
}

void Quadtree::find(const View& view, const Box& within, std::vector<std::uint32_t>& found) const {
    found.clear();
    search(
        root_, [&](const Box& box) { return within.overlaps(box) && view.may_see(box); },
        [&found](std::uint32_t id) { found.push_back(id); });
}

void Quadtree::find(const Ray& ray, std::vector<Crossing>& found, const glm::vec3& margin) const {
    found.clear();
    if (!detail::is_finite(ray.origin) || !detail::is_finite(ray.direction)) {
        return;
    }
    const detail::Slabs slabs(ray.origin, ray.direction);
    const float length = std::min(ray.length, Ray().length);
    search(
        root_, [&](const Box& box) { return slabs.meets(box.min - margin, box.max + margin, length); },
        [&](std::uint32_t id) {
            found.push_back({slabs.span(items_[id].box.min - margin, items_[id].box.max + margin, length).x, id});
        });
    std::sort(found.begin(), found.end(), [](const Crossing& left, const Crossing& right) {
        return std::tie(left.distance, left.id) < std::tie(right.distance, right.id);
    });
}

} // namespace kiln
