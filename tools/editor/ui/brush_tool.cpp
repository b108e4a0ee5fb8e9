#include "editor/ui/brush_tool.hpp"

#include "editor/document/arranging.hpp"
#include "editor/ui/gizmos.hpp"

namespace kiln::tool {

void BrushTool::begin(const Input& input, const Hit& hit) {
    const bool scatters = state_.tool == Tool::Scatter;
    const bool may_begin = state_.run([&](const editing::Document&) {
        if (scatters && !state_.preview().model_of(state_.added_object)) {
            fail(pipeline::Code::Level, "choose a model or an object to scatter");
        }
    });
    if (!may_begin) {
        return;
    }
    stroke_.emplace(Stroke{hit});
    if (scatters && !input.is_down(Key::Shift)) {
        stroke_->scattering.emplace(state_.draft, state_.added_object, state_.bounds_of(state_.added_object),
                                    state_.scatter, ++strokes_);
    }
}

void BrushTool::change_terrain(const glm::vec3& point, float seconds) {
    constexpr float longest_step = 0.25F;
    editing::Brush& brush = state_.brush;
    brush.kind = static_cast<editing::BrushKind>(static_cast<int>(state_.tool) - static_cast<int>(Tool::Raise));
    const glm::vec3 centre(point.x, stroke_->start.point.y, point.z);
    const bool paints = state_.tool == Tool::Paint;
    editing::RasterPart part;
    const bool is_done = state_.run([&](editing::Document& document) {
        const float step = std::min(seconds, longest_step);
        part = paints ? document.paint(brush, centre, step) : document.sculpt(brush, centre, step);
    });
    state_.preview().show_part(paints ? editing::RasterKind::Splat : editing::RasterKind::Heights, part);
    if (!is_done) {
        stroke_.reset();
    }
}

std::optional<Hit> BrushTool::ground_at(glm::vec2 place) {
    constexpr float reach = 2.0F;
    const Terrain* terrain = stroke_->start.instance ? nullptr : state_.world().terrain();
    const float height = terrain != nullptr ? terrain->height(place.x, place.y) : stroke_->start.point.y;
    const Ray down{{place.x, height + reach, place.y}, {0.0F, -1.0F, 0.0F}, 2 * reach};
    const std::optional<Hit> hit =
        state_.world().terrain() != nullptr ? state_.world().raycast(down) : state_.surface_under(down);
    // A stroke stays on what it began on: the terrain, or objects such as a floor.
    return hit && static_cast<bool>(hit->instance) == static_cast<bool>(stroke_->start.instance) ? hit : std::nullopt;
}

void BrushTool::scatter(const glm::vec3& point) {
    const glm::vec2 centre(point.x, point.z);
    if (stroke_->scattering) {
        stroke_->scattering->dab(
            centre, state_.brush.radius, [this](glm::vec2 place) { return ground_at(place); },
            state_.world().terrain());
        return;
    }
    for (const EntryId id :
         editing::placements_within(state_.draft, state_.added_object, centre, state_.brush.radius)) {
        stroke_->erased.insert(id);
        state_.world().scene().set_visible(state_.world().instance(id.index), false);
    }
}

void BrushTool::end() {
    const Stroke stroke = std::exchange(stroke_, std::nullopt).value();
    state_.run_and_deselect([&stroke](editing::Document& document) {
        document.end_stroke();
        if (stroke.scattering) {
            document.add_placements("Scatter", stroke.scattering->level());
        } else if (!stroke.erased.empty()) {
            document.remove(stroke.erased);
        }
    });
}

void BrushTool::update(const Input& input, const Camera& camera, bool is_free, Overlay& overlay) {
    const Ray ray = camera.ray_through(input.pointer);
    const Terrain* terrain = state_.world().terrain();
    const bool scatters = state_.tool == Tool::Scatter;
    std::optional<Hit> hit;
    if (is_free || stroke_) {
        const bool keeps_to_terrain = terrain != nullptr && (!scatters || (stroke_ && !stroke_->start.instance));
        hit = keeps_to_terrain ? terrain->raycast(ray) : scatters ? state_.surface_under(ray) : std::nullopt;
    }
    if (hit) {
        draw_ring(overlay, camera, hit->instance ? nullptr : terrain, hit->point, state_.brush.radius);
        if (input.was_pressed(Key::MouseLeft) && !stroke_) {
            begin(input, *hit);
        }
    }
    if (hit && stroke_) {
        scatters ? scatter(hit->point) : change_terrain(hit->point, input.seconds);
    }
    if (stroke_ && !input.is_down(Key::MouseLeft)) {
        end();
    }
    if (stroke_ && stroke_->scattering) {
        const SourceLevel& level = stroke_->scattering->level();
        for (EntryId id{Section::Placement, stroke_->scattering->first()}; id.index < level.placements.size();
             ++id.index) {
            state_.previews.push_back(editing::place_of(level, id, state_.world().terrain()).value());
        }
    }
}

void BrushTool::cancel() {
    if (!std::exchange(stroke_, std::nullopt)) {
        return;
    }
    state_.drop_draft();
    state_.run([](editing::Document& document) {
        const std::uint64_t before = document.revision();
        document.end_stroke();
        if (document.revision() != before) {
            document.undo();
        }
    });
}

} // namespace kiln::tool
