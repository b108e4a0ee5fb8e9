#include "import/fbx/space.hpp"

#include <cmath>

namespace kiln::pipeline {

void set_fbx_space(SourceScene& scene, const std::function<double(std::string_view, double)>& setting) {
    constexpr double centimetres_per_metre = 100.0;
    // Which of the file's axes points right, up and at the viewer.
    constexpr std::array<std::string_view, 3> directions = {"CoordAxis", "UpAxis", "FrontAxis"};
    glm::dmat3 axes(0.0);
    for (int direction = 0; direction < 3; ++direction) {
        const std::string name(directions[direction]);
        if (const double axis = setting(name, direction); axis >= 0 && axis < 3) {
            axes[static_cast<int>(axis)][direction] = setting(name + "Sign", 1) < 0 ? -1 : 1;
        }
    }
    scene.axes = glm::determinant(axes) == 0.0 ? glm::dmat3(1.0) : axes;
    const double centimetres = setting("UnitScaleFactor", 1);
    scene.metres_per_unit = (std::isnormal(centimetres) && centimetres > 0 ? centimetres : 1.0) / centimetres_per_metre;
}

} // namespace kiln::pipeline
