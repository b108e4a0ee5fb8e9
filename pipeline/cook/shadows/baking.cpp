#include "cook/shadows/baking.hpp"

#include <algorithm>

#include "base/cooked_names.hpp"
#include "base/parallel.hpp"
#include "base/portable_math.hpp"
#include "cook/texture/cook_texture.hpp"

namespace kiln::pipeline {
namespace {

constexpr std::size_t sample_count = 16;

/// A place in a texel, and one on a light's disc.
struct Sample {
    glm::vec2 in_texel;
    glm::vec2 on_disc;
};

std::array<Sample, sample_count> make_samples() {
    constexpr double golden_angle = 137.507764;
    std::array<Sample, sample_count> samples{};
    for (std::size_t index = 0; index < sample_count; ++index) {
        // Each has a row and a column of its own. The disc is gone through in another order.
        const auto ring = static_cast<double>(index * 7 % sample_count);
        const portable::SineCosine turn = portable::sine_cosine(golden_angle * ring);
        samples[index] = {(glm::vec2(index, index * 5 % sample_count) + 0.5F) / float{sample_count},
                          glm::dvec2(turn.cosine, turn.sine) * std::sqrt((ring + 0.5) / sample_count)};
    }
    return samples;
}

/// `way`, which is of unit length, moved across itself.
glm::vec3 beside(const glm::vec3& way, const glm::vec2& offset) {
    const glm::vec3 first =
        glm::normalize(glm::cross(way, std::abs(way.y) < 0.9F ? glm::vec3(0, 1, 0) : glm::vec3(1, 0, 0)));
    return glm::normalize(way + first * offset.x + glm::cross(way, first) * offset.y);
}

glm::uvec2 map_size(const SourceTerrain& terrain) {
    constexpr float texels_a_metre = 4.0F;
    const glm::vec2 metres(terrain.size.x, terrain.size.z);
    const float longer = std::max(metres.x, metres.y);
    const float side = terrain.shadow_size != 0 ? static_cast<float>(terrain.shadow_size)
                                                : std::clamp(longer * texels_a_metre, 256.0F, 2048.0F);
    // Of whole blocks.
    return glm::max(glm::uvec2(glm::ceil(metres / longer * side / 4.0F)), 1U) * 4U;
}

class Baker {
public:
    /// For one thread to work in.
    struct Workroom {
        std::vector<Quadtree::Crossing> crossings;
        std::vector<std::uint32_t> lights;
    };
    /// How much of some light reaches a point of the ground, from 0 to 1.
    using Reach = float (Baker::*)(const glm::vec3& point, const glm::vec2& on_disc, Workroom& room) const;

    Baker(const SourceLevel& level, const Terrain& terrain, const OpenCooked& open)
        : terrain_(terrain), casters_(open), size_(map_size(*level.terrain)), to_sun_(-level.sun.direction) {
        const portable::SineCosine edge = portable::sine_cosine(level.sun.softness);
        sun_width_ = static_cast<float>(edge.sine / edge.cosine);
        to_sun_ = glm::length(to_sun_) > 0.0F ? glm::normalize(to_sun_) : glm::vec3(0.0F, 1.0F, 0.0F);
        const glm::vec2 cell =
            glm::vec2(level.terrain->size.x, level.terrain->size.z) / glm::vec2(terrain.samples() - 1U);
        hill_lift_ = least_lift + 0.1F * std::min({cell.x, cell.y, 2.0F});
        for (const SourcePlacement& placement : level.placements) {
            if (placement.object.entry && level.objects[*placement.object.entry].shadows) {
                Transform transform = transform_of(placement, &terrain);
                transform.scale = placement.scale;
                casters_.add(cooked_name(level.objects[*placement.object.entry].model.file, model_suffix),
                             to_matrix(transform));
            }
        }
        Quadtree rooms;
        for (const SourceRoom& room : level.rooms) {
            rooms.set(static_cast<std::uint32_t>(rooms.size()), standing_box(room.position, room.size));
        }
        std::vector<std::uint32_t> around;
        for (SourceLight light : level.lights) {
            light.position = transform_of(light, &terrain).translation;
            const Box place{light.position, light.position};
            if (rooms.find(place, around); light.confined && around.empty()) {
                light_tree_.set(static_cast<std::uint32_t>(lights_.size()), place.grown(glm::vec3(light.range)));
                lights_.push_back(std::move(light));
            }
        }
    }

    [[nodiscard]] Image blank() const {
        return {size_.x, size_.y, std::vector<Texel>(std::size_t{size_.x} * size_.y, {255, 255, 0, 255})};
    }
    [[nodiscard]] bool has_lights() const { return !lights_.empty(); }

    /// Each texel gets one ray. Those that then differ from a neighbour get all, and so on outwards until none does.
    void fill(Image& image, std::size_t channel, Reach reach, const std::stop_token& stop) const {
        std::vector<Texel>& texels = image.texels;
        parallel_runs(texels.size(), size_.x, [&](std::size_t first, std::size_t end) {
            Workroom room;
            for (std::size_t texel = first; texel < end && !stop.stop_requested(); ++texel) {
                texels[texel][channel] = measure(
                    texel, std::span(samples_).subspan((texel % size_.x * 3 + texel / size_.x * 7) % sample_count, 1),
                    reach, room);
            }
        });
        std::vector<bool> taken(texels.size());
        std::vector<std::size_t> wave;
        const auto take_unlike_neighbours = [&](std::size_t texel) {
            const glm::uvec2 place(texel % size_.x, texel / size_.x);
            for (std::size_t row = std::max(place.y, 1U) - 1; row < std::min(place.y + 2, size_.y); ++row) {
                for (std::size_t column = std::max(place.x, 1U) - 1; column < std::min(place.x + 2, size_.x);
                     ++column) {
                    if (const std::size_t other = row * size_.x + column;
                        texels[other][channel] != texels[texel][channel] && !taken[other]) {
                        taken[other] = true;
                        wave.push_back(other);
                    }
                }
            }
        };
        for (std::size_t texel = 0; texel < texels.size(); ++texel) {
            take_unlike_neighbours(texel);
        }
        while (!wave.empty() && !stop.stop_requested()) {
            const std::vector<std::size_t> now = std::exchange(wave, {});
            parallel_runs(now.size(), 64, [&](std::size_t first, std::size_t end) {
                Workroom room;
                for (const std::size_t texel : std::span(now).subspan(first, end - first)) {
                    texels[texel][channel] = stop.stop_requested() ? 0 : measure(texel, samples_, reach, room);
                }
            });
            std::for_each(now.begin(), now.end(), take_unlike_neighbours);
        }
    }

    float sunlight(const glm::vec3& point, const glm::vec2& on_disc, Workroom& room) const {
        return is_stopped({point, beside(to_sun_, on_disc * sun_width_)}, room) ? 0.0F : 1.0F;
    }

    /// Each light counts by how bright it would be there.
    float lamplight(const glm::vec3& point, const glm::vec2& on_disc, Workroom& room) const {
        light_tree_.find(Box{point, point}, room.lights);
        std::sort(room.lights.begin(), room.lights.end());
        float all = 0.0F;
        float arriving = 0.0F;
        for (const std::uint32_t number : room.lights) {
            const SourceLight& light = lights_[number];
            const float distance = std::max(glm::distance(light.position, point), least_lift);
            const float reached = distance * distance / (light.range * light.range);
            const float fading = std::max(1 - reached * reached, 0.0F);
            const float weight = (light.color.r + light.color.g + light.color.b) * light.intensity * fading * fading /
                                 (distance * distance);
            all += weight;
            if (weight > 0.0F &&
                (distance <= light.radius + least_lift ||
                 !is_stopped({point, beside((light.position - point) / distance, on_disc * light.radius / distance),
                              distance - light.radius},
                             room))) {
                arriving += weight;
            }
        }
        return all > 0.0F ? arriving / all : 1.0F;
    }

private:
    /// Metres over the ground at which a ray starts.
    static constexpr float least_lift = 0.01F;

    [[nodiscard]] bool is_stopped(const Ray& ray, Workroom& room) const {
        return casters_.stop({ray.origin + glm::vec3(0.0F, least_lift, 0.0F), ray.direction, ray.length},
                             room.crossings) ||
               terrain_.raycast({ray.origin + glm::vec3(0.0F, hill_lift_, 0.0F), ray.direction, ray.length});
    }

    [[nodiscard]] std::uint8_t measure(std::size_t texel, std::span<const Sample> samples, Reach reach,
                                       Workroom& room) const {
        const Box& bounds = terrain_.bounds();
        float sum = 0.0F;
        for (const Sample& sample : samples) {
            const glm::vec2 share = (glm::vec2(texel % size_.x, texel / size_.x) + sample.in_texel) / glm::vec2(size_);
            glm::vec3 point = bounds.min + bounds.size() * glm::vec3(share.x, 0.0F, share.y);
            point.y = terrain_.height(point.x, point.z);
            sum += (this->*reach)(point, sample.on_disc, room);
        }
        return static_cast<std::uint8_t>(portable::nearest_whole(255 * sum / static_cast<float>(samples.size())));
    }

    const Terrain& terrain_;
    Casters casters_;
    glm::uvec2 size_;
    std::array<Sample, sample_count> samples_ = make_samples();
    glm::vec3 to_sun_;
    /// The tangent of the angle from its centre to its edge.
    float sun_width_ = 0.0F;
    /// The ground is shaded as if it were smooth, so its own triangles must not shade each other.
    float hill_lift_ = 0.0F;
    std::vector<SourceLight> lights_;
    Quadtree light_tree_;
};

} // namespace

Bytes bake_shadows(const SourceLevel& level, const Terrain& terrain, const OpenCooked& open, const Limits& limits,
                   const std::stop_token& stop) {
    const Baker baker(level, terrain, open);
    Image image = baker.blank();
    if (level.sun.color * level.sun.intensity != glm::vec3(0.0F)) {
        baker.fill(image, 0, &Baker::sunlight, stop);
    }
    if (baker.has_lights()) {
        baker.fill(image, 1, &Baker::lamplight, stop);
    }
    return cook_texture(std::move(image), TextureUse::Data, {.format = TextureFormat::Bc5}, limits);
}

} // namespace kiln::pipeline
