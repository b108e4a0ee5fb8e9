#include "support/levels.hpp"

#include <png.h>

namespace kiln::test {

std::string height_png(int width, int height, const std::function<int(int x, int z)>& value_at) {
    std::vector<std::uint16_t> values(static_cast<std::size_t>(width) * height);
    for (int index = 0; index < width * height; ++index) {
        values[index] = static_cast<std::uint16_t>(value_at(index % width, index / width));
    }
    png_image image{.version = PNG_IMAGE_VERSION,
                    .width = static_cast<png_uint_32>(width),
                    .height = static_cast<png_uint_32>(height),
                    .format = PNG_FORMAT_LINEAR_Y};
    std::string file(4 * values.size() + 1024, '\0');
    png_alloc_size_t size = file.size();
    png_image_write_to_memory(&image, file.data(), &size, 0, values.data(), 0, nullptr);
    return file.substr(0, size);
}

std::string placed(const std::string& object, const glm::dvec3& position, const std::string& more) {
    return fmt::format("[[place]]\nobject = '{}'\nposition = [{}, {}, {}]\n{}\n", object, position.x, position.y,
                       position.z, more);
}

glm::vec3 random_point(Dice& dice, double reach) {
    return {dice.between(-reach, reach), dice.between(-reach, reach), dice.between(-reach, reach)};
}

glm::vec3 random_direction(Dice& dice) {
    return glm::normalize(random_point(dice, 1));
}

World load_world(ResourceCache& cache, const std::string& source) {
    Result<World> world = World::load(cache, source + ".klevel");
    if (!world) {
        throw std::runtime_error(world.error().message());
    }
    return *std::move(world);
}

double distance_to(const Ray& ray, const Corners& triangle) {
    const glm::dvec3 normal = glm::cross(triangle[1] - triangle[0], triangle[2] - triangle[0]);
    const double distance =
        glm::dot(triangle[0] - glm::dvec3(ray.origin), normal) / glm::dot(glm::dvec3(ray.direction), normal);
    bool inside = distance >= 0 && distance <= ray.length;
    for (std::size_t edge = 0; edge < 3 && inside; ++edge) {
        const glm::dvec3 point = glm::dvec3(ray.origin) + glm::dvec3(ray.direction) * distance;
        inside = glm::dot(glm::cross(triangle[(edge + 1) % 3] - triangle[edge], point - triangle[edge]), normal) >= 0;
    }
    return inside ? distance : INFINITY;
}

} // namespace kiln::test
