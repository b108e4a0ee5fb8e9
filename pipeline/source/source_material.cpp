#include "source/source_material.hpp"

#include <algorithm>
#include <cmath>

#include "base/portable_math.hpp"

namespace kiln::pipeline {

float roughness_of_exponent(double exponent) {
    return static_cast<float>(std::sqrt(std::sqrt(2.0 / (std::max(exponent, 0.0) + 2.0))));
}

void set_blender_specular(SourceMaterial& material, double specular) {
    material.specular = glm::dvec3(specular);
    // A black `specular` stands for the usual reflectance.
    material.extensions.specular_tint = glm::vec3(specular == 0.0 ? 0.0F : 1.0F);
}

void flip_v(TextureSampling& sampling) {
    const glm::vec3 u = sampling.u_row;
    const glm::vec3 v = sampling.v_row;
    sampling.u_row = glm::vec3(u.x, -u.y, u.y + u.z) + 0.0F;
    sampling.v_row = glm::vec3(-v.x, v.y, 1.0F - v.y - v.z) + 0.0F;
}

void set_uv_transform(TextureSampling& sampling, glm::dvec2 scale, double degrees, glm::dvec2 offset) {
    const auto [sine, cosine] = portable::sine_cosine(degrees);
    sampling.u_row = glm::dvec3(cosine * scale.x, -sine * scale.y, offset.x) + 0.0;
    sampling.v_row = glm::dvec3(sine * scale.x, cosine * scale.y, offset.y) + 0.0;
}

} // namespace kiln::pipeline
