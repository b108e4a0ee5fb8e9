#include "editor/ui/editor_state.hpp"

#include "base/text.hpp"
#include "editor/document/arranging.hpp"

#include <algorithm>

namespace kiln::tool {

using editing::Document;

EditorState::EditorState(const PictureOptions& options, const LevelPlace& place)
    : document_(place.root, {options.file, place.name}), preview_(options, place.root, document_) {
    draft = document_.level();
}

void EditorState::attempt(const std::function<void()>& work) {
    const std::uint64_t revision = document_.revision();
    refusal_.clear();
    try {
        work();
    } catch (const pipeline::Failure& failure) {
        refusal_ = pipeline::printable(failure.what());
    }
    if (revision != document_.revision() || !draft_title_.empty()) {
        drop_draft();
    }
}

void EditorState::drop_draft() {
    draft_title_.clear();
    draft = document_.level();
    std::erase_if(selection, [this](EntryId id) { return id.index >= count_of(draft, id.section); });
    preview_.show(draft);
}

bool EditorState::take_draft() {
    if (draft_title_.empty()) {
        return true;
    }
    attempt([this] {
        const std::vector<pipeline::SourceObject>& objects = document_.level().objects;
        const auto placed = std::ranges::find(objects, added_object, &pipeline::SourceObject::name);
        std::string name = placed != objects.end()
                               ? draft.objects[static_cast<std::size_t>(placed - objects.begin())].name
                               : added_object;
        document_.change(draft_title_, draft);
        added_object = std::move(name);
    });
    return refusal_.empty();
}

bool EditorState::run(const std::function<void(Document&)>& command) {
    if (take_draft()) {
        attempt([&] { command(document_); });
    }
    return refusal_.empty();
}

void EditorState::step(bool forwards) {
    run([&](Document& document) {
        const SourceLevel before = document.level();
        forwards ? document.redo() : document.undo();
        // A list of another length has other entries at the same places.
        std::erase_if(selection, [&](EntryId id) {
            return count_of(before, id.section) != count_of(document.level(), id.section);
        });
    });
}

void EditorState::undo() {
    step(false);
}

void EditorState::redo() {
    step(true);
}

void EditorState::duplicate() {
    run([this](Document& document) { selection = document.duplicate(selection, {snapping.step, 0.0F, 0.0F}); });
}

void EditorState::remove() {
    run([this](Document& document) {
        document.remove(selection);
        selection.clear();
    });
}

std::vector<EntryId> EditorState::lift_selection() {
    std::set<std::pair<float, EntryId>> by_height;
    for (const EntryId id : selection) {
        world().set_layers(id.section == Section::Placement ? world().instance(id.index) : InstanceId(), 0);
        if (const std::optional<Transform> place = editing::place_of(document_.level(), id, world().terrain())) {
            by_height.emplace(place->translation.y, id);
        }
    }
    std::vector<EntryId> ids(by_height.size());
    std::transform(by_height.begin(), by_height.end(), ids.begin(), [](const auto& one) { return one.second; });
    return ids;
}

std::optional<glm::vec3> on_plane(const Ray& ray, float height) {
    const float distance = (height - ray.origin.y) / ray.direction.y;
    return std::abs(ray.direction.y) > 0.01F && distance > 0.0F ? std::optional(ray.at(distance)) : std::nullopt;
}

std::optional<Hit> EditorState::surface_under(const Ray& ray) {
    const std::optional<Hit> hit = world().raycast(ray);
    const std::optional<glm::vec3> point = on_plane(ray, 0.0F);
    return hit || !point ? hit : Hit{.point = *point};
}

Box EditorState::bounds_of(const std::string& object) const {
    const Handle<Model> model = preview_.model_of(object);
    return !model ? Box() : snapping.by_pivot ? Box{{}, {}} : model->bounds();
}

Box EditorState::bounds_of(EntryId id) const {
    return id.section == Section::Placement ? bounds_of(draft.placements[id.index].object.text) : Box();
}

std::optional<Hit> EditorState::ground_under(const SourceLevel& level, EntryId id) {
    // It climbs onto what is lower than this, and stays under what is higher.
    constexpr float reach = 1.0F;
    const Terrain* terrain = world().terrain();
    glm::vec3 point = editing::place_of(level, id, terrain).value().translation;
    const glm::vec3 foot = editing::foot_of(level, id, bounds_of(id));
    point += glm::vec3(foot.x, std::max(foot.y, 0.0F), foot.z);
    const std::optional<Hit> hit = world().raycast({point + glm::vec3(0.0F, reach, 0.0F), {0.0F, -1.0F, 0.0F}});
    return hit || terrain == nullptr
               ? hit
               : terrain->raycast({{point.x, terrain->bounds().max.y + reach, point.z}, {0.0F, -1.0F, 0.0F}});
}

void EditorState::follow_ground() {
    const auto height_of = [this](const SourceLevel& level, EntryId id) {
        return editing::place_of(level, id, world().terrain()).value().translation.y;
    };
    std::optional<float> rise;
    for (const EntryId id : lift_selection()) {
        const bool is_on_terrain = spot_of(draft, id)->on_ground;
        if (rise && !is_on_terrain) {
            editing::move(
                draft,
                id.section == Section::Emitter && draft.emitters[id.index].on.entry ? Selection() : Selection{id},
                {0.0F, *rise, 0.0F});
        } else if (id.section == Section::Placement) {
            const glm::vec3 foot = editing::foot_of(draft, id, bounds_of(id));
            const bool follows_by_itself = is_on_terrain && foot.x == 0.0F && foot.z == 0.0F;
            if (const std::optional<Hit> hit = ground_under(draft, id); hit && (hit->instance || !follows_by_itself)) {
                editing::rest_on(draft, id, *hit, bounds_of(id), world().terrain());
            }
            rise = rise ? rise : height_of(draft, id) - height_of(document_.level(), id);
        }
    }
}

void EditorState::keep_resting() {
    constexpr float tolerance = 0.02F;
    const SourceLevel& before = document_.level();
    for (const EntryId id : lift_selection()) {
        const auto gap = [&](const SourceLevel& level) {
            const float pivot = editing::place_of(level, id, world().terrain()).value().translation.y;
            return pivot + editing::foot_of(level, id, bounds_of(id)).y -
                   ground_under(level, id).value_or(Hit()).point.y;
        };
        if (!bounds_of(id).empty() && std::abs(gap(before)) < tolerance) {
            editing::move(draft, {id}, {0.0F, editing::snapped(gap(before) - gap(draft)), 0.0F});
        }
    }
}

void EditorState::drop_to_ground() {
    take_draft();
    for (const EntryId id : lift_selection()) {
        if (const std::optional<Hit> hit = ground_under(draft, id)) {
            editing::rest_on(draft, id, *hit, bounds_of(id), world().terrain());
        }
        // The next may land on it.
        if (const auto object =
                id.section == Section::Placement ? draft.placements[id.index].object.entry : std::nullopt) {
            preview_.show_moved(draft, {id});
            world().set_layers(world().instance(id.index),
                               draft.objects[*object].solid ? layers::solid : layers::decoration);
        }
    }
    drafted("Drop");
    take_draft();
}

bool EditorState::run_and_deselect(const std::function<void(Document&)>& command) {
    return run([&](Document& document) {
        const std::string before = document.text();
        command(document);
        if (document.text() != before) {
            selection.clear();
        }
    });
}

void EditorState::revert() {
    attempt([this] {
        const std::uint64_t revision = document_.revision();
        try {
            document_.revert();
        } catch (const pipeline::Failure& failure) {
            fail(failure.code(), "the file was changed, and line {} is wrong: {}", failure.place().line,
                 failure.what());
        }
        if (document_.revision() != revision) {
            selection.clear();
        }
    });
    if (refusal_.empty() && !preview_.is_baked()) {
        preview_.bake();
    }
}

void EditorState::start_adding(Section section, std::string object) {
    tool = tool == Tool::Scatter && !object.empty() ? tool : Tool::Add;
    added = section;
    added_object = std::move(object);
}

Box EditorState::selection_bounds() {
    Box box;
    for (const EntryId id : selection) {
        if (const std::optional<Transform> place = editing::place_of(draft, id, world().terrain())) {
            box.add(Box{place->translation, place->translation}.grown(glm::vec3(1.0F)));
            box.add(
                id.section == Section::Placement ? world().scene().bounds(world().instance(id.index)).value_or(Box())
                : id.section == Section::Room ? pipeline::standing_box(place->translation, draft.rooms[id.index].size)
                                              : Box());
        }
    }
    return box;
}

} // namespace kiln::tool
