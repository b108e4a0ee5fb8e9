#include "editor/document/scattering.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "editor/document/arranging.hpp"

namespace kiln::editing {

using pipeline::Section;

Scattering::Scattering(pipeline::SourceLevel level, std::string object, const Box& bounds,
                       const ScatterSettings& settings, std::uint32_t seed)
    : level_(std::move(level)),
      first_(level_.placements.size()),
      object_(std::move(object)),
      bounds_(bounds),
      settings_(settings),
      random_(seed) {
    for (const pipeline::SourcePlacement& placement : level_.placements) {
        if (const glm::vec2 place(placement.position.x, placement.position.z); placement.object.text == object_) {
            taken_.emplace(cell_of(place), place);
        }
    }
}

float Scattering::chance() {
    return std::uniform_real_distribution<float>()(random_);
}

Scattering::Cell Scattering::cell_of(glm::vec2 place) const {
    const glm::ivec2 cell = glm::floor(place / settings_.spacing);
    return {cell.x, cell.y};
}

bool Scattering::is_free(glm::vec2 place) const {
    const auto [column, row] = cell_of(place);
    for (const int x : {column - 1, column, column + 1}) {
        if (std::any_of(taken_.lower_bound({x, row - 1}), taken_.upper_bound({x, row + 1}),
                        [&](const auto& other) { return glm::distance(other.second, place) < settings_.spacing; })) {
            return false;
        }
    }
    return true;
}

void Scattering::dab(glm::vec2 centre, float radius, const FindGround& ground, const Terrain* terrain) {
    const float across = radius / settings_.spacing;
    const auto tries = static_cast<int>(std::clamp(4 * across * across, 1.0F, 400.0F));
    for (int trial = 0; trial < tries && level_.placements.size() < first_ + most; ++trial) {
        const float angle = 2 * std::numbers::pi_v<float> * chance();
        const glm::vec2 wanted = centre + radius * std::sqrt(chance()) * glm::vec2(std::cos(angle), std::sin(angle));
        const glm::vec2 place(snapped(wanted.x, 0.01F), snapped(wanted.y, 0.01F));
        const std::optional<Hit> hit = is_free(place) ? ground(place) : std::nullopt;
        if (!hit || hit->normal.y < std::cos(glm::radians(settings_.steepest)) - 1e-4F) {
            continue;
        }
        taken_.emplace(cell_of(place), place);
        pipeline::SourcePlacement& placement = level_.placements.emplace_back();
        placement.object.text = object_;
        placement.rotation.y = settings_.turns ? std::round(360 * chance() - 180) : 0.0F;
        placement.scale =
            glm::vec3(std::max(snapped(glm::mix(settings_.scale.x, settings_.scale.y, chance()), 0.01F), 0.01F));
        stand_at(level_, {Section::Placement, level_.placements.size() - 1}, *hit, bounds_, terrain);
    }
}

Selection placements_within(const pipeline::SourceLevel& level, const std::string& object, glm::vec2 centre,
                            float radius) {
    Selection found;
    for (std::size_t index = 0; index < level.placements.size(); ++index) {
        const pipeline::SourcePlacement& placement = level.placements[index];
        if (placement.object.text == object &&
            glm::distance({placement.position.x, placement.position.z}, centre) <= radius) {
            found.insert({Section::Placement, index});
        }
    }
    return found;
}

} // namespace kiln::editing
