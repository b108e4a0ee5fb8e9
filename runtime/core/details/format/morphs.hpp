#pragma once

// Blend shapes as the pipeline writes them and the runtime reads them; see schemas/mesh.fbs.

#include <span>

namespace kiln::format {

/// The most morph targets that a mesh can have.
inline constexpr std::size_t max_morph_targets = 65536;

/// Returns how much of one of a blend shape's targets shows at a weight. `full_weight_of` gives the weights at which
/// the shape's `count` targets are whole, which rise and are never 0. Past the first or the last, the shape goes on in
/// a straight line.
template <class FullWeightOf>
[[nodiscard]] float target_share(FullWeightOf full_weight_of, std::size_t count, std::size_t target, float weight) {
    // The shape passes through the neutral mesh at 0, which is one more stop.
    std::size_t below_zero = 0;
    while (below_zero < count && full_weight_of(below_zero) < 0.0F) {
        ++below_zero;
    }
    const auto stop = [&](std::size_t index) {
        return index == below_zero ? 0.0F : full_weight_of(index < below_zero ? index : index - 1);
    };
    const std::size_t own = target < below_zero ? target : target + 1;
    if (own > 0 && (own == count || weight <= stop(own))) {
        return own == 1 || weight > stop(own - 1) ? (weight - stop(own - 1)) / (stop(own) - stop(own - 1)) : 0.0F;
    }
    return own + 1 == count || weight < stop(own + 1) ? (stop(own + 1) - weight) / (stop(own + 1) - stop(own)) : 0.0F;
}

} // namespace kiln::format
