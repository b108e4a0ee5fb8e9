#include "level/source_level.hpp"
#include "source/source_transform.hpp"

namespace kiln::pipeline {

Transform transform_of(const PlacedEntry& spot, const Terrain* terrain) {
    Transform transform = to_float({spot.position, euler_rotation(spot.rotation)});
    transform.translation.y +=
        spot.on_ground && terrain != nullptr ? terrain->height(spot.position.x, spot.position.z) : 0.0F;
    return transform;
}

} // namespace kiln::pipeline
