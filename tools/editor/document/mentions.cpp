#include "editor/document/mentions.hpp"

#include <map>

#include "base/text.hpp"

namespace kiln::editing {
namespace {

using namespace pipeline;

/// Calls `visit` with each entry that mentions another, the mention, and the section that it leads into. What can
/// itself be mentioned comes first.
template <class Level, class Visit>
void each_mention(Level& level, Visit visit) {
    for (std::size_t index = 0; index < level.placements.size(); ++index) {
        visit(EntryId{Section::Placement, index}, level.placements[index].object, Section::Object);
    }
    for (std::size_t index = 0; index < level.portals.size(); ++index) {
        visit(EntryId{Section::Portal, index}, level.portals[index].from, Section::Room);
        visit(EntryId{Section::Portal, index}, level.portals[index].to, Section::Room);
    }
    for (std::size_t index = 0; index < level.emitters.size(); ++index) {
        visit(EntryId{Section::Emitter, index}, level.emitters[index].on, Section::Placement);
    }
}

} // namespace

std::string name_of(const SourceLevel& level, EntryId id) {
    const PlacedEntry* spot = spot_of(level, id);
    return id.section == Section::Object ? level.objects[id.index].name : spot != nullptr ? spot->name : "";
}

FreeNames::FreeNames(const SourceLevel& level, Section section) {
    for (std::size_t index = 0; index < count_of(level, section); ++index) {
        names_.reserve(name_of(level, {section, index}));
    }
}

std::string FreeNames::claim(const std::string& wanted) {
    const std::size_t mark = wanted.find_last_not_of("0123456789");
    const bool is_numbered = mark != std::string::npos && wanted[mark] == '_' && names_.taken(wanted.substr(0, mark));
    return names_.claim(is_numbered && names_.taken(wanted) ? wanted.substr(0, mark) : wanted);
}

void follow_names(const SourceLevel& level, SourceLevel& draft) {
    const auto follow = [&](EntryId /*holder*/, NamedReference& mention, Section section) {
        if (mention.entry && mention.text == name_of(level, {section, *mention.entry})) {
            const std::string name = name_of(draft, {section, *mention.entry});
            if (name.empty()) {
                fail(Code::Level, "'{}' needs a name, as something else refers to it", excerpt(mention.text));
            }
            mention.text = name;
        }
    };
    each_mention(draft, follow);
    std::map<std::string, std::string> emitters;
    for (std::size_t index = 0; index < draft.emitters.size(); ++index) {
        if (const auto renamed = emitters.find(draft.emitters[index].like.text); renamed != emitters.end()) {
            draft.emitters[index].like.text = renamed->second;
        }
        if (!level.emitters[index].name.empty()) {
            emitters.emplace(level.emitters[index].name, draft.emitters[index].name);
        }
    }
}

void follow_copies(SourceLevel& draft, const Selection& copied) {
    each_mention(draft, [&](EntryId holder, NamedReference& mention, Section section) {
        if (mention.entry && copied.contains(holder) && copied.contains({section, *mention.entry})) {
            mention.text = name_of(draft, {section, *mention.entry});
        }
    });
}

Selection with_dependents(const SourceLevel& level, Selection ids) {
    each_mention(level, [&ids](EntryId holder, const NamedReference& mention, Section section) {
        if (mention.entry && ids.contains({section, *mention.entry})) {
            ids.insert(holder);
        }
    });
    return ids;
}

} // namespace kiln::editing
