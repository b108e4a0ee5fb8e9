#include "editor/ui/gizmos.hpp"

#include <numbers>

#include "base/text.hpp"
#include "editor/document/arranging.hpp"
#include "editor/ui/handles.hpp"
#include "kiln-gl/preview/widgets.hpp"
#include "kiln-gl/view/guides.hpp"

namespace kiln::tool {
namespace {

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

void draw_grid(Overlay& overlay, const Camera& camera, EditorState& state, glm::vec2 pixel) {
    constexpr int reach = 12;
    constexpr int side = 2 * reach + 1;
    constexpr float least_pixels = 24.0F;
    std::optional<Hit> hit = state.surface_under(camera.ray_through(pixel));
    if (hit && hit->instance && hit->normal.y < 0.7F) {
        // For a wall, it is the floor in front of it.
        hit = state.surface_under({hit->point + 0.1F * hit->normal, {0.0F, -1.0F, 0.0F}});
    }
    if (!hit || state.snapping.step <= 0.0F) {
        return;
    }
    const float least = scaled(least_pixels) * View(camera).pixel_growth * glm::distance(hit->point, camera.position);
    const float step =
        state.snapping.step * std::exp2(std::max(std::ceil(std::log2(least / state.snapping.step)), 0.0F));
    const Terrain* terrain = hit->instance ? nullptr : state.world().terrain();
    // The overlay has no depth test, so each crossing is tested with a ray.
    std::array<std::optional<glm::vec3>, std::size_t{side} * side> crossings;
    for (int index = 0; index < side * side; ++index) {
        const glm::ivec2 cell(index % side, index / side);
        glm::vec3 point = (glm::round(hit->point / step) + glm::vec3(cell.x - reach, 0, cell.y - reach)) * step;
        const float strength =
            1.0F - glm::length(glm::vec2(point.x - hit->point.x, point.z - hit->point.z)) / (reach * step);
        point.y = terrain != nullptr ? terrain->height(point.x, point.z) : hit->point.y;
        const glm::vec3 way = point + glm::vec3(0.0F, 0.1F * step, 0.0F) - camera.position;
        const Ray down{point + glm::vec3(0.0F, 0.25F * step, 0.0F), {0.0F, -1.0F, 0.0F}, 0.5F * step};
        if (strength <= 0.0F || (hit->instance && !state.world().raycast(down)) ||
            state.world().raycast({camera.position, glm::normalize(way), glm::length(way)})) {
            continue;
        }
        crossings[index] = point;
        for (const int other : {cell.x > 0 ? index - 1 : index, cell.y > 0 ? index - side : index}) {
            if (other != index && crossings[other]) {
                overlay.line(camera, point, *crossings[other], {1.0F, 1.0F, 1.0F, 0.45F * std::sqrt(strength)}, 1.0F);
            }
        }
    }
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

void draw_ring(Overlay& overlay, const Camera& camera, const Terrain* terrain, const glm::vec3& centre, float radius) {
    draw_circle(overlay, camera, chosen_color, [&](const glm::vec3& way) {
        const glm::vec3 point = centre + way * radius;
        return glm::vec3(point.x, terrain != nullptr ? terrain->height(point.x, point.z) : point.y, point.z);
    });
}

std::optional<Picked> pick(EditorState& state, const Camera& camera, glm::vec2 pointer) {
    std::optional<Picked> picked;
    float nearest = scaled(grip_pixels);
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
