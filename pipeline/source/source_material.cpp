#include "source/source_material.hpp"

#include <algorithm>
#include <cmath>

#include "base/portable_math.hpp"

namespace kiln::pipeline {

float roughness_of_exponent(double exponent) {
    return static_cast<float>(std::sqrt(std::sqrt(2.0 / (std::max(exponent, 0.0) + 2.0))));
}

void set_uv_transform(TextureSampling& sampling, glm::dvec2 scale, double degrees, glm::dvec2 offset) {
    const auto [sine, cosine] = portable::sine_cosine(degrees);
    sampling.u_row = glm::dvec3(cosine * scale.x, -sine * scale.y, offset.x) + 0.0;
    sampling.v_row = glm::dvec3(sine * scale.x, cosine * scale.y, offset.y) + 0.0;
}

} // namespace kiln::pipeline
