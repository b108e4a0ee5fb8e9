#include "editor/ui/pointer_tool.hpp"

#include "editor/document/arranging.hpp"
#include "editor/ui/gizmos.hpp"
#include "kiln-gl/view/guides.hpp"

namespace kiln::tool {
namespace {

/// Less is a click.
constexpr float least_drag_pixels = 4.0F;

/// How many times `way` from `point` a ray comes nearest to that line.
float along_line(const Ray& ray, const glm::vec3& point, const glm::vec3& way) {
    const glm::vec3 across = way - ray.direction * glm::dot(way, ray.direction);
    return glm::dot(ray.origin - point, across) / std::max(glm::dot(across, across), 0.01F * glm::dot(way, way));
}

bool adds_to_selection(const Input& input) {
    return input.is_down(Key::Shift) || input.is_down(Key::Control);
}

} // namespace

void PointerTool::add(const Input& input, const Camera& camera, bool is_free, Overlay& overlay) {
    std::optional<Hit> hit = is_free ? state_.surface_under(camera.ray_through(input.pointer)) : std::nullopt;
    if (!hit) {
        return;
    }
    const Snapping& snapping = state_.snapping;
    const glm::vec3 on_grid = editing::snapped(hit->point, snapping.to_grid ? snapping.step : 0.0F);
    const Terrain* terrain = hit->instance ? nullptr : state_.world().terrain();
    hit->point = {on_grid.x, terrain != nullptr ? terrain->height(on_grid.x, on_grid.z) : hit->point.y, on_grid.z};
    const Box bounds = state_.added == Section::Placement ? state_.bounds_of(state_.added_object) : Box();
    if (bounds.empty()) {
        draw_box(overlay, camera, pipeline::standing_box({}, glm::vec3(0.5F)), to_matrix({hit->point}),
                 {1.0F, 1.0F, 1.0F, 0.8F});
    } else {
        const SourceLevel alone{.placements = {{}}};
        const glm::vec3 foot = editing::foot_of(alone, {Section::Placement, 0}, snapping.to_ground ? bounds : Box());
        state_.previews.push_back({hit->point - foot});
    }
    if (input.was_pressed(Key::MouseLeft)) {
        state_.run([&](editing::Document& document) {
            SourceLevel draft = document.level();
            editing::add_at(draft, state_.added, *hit, snapping.to_ground, state_.added_object, bounds, terrain);
            state_.selection = {document.add(std::move(draft), state_.added)};
        });
        // Objects come in numbers; anything else is next to be adjusted.
        state_.tool = bounds.empty() ? Tool::Move : Tool::Add;
    }
}

void PointerTool::take_hold(const Input& input, const Camera& camera) {
    state_.take_draft();
    const std::optional<Handles> handles = handles_of(state_, camera);
    if (const std::optional<int> axis = handles ? handles->under(camera, input.pointer) : std::nullopt) {
        drag_ = {input.pointer, handles->origin, axis, *handles};
        return;
    }
    const std::optional<Picked> picked = pick(state_, camera, input.pointer);
    Selection& selection = state_.selection;
    if (!picked) {
        drag_ = {input.pointer};
    } else if (!adds_to_selection(input)) {
        selection = selection.contains(picked->id) ? selection : Selection{picked->id};
        drag_ = {input.pointer, picked->point};
    } else if (selection.erase(picked->id) == 0) {
        selection.insert(picked->id);
    }
}

void PointerTool::frame(const Input& input, const Camera& camera, Overlay& overlay) {
    if (input.is_down(Key::MouseLeft)) {
        overlay.box({.pixel = glm::min(drag_->start, input.pointer)}, glm::abs(input.pointer - drag_->start),
                    {.color = {1.0F, 0.62F, 0.15F, 0.2F}, .rounding = 0.0F});
        return;
    }
    if (!adds_to_selection(input)) {
        state_.selection.clear();
    }
    state_.selection.merge(pick_between(state_, camera, drag_->start, input.pointer));
}

void PointerTool::drag_to_move(const Input& input, const Camera& camera) {
    const Ray from = camera.ray_through(drag_->start);
    const Ray to = camera.ray_through(input.pointer);
    const glm::vec3& point = *drag_->point;
    const glm::vec3 way = drag_->handles.axes[drag_->axis.value_or(0)];
    glm::vec3 offset = drag_->axis ? way * (along_line(to, point, way) - along_line(from, point, way))
                                   : on_plane(to, point.y).value_or(point) - on_plane(from, point.y).value_or(point);
    offset.y = drag_->axis ? offset.y : 0.0F;
    // The first lands on the grid, and the others keep their distances from it.
    const auto first = std::find_if(state_.selection.begin(), state_.selection.end(),
                                    [this](EntryId id) { return spot_of(state_.draft, id) != nullptr; });
    if (state_.snapping.to_grid && first != state_.selection.end()) {
        const glm::vec3 position = spot_of(state_.draft, *first)->position;
        offset = glm::mix(offset, editing::snapped(position + offset, state_.snapping.step) - position,
                          glm::notEqual(offset, glm::vec3(0.0F)));
    }
    editing::move(state_.draft, state_.selection, offset);
    if (state_.snapping.to_ground && drag_->axis != 1) {
        state_.follow_ground();
    }
}

void PointerTool::drag(const Input& input, const Camera& camera) {
    constexpr float degrees_a_pixel = 0.5F;
    constexpr float pixels_to_double = 150.0F;
    constexpr float scale_step = 0.125F;
    const Snapping& snapping = state_.snapping;
    const glm::vec2 motion = input.pointer - drag_->start;
    state_.draft = state_.document().level();
    if (state_.tool == Tool::Move) {
        drag_to_move(input, camera);
    } else if (state_.tool == Tool::Rotate) {
        const float degrees = drag_->axis ? drag_->handles.angle(camera, *drag_->axis, drag_->start, input.pointer)
                                          : motion.x * degrees_a_pixel;
        editing::turn(state_.draft, state_.selection, drag_->axis.value_or(1),
                      editing::snapped(degrees, snapping.to_grid ? snapping.angle : 0.1F));
    } else {
        const glm::vec2 middle = camera.project(*drag_->point).value_or(drag_->start);
        const glm::vec2 outwards =
            drag_->axis && middle != drag_->start ? glm::normalize(drag_->start - middle) : glm::vec2(1, 0);
        const float wanted = std::exp2(glm::dot(motion, outwards) / pixels_to_double);
        const float factor = snapping.to_grid ? std::max(editing::snapped(wanted, scale_step), scale_step) : wanted;
        glm::vec3 factors(drag_->axis ? 1.0F : factor);
        factors[drag_->axis.value_or(0)] = factor;
        editing::scale(state_.draft, state_.selection, factors);
    }
    if (snapping.to_ground &&
        (state_.tool == Tool::Scale || (state_.tool == Tool::Rotate && state_.selection.size() == 1))) {
        state_.keep_resting();
    }
    state_.drafted(state_.tool == Tool::Move ? "Move" : state_.tool == Tool::Rotate ? "Rotate" : "Scale");
    state_.preview().show_moved(state_.draft, state_.selection);
}

void PointerTool::update(const Input& input, const Camera& camera, bool is_free, Overlay& overlay) {
    state_.previews.clear();
    if (state_.tool == Tool::Add || state_.uses_brush()) {
        state_.tool == Tool::Add ? add(input, camera, is_free, overlay)
                                 : brush_.update(input, camera, is_free, overlay);
        return;
    }
    if (is_free && input.was_pressed(Key::MouseLeft)) {
        take_hold(input, camera);
    }
    if (drag_ && !drag_->point) {
        frame(input, camera, overlay);
    } else if (drag_ && (drag_->has_moved ? input.pointer_motion != glm::vec2(0.0F)
                                          : glm::distance(input.pointer, drag_->start) >= least_drag_pixels)) {
        drag_->has_moved = true;
        drag(input, camera);
    }
    if (drag_ && !input.is_down(Key::MouseLeft)) {
        drag_.reset();
        state_.take_draft();
    }
    if (drag_ && drag_->axis && drag_->handles.are_rings) {
        drag_->handles.draw(overlay, camera, drag_->axis);
    } else if (const std::optional<Handles> handles = handles_of(state_, camera)) {
        handles->draw(overlay, camera, drag_ ? drag_->axis : handles->under(camera, input.pointer));
    }
}

void PointerTool::cancel() {
    brush_.cancel();
    if (std::exchange(drag_, std::nullopt)) {
        state_.drop_draft();
    }
}

} // namespace kiln::tool
