#include "local_light.hpp"

#include <algorithm>

namespace kiln::render {
namespace {

/// The first and the last tile each way.
std::pair<glm::uvec2, glm::uvec2> tiles_reached(const Box& box, const glm::mat4& to_clip) {
    constexpr float last = light_tiles - 1;
    glm::vec2 low(last);
    glm::vec2 high(0.0F);
    for (std::uint32_t corner = 0; corner < 8; ++corner) {
        const glm::vec4 clip = to_clip * glm::vec4(box.corner(corner), 1.0F);
        const glm::vec2 tile = (glm::vec2(clip) / clip.w + 1.0F) * (light_tiles / 2.0F);
        if (clip.w <= 0.0F || glm::any(glm::isnan(tile))) {
            return {glm::uvec2(0), glm::uvec2(light_tiles - 1)};
        }
        low = glm::min(low, tile);
        high = glm::max(high, tile);
    }
    return {glm::max(low, 0.0F), glm::min(high, last)};
}

/// All that has any of its light.
Box reach_of(const Room& room) {
    return room.bounds.grown(glm::vec3(2 * room_fade));
}

} // namespace

const Room* room_around(std::span<const Room> rooms, const glm::vec3& point) {
    const auto found =
        std::find_if(rooms.begin(), rooms.end(), [&point](const Room& room) { return room.bounds.contains(point); });
    return found == rooms.end() ? nullptr : &*found;
}

std::span<const std::pair<float, std::size_t>> LocalLight::arrange(const Camera& camera, Tiles& tiles) {
    const View view(camera);
    in_view_.clear();
    for (std::size_t number = 0; number < reaches_.size(); ++number) {
        const Box& reach = reaches_[number];
        if (const float distance = glm::distance(camera.position, glm::clamp(camera.position, reach.min, reach.max));
            !std::isnan(distance) && view.may_see(reach)) {
            in_view_.emplace_back(distance, number);
        }
    }
    const std::size_t count = std::min(in_view_.size(), most_lights);
    std::partial_sort(in_view_.begin(), in_view_.begin() + static_cast<std::ptrdiff_t>(count), in_view_.end());
    const glm::mat4 to_clip = camera.projection_matrix() * camera.view_matrix();
    tiles = {};
    for (std::size_t bit = 0; bit < count; ++bit) {
        const auto [first, last] = tiles_reached(reaches_[in_view_[bit].second], to_clip);
        for (std::uint32_t row = first.y; row <= last.y; ++row) {
            for (std::uint32_t column = first.x; column <= last.x; ++column) {
                tiles[row * light_tiles + column][bit / 32] |= 1U << bit % 32;
            }
        }
    }
    return std::span(in_view_).first(count);
}

const LightsStorage* LocalLight::lights(const Environment& environment, const Camera& camera) {
    const View view(camera);
    reaches_.resize(environment.lights.size());
    std::transform(
        environment.lights.begin(), environment.lights.end(), reaches_.begin(), [&](const PointLight& light) {
            const Box reach =
                light.range > 0.0F ? Box{light.position - light.range, light.position + light.range} : Box();
            const Room* room =
                light.confined && view.may_see(reach) ? room_around(environment.rooms, light.position) : nullptr;
            return room == nullptr
                       ? reach
                       : Box{glm::max(reach.min, reach_of(*room).min), glm::min(reach.max, reach_of(*room).max)};
        });
    const auto kept = arrange(camera, lights_->tiles);
    std::transform(kept.begin(), kept.end(), lights_->lights.begin(), [&environment](const auto& entry) {
        const PointLight& light = environment.lights[entry.second];
        const Room* room = light.confined ? room_around(environment.rooms, light.position) : nullptr;
        const Box bounds = room != nullptr ? room->bounds : Box();
        return LightsStorage::Light{
            light.position,
            light.range,
            light.color,
            room != nullptr ? Confinement::Room : light.confined ? Confinement::Outside : Confinement::None,
            {bounds.min, 0.0F},
            {bounds.max, 0.0F}};
    });
    return kept.empty() ? nullptr : lights_.get();
}

const RoomsStorage* LocalLight::rooms(const Environment& environment, const Camera& camera) {
    reaches_.resize(environment.rooms.size());
    std::transform(environment.rooms.begin(), environment.rooms.end(), reaches_.begin(), reach_of);
    const auto kept = arrange(camera, rooms_->tiles);
    std::transform(kept.begin(), kept.end(), rooms_->rooms.begin(), [&environment](const auto& entry) {
        const Room& room = environment.rooms[entry.second];
        return RoomsStorage::Room{room.bounds.min,   room.fog.start,       room.bounds.max,
                                  rate_of(room.fog), {room.ambient, 0.0F}, {room.fog.color, 0.0F}};
    });
    return kept.empty() ? nullptr : rooms_.get();
}

} // namespace kiln::render
