#include "editor/ui/handles.hpp"

#include <numbers>

#include "editor/document/arranging.hpp"
#include "kiln-gl/preview/widgets.hpp"

namespace kiln::tool {
namespace {

constexpr float handle_pixels = 90.0F;

using Segment = std::pair<glm::vec3, glm::vec3>;

/// Returns the lines of one handle. A ring's lead the way in which its angle grows, and its far side is left out.
std::vector<Segment> segments_of(const Handles& handles, const Camera& camera, int axis) {
    if (!handles.are_rings) {
        // Their common middle is for dragging freely.
        return {{handles.origin + 0.3F * handles.axes[axis], handles.origin + handles.axes[axis]}};
    }
    constexpr int sides = 64;
    const auto arm = [&](int side) {
        const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(side) / sides;
        return handles.axes[(axis + 1) % 3] * std::cos(angle) + handles.axes[(axis + 2) % 3] * std::sin(angle);
    };
    const glm::vec3 to_camera = glm::normalize(camera.position - handles.origin);
    std::vector<Segment> segments;
    for (int side = 0; side < sides; ++side) {
        if (glm::dot(glm::normalize(arm(side)), to_camera) > -0.3F) {
            segments.emplace_back(handles.origin + arm(side), handles.origin + arm(side + 1));
        }
    }
    return segments;
}

/// Returns the segment that is nearest to a pixel, and its distance.
std::pair<Segment, float> nearest_of(const std::vector<Segment>& segments, const Camera& camera, glm::vec2 pixel) {
    std::pair<Segment, float> nearest({}, INFINITY);
    for (const Segment& segment : segments) {
        const std::optional<glm::vec2> from = camera.project(segment.first);
        const std::optional<glm::vec2> to = camera.project(segment.second);
        if (from && to) {
            const glm::vec2 way = *to - *from;
            const float share =
                std::clamp(glm::dot(pixel - *from, way) / std::max(glm::dot(way, way), 1.0F), 0.0F, 1.0F);
            if (const float distance = glm::distance(pixel, *from + way * share); distance < nearest.second) {
                nearest = {segment, distance};
            }
        }
    }
    return nearest;
}

} // namespace

std::optional<int> Handles::under(const Camera& camera, glm::vec2 pointer) const {
    std::optional<int> found;
    float nearest = scaled(grip_pixels);
    for (int axis = 0; axis < 3; ++axis) {
        if (const float distance = nearest_of(segments_of(*this, camera, axis), camera, pointer).second;
            distance < nearest) {
            nearest = distance;
            found = axis;
        }
    }
    return found;
}

float Handles::angle(const Camera& camera, int axis, glm::vec2 from, glm::vec2 to) const {
    const glm::vec3 normal = glm::normalize(axes[axis]);
    const float height = glm::dot(origin - camera.position, normal);
    if (std::abs(height) > 0.25F * glm::distance(origin, camera.position)) {
        const auto arm = [&](glm::vec2 pixel) {
            // Past the plane's horizon, the pointer counts as far away in that direction.
            const glm::vec3 way = camera.ray_through(pixel).direction;
            return camera.position + way / std::max(glm::dot(way, normal) / height, 1e-6F) - origin;
        };
        return glm::degrees(std::atan2(glm::dot(glm::cross(arm(from), arm(to)), normal), glm::dot(arm(from), arm(to))));
    }
    // The ring is seen from its edge, so it is rolled along the line that it makes on the screen.
    const glm::vec3 near_side = glm::normalize(camera.position - origin) * glm::length(axes[axis]);
    const glm::vec2 way =
        camera.project(origin + glm::cross(normal, near_side)).value_or(from) - camera.project(origin).value_or(from);
    return glm::degrees(glm::dot(to - from, way) / std::max(glm::dot(way, way), 1.0F));
}

void Handles::draw(Overlay& overlay, const Camera& camera, std::optional<int> lit) const {
    for (int axis = 0; axis < 3; ++axis) {
        glm::vec4 color(glm::vec3(axis == lit ? 0.75F : 0.25F), 1.0F);
        color[axis] = 1.0F;
        for (const auto& [from, to] : segments_of(*this, camera, axis)) {
            overlay.line(camera, are_rings ? from : origin, to, color, scaled(3.0F));
        }
        if (const std::optional<glm::vec2> tip = camera.project(origin + axes[axis]); tip && !are_rings) {
            overlay.box({Anchor::Centre, {}, tip}, glm::vec2(scaled(11.0F)), {.color = color, .rounding = 3.0F});
        }
    }
}

std::optional<Handles> handles_of(EditorState& state, const Camera& camera) {
    Box around;
    glm::quat rotation(1.0F, 0.0F, 0.0F, 0.0F);
    for (const EntryId id : state.selection) {
        if (const std::optional<Transform> place = editing::place_of(state.draft, id, state.world().terrain())) {
            around.add(place->translation);
            rotation = state.tool == Tool::Scale ? place->rotation : rotation;
        }
    }
    if (around.empty() || state.tool > Tool::Scale) {
        return std::nullopt;
    }
    const float pixel = View(camera).pixel_growth * glm::distance(around.centre(), camera.position);
    return Handles{around.centre(), glm::mat3_cast(rotation) * (scaled(handle_pixels) * pixel),
                   state.tool == Tool::Rotate};
}

} // namespace kiln::tool
