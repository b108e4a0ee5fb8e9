#include "kiln-gl/view/guides.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace kiln::tool {
namespace {

constexpr TextStyle small_text{.size = 15.0F};

void name_at(Overlay& overlay, glm::vec2 pixel, std::string_view name) {
    overlay.label({Anchor::BottomLeft, {6, -2}, pixel}, pipeline::printable(name), small_text);
}

void draw_skeleton(Overlay& overlay, const Camera& camera, const Model& model, std::span<const glm::mat4> matrices,
                   glm::vec2 pointer) {
    constexpr glm::vec4 yellow(1.0F, 0.85F, 0.2F, 1.0F);
    // With no skin, all nodes are its joints.
    std::vector<bool> is_joint(model.node_count(), model.skin_count() == 0);
    for (std::size_t skin = 0; skin < model.skin_count(); ++skin) {
        for (const std::uint32_t joint : model.skin(skin).joints) {
            is_joint[joint] = true;
        }
    }
    for (std::size_t node = 0; node < is_joint.size(); ++node) {
        const std::int32_t parent = model.parents()[node];
        const bool under_joint = parent >= 0 && is_joint[parent];
        is_joint[node] = is_joint[node] || under_joint;
        if (under_joint) {
            overlay.line(camera, matrices[parent][3], matrices[node][3], yellow);
        }
    }
    std::optional<std::size_t> pointed_at;
    float nearest = 12.0F;
    for (std::size_t node = 0; node < is_joint.size(); ++node) {
        if (const std::optional<glm::vec2> pixel = camera.project(matrices[node][3]); pixel && is_joint[node]) {
            overlay.box({Anchor::Centre, {}, pixel}, {5, 5}, {.color = yellow, .rounding = 2.0F});
            pointed_at = glm::distance(*pixel, pointer) < nearest ? node : pointed_at;
            nearest = std::min(nearest, glm::distance(*pixel, pointer));
        }
    }
    if (pointed_at) {
        name_at(overlay, *camera.project(matrices[*pointed_at][3]), model.node_name(*pointed_at));
    }
}

void draw_tags(Overlay& overlay, const Camera& camera, const Model& model, std::span<const glm::mat4> matrices) {
    const float length = glm::length(model.bounds().size()) / 16;
    for (std::size_t index = 0; index < model.tag_count(); ++index) {
        const Tag tag = model.tag(index);
        const glm::mat4 matrix = matrices[tag.node] * tag.offset;
        for (int axis = 0; axis < 3; ++axis) {
            glm::vec4 color(0.25F, 0.25F, 0.25F, 1.0F);
            color[axis] = 1.0F;
            overlay.line(camera, matrix[3], matrix[3] + matrix[axis] * length, color, 2.5F);
        }
        if (const std::optional<glm::vec2> pixel = camera.project(matrix[3])) {
            name_at(overlay, *pixel, tag.name);
        }
    }
}

void draw_colliders(Overlay& overlay, const Camera& camera, std::span<const Collider> colliders) {
    constexpr glm::vec4 green(0.3F, 1.0F, 0.4F, 0.8F);
    for (const auto& [shape, matrix] : colliders) {
        if (shape.kind == ShapeKind::Box) {
            draw_box(overlay, camera, {-shape.half_size, shape.half_size}, matrix * to_matrix(shape.placement), green);
            continue;
        }
        const auto at = [&shape = shape, &matrix = matrix](std::size_t corner) {
            return glm::vec3(matrix * glm::vec4(shape.vertices[shape.indices[corner]], 1.0F));
        };
        for (std::size_t corner = 0; corner < shape.indices.size(); ++corner) {
            overlay.line(camera, at(corner), at(corner / 3 * 3 + (corner + 1) % 3), green);
        }
    }
}

} // namespace

void draw_box(Overlay& overlay, const Camera& camera, const Box& box, const glm::mat4& matrix, const glm::vec4& color) {
    const auto corner = [&](std::uint32_t bits) { return glm::vec3(matrix * glm::vec4(box.corner(bits), 1.0F)); };
    for (std::uint32_t from = 0; from < 8 && !box.empty(); ++from) {
        for (const std::uint32_t axis : {1U, 2U, 4U}) {
            if ((from & axis) == 0) {
                overlay.line(camera, corner(from), corner(from | axis), color);
            }
        }
    }
}

void Guides::draw(Overlay& overlay, const Camera& camera, ModelPreview& preview, glm::vec2 pointer) const {
    const Handle<Model> model = preview.model();
    if (model && bounds) {
        draw_box(overlay, camera, preview.scene().bounds(preview.id()).value_or(Box()), glm::mat4(1.0F),
                 {0.4F, 0.9F, 1.0F, 1.0F});
    }
    if (std::vector<Collider> colliders; collision && preview.scene().colliders(preview.id(), colliders)) {
        draw_colliders(overlay, camera, colliders);
    }
    if (!model || (!skeleton && !tags)) {
        return;
    }
    const glm::mat4 to_world = preview.scene().world_matrix(preview.id()).value_or(glm::mat4(1.0F));
    const std::span<const glm::mat4> posed = preview.animator().matrices();
    std::vector<glm::mat4> matrices(posed.size());
    std::transform(posed.begin(), posed.end(), matrices.begin(),
                   [&to_world](const glm::mat4& matrix) { return to_world * matrix; });
    if (skeleton) {
        draw_skeleton(overlay, camera, *model, matrices, pointer);
    }
    if (tags) {
        draw_tags(overlay, camera, *model, matrices);
    }
}

} // namespace kiln::tool
