#include "editor/ui/gizmos.hpp"

#include <numbers>

#include "base/text.hpp"
#include "editor/document/arranging.hpp"
#include "kiln-gl/view/guides.hpp"

namespace kiln::tool {
namespace {

constexpr float grip_pixels = 8.0F;
constexpr float handle_pixels = 90.0F;
/// Metres past which a dot is shown only while it is chosen.
constexpr float dots_reach = 120.0F;
constexpr glm::vec4 chosen_color(1.0F, 0.62F, 0.15F, 1.0F);

glm::vec4 color_of(Section section) {
    return section == Section::Light     ? glm::vec4(1.0F, 0.92F, 0.45F, 0.9F)
           : section == Section::Room    ? glm::vec4(0.45F, 0.7F, 1.0F, 0.55F)
           : section == Section::Portal  ? glm::vec4(0.4F, 1.0F, 0.7F, 0.8F)
           : section == Section::Emitter ? glm::vec4(1.0F, 0.5F, 0.85F, 0.9F)
                                         : glm::vec4(0.95F, 0.95F, 0.95F, 0.9F);
}

Handle<Model> model_of(EditorState& state, EntryId id) {
    return id.section == Section::Placement ? state.world().scene().model(state.world().instance(id.index))
                                            : Handle<Model>();
}

/// Calls `visit` with each entry that has a place, and that place.
template <class Visit>
void each_spot(EditorState& state, Visit visit) {
    for (const Section section :
         {Section::Placement, Section::Light, Section::Room, Section::Portal, Section::Emitter}) {
        for (EntryId id{section}; id.index < count_of(state.draft, section); ++id.index) {
            visit(id, editing::place_of(state.draft, id, state.world().terrain()).value());
        }
    }
}

std::optional<glm::vec2> dot_of(EditorState& state, const Camera& camera, EntryId id, const glm::vec3& point) {
    if (model_of(state, id)) {
        return std::nullopt;
    }
    // A little over it and short of it, as it may be in a floor or a wall.
    constexpr float allowance = 0.6F;
    const glm::vec3 way = point + glm::vec3(0.0F, allowance, 0.0F) - camera.position;
    const float distance = glm::length(way);
    const bool is_shown =
        state.selection.contains(id) ||
        (distance < dots_reach &&
         (distance <= allowance || !state.world().raycast({camera.position, way / distance, distance - allowance})));
    return is_shown ? camera.project(point) : std::nullopt;
}

/// In its own space; empty for none.
Box outline_of(EditorState& state, EntryId id) {
    if (id.section == Section::Room || id.section == Section::Portal) {
        return pipeline::standing_box({}, id.section == Section::Room
                                              ? state.draft.rooms[id.index].size
                                              : glm::vec3(state.draft.portals[id.index].size, 0.0F));
    }
    if (!state.selection.contains(id)) {
        return {};
    }
    if (id.section == Section::Emitter) {
        return Box{{}, {}}.grown(state.draft.emitters[id.index].settings.extent);
    }
    const Handle<Model> model = model_of(state, id);
    return model ? model->bounds() : Box();
}

template <class PointAt>
void draw_circle(Overlay& overlay, const Camera& camera, const glm::vec4& color, PointAt point_at) {
    constexpr int sides = 48;
    const auto corner = [&](int side) {
        const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(side) / sides;
        return point_at(glm::vec3(std::cos(angle), 0.0F, std::sin(angle)));
    };
    for (int side = 0; side < sides; ++side) {
        overlay.line(camera, corner(side), corner(side + 1), color, 2.0F);
    }
}

} // namespace

std::optional<int> Handles::under(const Camera& camera, glm::vec2 pointer) const {
    const std::optional<glm::vec2> from = camera.project(origin);
    std::optional<int> found;
    float nearest = grip_pixels;
    for (int axis = 0; axis < 3 && from; ++axis) {
        const glm::vec2 way = camera.project(origin + axes[axis]).value_or(*from) - *from;
        // Their common middle is for dragging freely.
        const float share = std::clamp(glm::dot(pointer - *from, way) / std::max(glm::dot(way, way), 1.0F), 0.3F, 1.0F);
        if (const float distance = glm::distance(pointer, *from + way * share); distance < nearest) {
            nearest = distance;
            found = axis;
        }
    }
    return found;
}

void Handles::draw(Overlay& overlay, const Camera& camera, std::optional<int> lit) const {
    for (int axis = 0; axis < 3; ++axis) {
        glm::vec4 color(glm::vec3(axis == lit ? 0.75F : 0.25F), 1.0F);
        color[axis] = 1.0F;
        overlay.line(camera, origin, origin + axes[axis], color, 3.0F);
        if (const std::optional<glm::vec2> tip = camera.project(origin + axes[axis])) {
            overlay.box({Anchor::Centre, {}, tip}, {11, 11}, {.color = color, .rounding = 3.0F});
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
    return Handles{around.centre(), glm::mat3_cast(rotation) * (handle_pixels * pixel)};
}

void draw_gizmos(Overlay& overlay, const Camera& camera, EditorState& state) {
    each_spot(state, [&](EntryId id, const Transform& place) {
        const bool is_chosen = state.selection.contains(id);
        const glm::vec4 color = is_chosen ? chosen_color : color_of(id.section);
        const std::optional<glm::vec2> dot = dot_of(state, camera, id, place.translation);
        if (is_chosen || dot) {
            draw_box(overlay, camera, outline_of(state, id), to_matrix(place), color);
        }
        if (dot) {
            overlay.box({Anchor::Centre, {}, dot}, {11, 11}, {.color = {0.0F, 0.0F, 0.0F, 0.5F}, .rounding = 6.0F});
            overlay.box({Anchor::Centre, {}, dot}, {8, 8}, {.color = color, .rounding = 4.0F});
        }
        if (dot && is_chosen) {
            overlay.label({Anchor::BottomLeft, {8, -4}, dot}, pipeline::printable(editing::name_of(state.draft, id)),
                          {.size = 15.0F});
        }
        if (is_chosen && id.section == Section::Light) {
            const float range = state.draft.lights[id.index].range;
            draw_circle(overlay, camera, color, [&](const glm::vec3& way) { return place.translation + way * range; });
        }
    });
}

void draw_ring(Overlay& overlay, const Camera& camera, const Terrain& terrain, const glm::vec3& centre, float radius) {
    draw_circle(overlay, camera, chosen_color, [&](const glm::vec3& way) {
        const glm::vec3 point = centre + way * radius;
        return glm::vec3(point.x, terrain.height(point.x, point.z), point.z);
    });
}

std::optional<Picked> pick(EditorState& state, const Camera& camera, glm::vec2 pointer) {
    std::optional<Picked> picked;
    float nearest = grip_pixels;
    each_spot(state, [&](EntryId id, const Transform& place) {
        const std::optional<glm::vec2> dot = dot_of(state, camera, id, place.translation);
        if (dot && glm::distance(*dot, pointer) < nearest) {
            nearest = glm::distance(*dot, pointer);
            picked = {id, place.translation};
        }
    });
    const std::optional<Hit> hit =
        picked ? std::nullopt : state.world().raycast(camera.ray_through(pointer), {layers::all});
    const std::optional<std::size_t> placement = hit ? state.world().placement(hit->instance) : std::nullopt;
    return placement ? Picked{{Section::Placement, *placement}, hit->point} : picked;
}

Selection pick_between(EditorState& state, const Camera& camera, glm::vec2 one, glm::vec2 other) {
    Selection found;
    each_spot(state, [&](EntryId id, const Transform& place) {
        const auto pixel =
            model_of(state, id) ? camera.project(place.translation) : dot_of(state, camera, id, place.translation);
        if (pixel && glm::clamp(*pixel, glm::min(one, other), glm::max(one, other)) == *pixel) {
            found.insert(id);
        }
    });
    return found;
}

} // namespace kiln::tool
