#include "edit/bench.hpp"

#include "base/text.hpp"
#include "editing/arranging.hpp"

namespace kiln::tool {

using editing::Document;

Bench::Bench(const PictureOptions& options, const LevelPlace& place)
    : document_(place.root, {options.file, place.name}), preview_(options, place.root, document_) {
    draft = document_.level();
}

void Bench::attempt(const std::function<void()>& work) {
    const std::uint64_t revision = document_.revision();
    complaint_.clear();
    try {
        work();
    } catch (const pipeline::Failure& failure) {
        complaint_ = pipeline::printable(failure.what());
    }
    if (revision != document_.revision() || !draft_title_.empty()) {
        drop_draft();
    }
}

void Bench::drop_draft() {
    draft_title_.clear();
    draft = document_.level();
    std::erase_if(selection, [this](EntryId id) { return id.index >= count_of(draft, id.section); });
    preview_.show(draft);
}

void Bench::take_draft() {
    if (!draft_title_.empty()) {
        attempt([this] { document_.change(draft_title_, draft); });
    }
}

bool Bench::run(const std::function<void(Document&)>& command) {
    take_draft();
    attempt([&] { command(document_); });
    return complaint_.empty();
}

void Bench::step(bool forwards) {
    run([&](Document& document) {
        const SourceLevel before = document.level();
        forwards ? document.redo() : document.undo();
        // A list of another length has other entries at the same places.
        std::erase_if(selection, [&](EntryId id) {
            return count_of(before, id.section) != count_of(document.level(), id.section);
        });
    });
}

void Bench::undo() {
    step(false);
}

void Bench::redo() {
    step(true);
}

void Bench::duplicate() {
    run([this](Document& document) { selection = document.duplicate(selection, {snapping.step, 0.0F, 0.0F}); });
}

void Bench::remove() {
    run([this](Document& document) {
        document.remove(selection);
        selection.clear();
    });
}

void Bench::rest_selection(bool gently) {
    // It climbs onto what is lower than this, and stays under what is higher.
    constexpr float reach = 1.0F;
    for (const EntryId id : selection) {
        world().set_layers(id.section == Section::Placement ? world().instance(id.index) : InstanceId(), 0);
    }
    const Terrain* terrain = world().terrain();
    for (const EntryId id : selection) {
        const std::optional<Transform> place = editing::place_of(draft, id, terrain);
        if (!place || (gently && id.section != Section::Placement)) {
            continue;
        }
        const glm::vec3 point = place->translation;
        std::optional<Hit> hit = world().raycast({point + glm::vec3(0.0F, reach, 0.0F), {0.0F, -1.0F, 0.0F}});
        if (!hit && terrain != nullptr) {
            hit = terrain->raycast({{point.x, terrain->bounds().max.y + reach, point.z}, {0.0F, -1.0F, 0.0F}});
        }
        if (hit && (!gently || hit->instance || !spot_of(draft, id)->on_ground)) {
            editing::rest_on(draft, id, *hit);
        }
    }
}

void Bench::drop_to_ground() {
    take_draft();
    rest_selection(false);
    drafted("Drop");
    take_draft();
}

void Bench::revert() {
    attempt([this] {
        try {
            document_.revert();
        } catch (const pipeline::Failure& failure) {
            fail(failure.code(), "the file was changed, and line {} is wrong: {}", failure.place().line,
                 failure.what());
        }
        selection.clear();
    });
    if (complaint_.empty()) {
        preview_.bake();
    }
}

void Bench::start_adding(Section section, std::string object) {
    tool = Tool::Add;
    added = section;
    added_object = std::move(object);
}

Box Bench::selection_bounds() {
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
