#include "scene/instances.hpp"

#include "base/serial_numbers.hpp"

#include <algorithm>
#include <cmath>

namespace kiln::detail {
namespace {

constexpr float not_drawn = -std::numeric_limits<float>::infinity();

/// Exact for axes at right angles, and never too small under shear.
float most_stretch(const glm::mat4& matrix) {
    const glm::mat3 axes(matrix);
    const glm::mat3 products = glm::transpose(axes) * axes;
    const glm::vec3 sums = glm::abs(products[0]) + glm::abs(products[1]) + glm::abs(products[2]);
    return std::sqrt(std::max({sums.x, sums.y, sums.z}));
}

} // namespace

void Instances::reserve(std::size_t size) {
    const auto reserve_all = [size](auto&... lists) { (lists.reserve(size + block), ...); };
    reserve_all(x, y, z, radius, drawings, matrices, generations, nodes, dirty);
}

std::uint32_t Instances::add(Look* look, const Transform& transform) {
    if (free.empty()) {
        free.push_back(static_cast<std::uint32_t>(nodes.size()));
        nodes.emplace_back();
        drawings.emplace_back();
        matrices.emplace_back();
        generations.emplace_back();
        const std::size_t padded = (nodes.size() + block - 1) / block * block;
        x.resize(padded);
        y.resize(padded);
        z.resize(padded);
        radius.resize(padded, not_drawn);
        dirty.reserve(nodes.capacity());
    }
    const std::uint32_t index = free.back();
    free.pop_back();
    generations[index] = next_serial_number<InstanceId>();
    nodes[index].transform = transform;
    nodes[index].alive = true;
    drawings[index] = {look};
    ++count;
    mark_dirty(index);
    return index;
}

void Instances::free_slot(std::uint32_t index, Looks& looks) {
    set_parent(index, none);
    set_name(index, {});
    if (const std::uint32_t position = nodes[index].lively; position != none) {
        std::vector<std::uint32_t>& lively = lively_like(index);
        lively[position] = lively.back();
        nodes[lively[position]].lively = position;
        lively.pop_back();
    }
    looks.release(std::exchange(drawings[index].look, nullptr));
    // It may still be listed as dirty.
    nodes[index] = {.dirty = nodes[index].dirty, .reported = nodes[index].reported};
    report(index);
    radius[index] = not_drawn;
    --count;
    free.push_back(index);
}

void Instances::remove(std::uint32_t index, Looks& looks) {
    for (std::uint32_t next = index; nodes[index].alive;) {
        if (nodes[next].first_child != none) {
            next = nodes[next].first_child;
        } else {
            free_slot(std::exchange(next, nodes[next].parent), looks);
        }
    }
}

void Instances::set_parent(std::uint32_t index, std::uint32_t parent) {
    Node& node = nodes[index];
    if (node.parent != none) {
        (node.previous == none ? nodes[node.parent].first_child : nodes[node.previous].next) = node.next;
        if (node.next != none) {
            nodes[node.next].previous = node.previous;
        }
    }
    node.parent = parent;
    node.previous = none;
    node.next = parent == none ? none : std::exchange(nodes[parent].first_child, index);
    if (node.next != none) {
        nodes[node.next].previous = index;
    }
    node.attachment.reset();
    mark_dirty(index);
}

void Instances::set_name(std::uint32_t index, std::string_view name) {
    // The new one first, as `name` may be a view of the old.
    const auto old =
        std::exchange(nodes[index].name, name.empty() ? std::nullopt : std::optional(names.emplace(name, index)));
    if (old) {
        names.erase(*old);
    }
}

void Instances::make_lively(std::uint32_t index) {
    std::vector<std::uint32_t>& lively = lively_like(index);
    nodes[index].lively = static_cast<std::uint32_t>(lively.size());
    lively.push_back(index);
}

void Instances::mark_dirty(std::uint32_t index) {
    if (!std::exchange(nodes[index].dirty, true)) {
        dirty.push_back(index);
    }
}

void Instances::report(std::uint32_t index) {
    if (reported && !std::exchange(nodes[index].reported, true)) {
        reported->push_back(index);
    }
}

std::span<const glm::mat4> Instances::node_matrices(std::uint32_t index) const {
    return nodes[index].animator ? nodes[index].animator->matrices() : drawings[index].look->shape->rest_matrices;
}

std::span<const glm::mat4> Instances::previous_node_matrices(std::uint32_t index) const {
    const std::span<const glm::mat4> now = node_matrices(index);
    const std::vector<glm::mat4>& before = nodes[index].previous_pose;
    // It had no animator then, or its model has been reloaded since.
    return !has_past(index)              ? now
           : before.empty()              ? drawings[index].look->shape->rest_matrices
           : before.size() == now.size() ? before
                                         : now;
}

Box Instances::own_bounds(std::uint32_t index) const {
    const Look* look = drawings[index].look;
    if (look == nullptr) {
        return {};
    }
    return nodes[index].animator  ? nodes[index].animator->bounds()
           : look->shape->dynamic ? look->shape->dynamic->mesh().bounds()
           : look->shows_more     ? look->shape->model->full_bounds()
                                  : look->shape->bounds;
}

void Instances::place(std::uint32_t index) {
    Node& node = nodes[index];
    glm::mat4 matrix = to_matrix(node.transform);
    if (node.attachment && node.attachment->tag) {
        matrix = node_matrices(node.parent)[node.attachment->tag->node] * node.attachment->tag->offset * matrix;
    }
    matrices[index] = matrix = node.parent == none ? matrix : matrices[node.parent] * matrix;
    node.shown = node.visible && (node.parent == none || nodes[node.parent].shown);
    node.dirty = false;
    report(index);

    const Box box = node.shown ? own_bounds(index) : Box();
    const float scale = most_stretch(matrix);
    const glm::vec3 centre = matrix * glm::vec4((box.min + box.max) / 2.0F, 1.0F);
    x[index] = centre.x;
    y[index] = centre.y;
    z[index] = centre.z;
    radius[index] = box.empty() ? not_drawn : scale * glm::length(box.size()) / 2;
    drawings[index].shrink = 1 / scale;
    drawings[index].kind = node.animator ? Kind::Posed : mirrors(matrix) ? Kind::Mirrored : Kind::Plain;
}

void Instances::settle() {
    for (const std::uint32_t index : dirty) {
        if (!nodes[index].dirty) {
            continue;
        }
        std::uint32_t top = index;
        for (std::uint32_t above = nodes[index].parent; above != none; above = nodes[above].parent) {
            top = nodes[above].dirty ? above : top;
        }
        // Each before its children, with no stack.
        for (std::uint32_t next = top; next != none;) {
            place(next);
            if (nodes[next].first_child != none) {
                next = nodes[next].first_child;
                continue;
            }
            while (next != top && nodes[next].next == none) {
                next = nodes[next].parent;
            }
            next = next == top ? none : nodes[next].next;
        }
    }
    dirty.clear();
}

} // namespace kiln::detail
