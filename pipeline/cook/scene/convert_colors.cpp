#include <array>
#include <cmath>

#include "base/parallel.hpp"
#include "base/portable_math.hpp"
#include "cook/scene/prepare.hpp"

namespace kiln::pipeline {
namespace {

float linear_channel(float srgb) {
    // Most files hold bytes, written with a few decimals.
    static const std::array<float, 256> of_bytes = [] {
        std::array<float, 256> table{};
        for (std::size_t code = 0; code < table.size(); ++code) {
            table[code] = portable::from_srgb(static_cast<double>(code));
        }
        return table;
    }();
    const double code = 255.0 * srgb;
    const double nearest = std::floor(code + 0.5);
    return nearest >= 0 && nearest <= 255 && std::abs(code - nearest) < 0.002
               ? of_bytes[static_cast<std::size_t>(nearest)]
           : std::isfinite(code) ? portable::from_srgb(code)
                                 : srgb;
}

} // namespace

void convert_colors(SourceScene& scene, ColorEncoding encoding) {
    const bool is_srgb = std::exchange(scene.has_srgb_colors, false);
    if (encoding == ColorEncoding::Auto ? !is_srgb : encoding == ColorEncoding::Linear) {
        return;
    }
    for (SourceMesh& mesh : scene.meshes) {
        const std::vector<glm::vec4>& colors = mesh.colors.values;
        mesh.colors.values = parallel_values(colors.size(), [&colors](std::size_t index) {
            const glm::vec4& color = colors[index];
            return glm::vec4(linear_channel(color.r), linear_channel(color.g), linear_channel(color.b), color.a);
        });
    }
}

} // namespace kiln::pipeline
