#include <cstdio>

#include "kiln/walking.hpp"

int main() {
    kiln::Mounts mounts;
    kiln::ResourceCache cache(mounts);
    kiln::World world(cache);
    world.set_terrain(kiln::Terrain::create({1, 1}, {65535})->placed({glm::vec3(-2.0F), glm::vec3(2.0F)}));
    const kiln::Walk fall = kiln::walk(world, {{0, 5, 0}, {1, 6, 1}}, {0, -9, 0});
    std::printf("ground at %.1f\n", 5.0 + fall.motion.y);
}
