#include "cook/mesh/morph_coding.hpp"

#include <algorithm>
#include <cmath>

namespace kiln::pipeline {
namespace {

constexpr double most_steps = 32767.0;

double longest_component(const glm::dvec3& vector) {
    return std::max({std::abs(vector.x), std::abs(vector.y), std::abs(vector.z)});
}

/// A power of two, so that round moves stay exact.
double choose_step(const MorphTable& table, double max_move) {
    double longest = 0x1p-60;
    for (const VertexDelta& delta : table.deltas) {
        longest = std::max(longest, longest_component(delta.move));
    }
    int exponent = 0;
    std::frexp(longest / most_steps, &exponent);
    double step = std::ldexp(1.0, exponent);
    // Rounding moves a point by less than a step. A float has no more than 24 bits.
    while (step > max_move && step > longest * 0x1p-24) {
        step /= 2;
    }
    return step;
}

/// Appends the stored deltas for one, and sets it to what they give back.
void encode(VertexDelta& delta, double step, std::vector<MorphDelta>& output) {
    const glm::dvec3 steps = glm::round(glm::dvec3(delta.move) / step);
    const bool is_long = longest_component(steps) > most_steps;
    const glm::dvec3 coarse = is_long ? glm::round(steps / double{MorphDelta::level_factor}) : glm::dvec3(0.0);
    const auto add = [&](const glm::ivec3& own, std::uint32_t packed) {
        if (own != glm::ivec3(0) || packed != 0) {
            const glm::vec<3, std::int16_t> narrow(own);
            output.push_back({{narrow.x, narrow.y, narrow.z}, static_cast<std::uint16_t>(delta.target), packed});
        }
    };
    const glm::uvec3 normal =
        glm::uvec3(glm::ivec3(glm::round(glm::clamp(delta.normal, -2.0F, 2.0F) * MorphDelta::normal_steps))) & 1023U;
    add(steps - coarse * double{MorphDelta::level_factor}, normal.x | normal.y << 10U | normal.z << 20U);
    add(coarse, is_long ? 1U << 30U : 0U);
    delta.move = steps * step;
}

} // namespace

StoredMorphs quantize_morphs(IndexedMesh& mesh, double max_move) {
    MorphTable& table = mesh.morph_table;
    if (mesh.morphs.empty()) {
        return {};
    }
    const double step = choose_step(table, max_move);
    std::vector<std::vector<MorphDelta>> rows(table.motions.size());
    for (std::size_t row = 0; row < rows.size(); ++row) {
        for (std::size_t delta = table.starts[row]; delta < table.starts[row + 1]; ++delta) {
            encode(table.deltas[delta], step, rows[row]);
        }
    }
    StoredMorphs stored{table.target_count, static_cast<float>(step), {0}, {}};
    for (const std::uint32_t row : mesh.morphs) {
        stored.deltas.insert(stored.deltas.end(), rows[row].begin(), rows[row].end());
        stored.starts.push_back(static_cast<std::uint32_t>(stored.deltas.size()));
    }
    return stored;
}

} // namespace kiln::pipeline
