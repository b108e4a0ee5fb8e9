#include "editor/document/property_changes.hpp"

#include <algorithm>

namespace kiln::editing {

using pipeline::SourceProperty;

PropertyChanges::PropertyChanges(const Properties& before, const Properties& after) {
    for (const SourceProperty& now : after) {
        if (std::ranges::find(before, now) == before.end()) {
            set.push_back(now);
        }
    }
    for (const SourceProperty& old : before) {
        if (std::ranges::find(after, old.name, &SourceProperty::name) == after.end()) {
            removed.push_back(old.name);
        }
    }
}

void PropertyChanges::apply_to(Properties& other) const {
    std::erase_if(other,
                  [this](const SourceProperty& one) { return std::ranges::find(removed, one.name) != removed.end(); });
    for (const SourceProperty& now : set) {
        const auto own = std::ranges::find(other, now.name, &SourceProperty::name);
        (own != other.end() ? *own : other.emplace_back()) = now;
    }
}

} // namespace kiln::editing
