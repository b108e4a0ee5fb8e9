#include "cook/texture/coverage.hpp"

#include <algorithm>
#include <cmath>

namespace kiln::pipeline {

double coverage_of(const Image& image) {
    constexpr int least_passing = 128;
    const auto passing =
        std::ranges::count_if(image.texels, [](const Texel& texel) { return texel[3] >= least_passing; });
    return static_cast<double>(passing) / static_cast<double>(image.texels.size());
}

float coverage_scale(std::size_t count, const std::function<float(std::size_t)>& alpha_at, double coverage) {
    std::vector<float> alphas;
    for (std::size_t index = 0; index < count; ++index) {
        if (const float alpha = alpha_at(index); alpha > 0.0F) {
            alphas.push_back(alpha);
        }
    }
    const auto passing = [&alphas](float least) {
        return std::count_if(alphas.begin(), alphas.end(), [least](float alpha) { return alpha >= least; });
    };
    // One texel at least stays, so that nothing vanishes in the distance.
    const auto exact = std::max<std::ptrdiff_t>(std::llround(coverage * static_cast<double>(count)), 1);
    const std::ptrdiff_t wanted = std::min(exact, std::ssize(alphas));
    if (coverage == 0.0 || wanted == 0 || passing(0.5F) == wanted) {
        return 1.0F;
    }
    std::nth_element(alphas.begin(), alphas.begin() + wanted - 1, alphas.end(), std::greater());
    const float last = alphas[wanted - 1];
    // Texels of one alpha pass or fail together; whichever comes nearer is chosen.
    const std::ptrdiff_t without = passing(last * 1.001F);
    const bool let_pass = without == 0 || passing(last) - wanted <= wanted - without;
    return (let_pass ? 0.5001F : 0.4999F) / last;
}

} // namespace kiln::pipeline
