#pragma once

#include <functional>
#include <map>
#include <random>

#include "editor/document/mentions.hpp"
#include "kiln/terrain.hpp"

namespace kiln::editing {

struct ScatterSettings {
    /// The least distance in metres between two placements of the object.
    float spacing = 3.0F;
    /// The smallest and the largest scale.
    glm::vec2 scale{0.8F, 1.2F};
    /// The steepest ground that gets any, in degrees.
    float steepest = 40.0F;
    /// Whether each is turned about Y at random.
    bool turns = true;
};

/// One stroke of the scatter brush, which strews placements of an object at random.
class Scattering {
public:
    /// Returns the ground at a place in x and z, if there is any.
    using FindGround = std::function<std::optional<Hit>(glm::vec2 place)>;

    /// A stroke adds no more than this.
    static constexpr std::size_t most = 5000;

    /// `bounds` are those of the object's model.
    Scattering(pipeline::SourceLevel level, std::string object, const Box& bounds, const ScatterSettings& settings,
               std::uint32_t seed);

    /// Tries some places in a circle. Calling it again and again fills the circle. `terrain` may be null.
    void dab(glm::vec2 centre, float radius, const FindGround& ground, const Terrain* terrain = nullptr);

    /// Returns the level, with the new placements at the end of its list.
    [[nodiscard]] const pipeline::SourceLevel& level() const { return level_; }
    /// Returns the index of the first new placement.
    [[nodiscard]] std::size_t first() const { return first_; }

private:
    using Cell = std::pair<int, int>;

    [[nodiscard]] float chance();
    [[nodiscard]] Cell cell_of(glm::vec2 place) const;
    [[nodiscard]] bool is_free(glm::vec2 place) const;

    pipeline::SourceLevel level_;
    std::size_t first_;
    std::string object_;
    Box bounds_;
    ScatterSettings settings_;
    std::mt19937 random_;
    std::multimap<Cell, glm::vec2> taken_;
};

/// Returns the placements of an object that are in a circle in x and z.
[[nodiscard]] Selection placements_within(const pipeline::SourceLevel& level, const std::string& object,
                                          glm::vec2 centre, float radius);

} // namespace kiln::editing
