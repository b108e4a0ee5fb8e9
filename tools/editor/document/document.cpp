// The document's commands, and their undoing.

#include "editor/document/document.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>

#include "base/paths.hpp"
#include "base/quantities.hpp"
#include "base/text.hpp"
#include "base/unique_names.hpp"
#include "editor/document/arranging.hpp"
#include "editor/document/painting.hpp"

namespace kiln::editing {

using namespace pipeline;

namespace {

/// A flat terrain is at a fifth of its range, so that it can be lowered too.
constexpr std::uint16_t flat_value = 65535 / 5;
constexpr std::uint32_t flat_samples = 257;

/// With grass, and rock where it is steep.
SourceTerrain flat_terrain(const std::string& heightmap) {
    return {.heightmap = {heightmap},
            .position = {0.0F, -10.0F, 0.0F},
            .size = {128.0F, 50.0F, 128.0F},
            .layers = {{{.color = {0.16F, 0.3F, 0.08F}}}, {{.color = {0.25F, 0.22F, 0.19F}, .slope = {35.0F, 90.0F}}}}};
}

void write_terrain(LevelText& text, SourceLevel& draft) {
    text.change(draft);
    for (std::size_t index = 0; index < draft.terrain->layers.size(); ++index) {
        text.add(draft, {Section::Layer, index}, index == 0 ? std::nullopt : std::optional(index - 1));
    }
}

} // namespace

const Raster* Document::splat(const SourceLevel& level) const {
    const auto map = level.terrain ? maps_.find(level.terrain->splat.text) : maps_.end();
    return map != maps_.end() && map->second.now.kind() == RasterKind::Splat ? &map->second.now : nullptr;
}

std::optional<Terrain> Document::terrain(const SourceLevel& level) const {
    if (!level.terrain) {
        return std::nullopt;
    }
    const auto map = maps_.find(level.terrain->heightmap.text);
    const Box bounds = standing_box(level.terrain->position, level.terrain->size);
    return map == maps_.end() || map->second.now.kind() != RasterKind::Heights ||
                   !glm::all(glm::lessThan(bounds.min, bounds.max))
               ? std::nullopt
               : std::optional(map->second.now.terrain().placed(bounds));
}

void Document::push(Step step) {
    saved_at_ = saved_at_ > done_ ? std::nullopt : saved_at_;
    steps_.resize(done_++);
    steps_.push_back(std::move(step));
    ++revision_;
}

void Document::edit(std::string title, const std::function<void(LevelText&)>& work) {
    end_stroke();
    LevelText editor(text_, level_);
    work(editor);
    Step step{std::move(title), std::move(editor).finish()};
    std::string text = text_;
    for (const Patch& patch : step.patches) {
        editing::apply(patch, text);
    }
    if (text != text_) {
        level_ = read(text);
        text_ = std::move(text);
        push(std::move(step));
    }
}

void Document::keep_paint(std::size_t count, std::span<const std::size_t> kept) {
    if (splat(level_) != nullptr && count > 0) {
        Map& map = maps_.at(level_.terrain->splat.text);
        steps_.back().parts.emplace_back(&map, map.now.part(map.now.whole()));
        map.now.set(with_layers(map.now, count, kept));
        map.now.quantize(map.now.whole());
    }
}

void Document::change(std::string title, SourceLevel draft) {
    UniqueNames objects;
    for (const SourceObject& object : draft.objects) {
        if (!objects.reserve(object.name)) {
            fail(Code::Level, "another object is named '{}'; give this one a name of its own", excerpt(object.name));
        }
    }
    follow_names(level_, draft);
    edit(std::move(title), [&draft](LevelText& text) { text.change(draft); });
}

std::optional<std::size_t> Document::last_placement(const std::string& object) const {
    const auto& all = level_.placements;
    const auto last = std::find_if(all.rbegin(), all.rend(),
                                   [&object](const SourcePlacement& one) { return one.object.text == object; });
    if (all.empty()) {
        return std::nullopt;
    }
    return last == all.rend() ? all.size() - 1 : static_cast<std::size_t>(all.rend() - last) - 1;
}

void Document::add_placements(std::string title, SourceLevel draft) {
    edit(std::move(title), [&](LevelText& text) {
        std::optional<std::size_t> after;
        for (EntryId id{Section::Placement, level_.placements.size()}; id.index < draft.placements.size(); ++id.index) {
            after = after ? after : last_placement(draft.placements.back().object.text);
            text.add(draft, id, after);
            after = after.value_or(0);
        }
    });
}

EntryId Document::add(SourceLevel draft, Section section) {
    const std::size_t count = count_of(level_, section);
    std::size_t place = section == Section::Placement && count > 0
                            ? last_placement(draft.placements.back().object.text).value() + 1
                            : count;
    edit(section == Section::Placement ? "Place" : "Add", [&](LevelText& text) {
        text.add(draft, {section, count}, place == 0 ? std::nullopt : std::optional(place - 1));
    });
    if (section == Section::Layer) {
        std::vector<std::size_t> all(count);
        std::iota(all.begin(), all.end(), 0);
        keep_paint(count, all);
    }
    // An object's place follows from where the file has the last of the others.
    for (std::size_t index = 0; section == Section::Object && index <= count; ++index) {
        place = level_.objects[index].name == draft.objects.back().name ? index : place;
    }
    return {section, place};
}

EntryId Document::add_model(const std::string& name) {
    const std::string path = reference_to(name, file_.name);
    for (std::size_t index = 0; index < level_.objects.size(); ++index) {
        if (level_.objects[index].model.text == path) {
            return {Section::Object, index};
        }
    }
    SourceLevel draft = level_;
    draft.objects.push_back({FreeNames(level_, Section::Object).claim(std::string(stem_of(name))), {path}});
    return add(std::move(draft), Section::Object);
}

Selection Document::duplicate(const Selection& ids, const glm::vec3& offset) {
    Selection originals = ids;
    std::erase_if(originals, [this](EntryId id) { return spot_of(level_, id) == nullptr; });
    SourceLevel draft = level_;
    move(draft, originals, offset);
    std::map<Section, FreeNames> names;
    Selection copies;
    std::map<Section, std::size_t> counts;
    for (const EntryId id : originals) {
        if (std::string& name = spot_of(draft, id)->name; !name.empty()) {
            name = names.try_emplace(id.section, level_, id.section).first->second.claim(name);
        }
        copies.insert({id.section, id.index + ++counts[id.section]});
    }
    follow_copies(draft, originals);
    edit("Duplicate", [&](LevelText& text) {
        std::for_each(originals.rbegin(), originals.rend(), [&](EntryId id) { text.add(draft, id, id.index, true); });
    });
    return copies;
}

void Document::remove(const Selection& ids) {
    const Selection all = with_dependents(level_, ids);
    SourceLevel draft = level_;
    std::set<std::string> gone;
    for (std::size_t index = 0; index < draft.emitters.size(); ++index) {
        SourceEmitter& emitter = draft.emitters[index];
        if (all.contains({Section::Emitter, index})) {
            gone.insert(emitter.name);
        } else if (gone.contains(emitter.like.text)) {
            emitter.like = {};
        }
    }
    const std::size_t layers = count_of(level_, Section::Layer);
    std::vector<std::size_t> kept(layers);
    std::iota(kept.begin(), kept.end(), 0);
    std::erase_if(kept, [&all](std::size_t index) { return all.contains({Section::Layer, index}); });
    edit("Delete", [&](LevelText& text) {
        text.change(draft);
        for (const EntryId id : std::views::reverse(all)) {
            if (id.section != Section::Top) {
                text.remove(id);
            }
        }
    });
    if (kept.size() < layers) {
        keep_paint(layers, kept);
    }
}

void Document::add_terrain() {
    if (!level_.terrain) {
        SourceLevel draft = level_;
        draft.terrain =
            flat_terrain(add_map("_heights", {RasterKind::Heights, glm::uvec2(flat_samples),
                                              std::vector(std::size_t{flat_samples} * flat_samples, flat_value)}));
        edit("Add terrain", [&draft](LevelText& text) { write_terrain(text, draft); });
    }
}

RasterPart Document::apply_brush(Map& map, RasterPart part) {
    if (stroke_ && stroke_->map != &map) {
        end_stroke();
    }
    if (const Region& region = part.region; !part.values.empty()) {
        Stroke& stroke = stroke_ ? *stroke_ : stroke_.emplace(Stroke{&map, map.now});
        stroke.low = glm::min(stroke.low, {region.x, region.y});
        stroke.high = glm::max(stroke.high, {region.x + region.width, region.y + region.height});
        map.now.set(part);
    }
    return part;
}

RasterPart Document::sculpt(const Brush& brush, const glm::vec3& centre, float seconds) {
    if (!level_.terrain) {
        fail(Code::Level, "the level has no terrain; add one");
    }
    Map& map = maps_.at(level_.terrain->heightmap.text);
    if (extension_of(map.path) != "png") {
        fail(Code::Level, "only a PNG can hold sculpted heights; save '{}' as one", level_.terrain->heightmap.text);
    }
    // The copy of the terrain must be gone before the map changes, or all heights would be copied.
    RasterPart part = sculpted(terrain().value(), brush, centre, seconds);
    return apply_brush(map, std::move(part));
}

RasterPart Document::paint(const Brush& brush, const glm::vec3& centre, float seconds) {
    if (!level_.terrain) {
        fail(Code::Level, "the level has no terrain; add one");
    }
    if (const std::size_t layers = level_.terrain->layers.size(); layers < 2 || brush.layer >= layers) {
        fail(Code::Level, "the terrain has {}; add another to paint with", counted(layers, "layer"));
    }
    if (level_.terrain->splat.text.empty()) {
        SourceLevel draft = level_;
        draft.terrain->splat.text = add_map("_splat", splat_from_rules(terrain().value(), level_.terrain->layers));
        change("Add splat map", std::move(draft));
    }
    const std::string& name = level_.terrain->splat.text;
    if (splat(level_) == nullptr) {
        fail(Code::Level, "'{}' cannot be painted; the splat map must be a readable PNG that is not the heightmap",
             name);
    }
    Map& map = maps_.at(name);
    return apply_brush(map, painted(map.now, *level_.terrain, brush, centre, seconds));
}

void Document::end_stroke() {
    if (const std::optional<Stroke> stroke = std::exchange(stroke_, std::nullopt)) {
        const glm::uvec2 size = stroke->high - stroke->low;
        const Region region{stroke->low.x, stroke->low.y, size.x, size.y};
        Raster& now = stroke->map->now;
        now.quantize(region);
        if (RasterPart before = stroke->before.part(region); before.values != now.part(region).values) {
            push({.title = now.kind() == RasterKind::Splat ? "Paint" : "Sculpt",
                  .parts = {{stroke->map, std::move(before)}}});
        }
    }
}

std::string_view Document::undo_title() const {
    return done_ > 0 ? std::string_view(steps_[done_ - 1].title) : "";
}

std::string_view Document::redo_title() const {
    return done_ < steps_.size() ? std::string_view(steps_[done_].title) : "";
}

void Document::take(Step& step, bool forwards) {
    ++revision_;
    for (auto& [map, part] : step.parts) {
        map->now.set(std::exchange(part, map->now.part(part.region)));
    }
    if (step.patches.empty()) {
        return;
    }
    const std::size_t count = step.patches.size();
    for (std::size_t index = 0; index < count; ++index) {
        forwards ? editing::apply(step.patches[index], text_) : editing::revert(step.patches[count - 1 - index], text_);
    }
    level_ = read(text_);
}

void Document::undo() {
    end_stroke();
    if (done_ > 0) {
        take(steps_[--done_], false);
    }
}

void Document::redo() {
    end_stroke();
    if (done_ < steps_.size()) {
        take(steps_[done_++], true);
    }
}

} // namespace kiln::editing
