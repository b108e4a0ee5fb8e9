#include "import/3ds/lights_and_cameras.hpp"

#include <map>

#include "import/lenses.hpp"

namespace kiln::pipeline::three_ds {
namespace {

class LightPlacer {
public:
    explicit LightPlacer(SourceScene& scene) : scene_(scene), matrices_(rest_matrices(scene)) {
        for (std::uint32_t node = 0; node < scene.nodes.size(); ++node) {
            if (scene.nodes[node].mesh == no_index) {
                nodes_.emplace(scene.nodes[node].name, node);
            }
        }
    }

    void add_light(const std::string& name, Chunk chunk) {
        const std::uint32_t node = node_for(name, chunk.read<glm::vec3>());
        ModelLight light;
        bool is_off = false;
        bool fades = false;
        for (Chunk part : chunk.children()) {
            is_off = is_off || part.id() == Id::LightOff;
            fades = fades || part.id() == Id::LightFades;
            if (part.id() == Id::FloatColor) {
                light.color = part.read<glm::vec3>();
            } else if (part.id() == Id::ByteColor) {
                light.color = glm::vec3(part.read<glm::u8vec3>()) / 255.0F;
            } else if (part.id() == Id::LightMultiplier) {
                light.intensity = part.read<float>();
            } else if (part.id() == Id::LightRange) {
                light.range = part.read<float>();
            } else if (part.id() == Id::Spotlight) {
                light.kind = LightKind::Spot;
                light.aim = aim_of(node, part.read<glm::vec3>());
                light.inner_angle = part.read<float>() / 2;
                light.outer_angle = part.read<float>() / 2;
            }
        }
        light.intensity = is_off ? 0.0F : light.intensity;
        light.range = fades ? light.range : 0.0F;
        scene_.nodes[node].lights.push_back(light);
    }

    void add_camera(const std::string& name, Chunk chunk) {
        // 3D Studio's lens is this divided by the horizontal field of view in degrees. Its picture is 4:3.
        constexpr double lens_degrees = 2400.0;
        constexpr float aspect = 4.0F / 3.0F;
        const std::uint32_t node = node_for(name, chunk.read<glm::vec3>());
        Aim aim = aim_of(node, chunk.read<glm::vec3>());
        const auto [sine, cosine] = portable::sine_cosine(chunk.read<float>());
        aim.up = aim.up * static_cast<float>(cosine) + glm::cross(aim.forward, aim.up) * static_cast<float>(sine);
        const double lens = std::max(1.0F, chunk.read<float>());
        scene_.nodes[node].cameras.push_back(
            {.aim = aim,
             .field_of_view = angle_of_extent(extent_of_angle(lens_degrees / lens) / aspect),
             .aspect = aspect});
    }

private:
    std::uint32_t node_for(const std::string& name, const glm::dvec3& position) {
        const auto [entry, is_new] = nodes_.try_emplace(name, scene_.nodes.size());
        if (is_new) {
            scene_.nodes.push_back({.name = name, .transform = {.translation = position}});
            matrices_.push_back(to_matrix(scene_.nodes.back().transform));
        }
        return entry->second;
    }

    [[nodiscard]] Aim aim_of(std::uint32_t node, const glm::dvec3& target) const {
        return aim_at(matrices_[node], target, {0.0, 0.0, 1.0}).value_or(Aim());
    }

    SourceScene& scene_;
    std::vector<glm::dmat4> matrices_;
    std::map<std::string, std::uint32_t> nodes_;
};

} // namespace

void attach_lights_and_cameras(const Chunk& editor, SourceScene& scene) {
    LightPlacer placer(scene);
    for (Chunk object : editor.children()) {
        if (object.id() != Id::Object) {
            continue;
        }
        const std::string name = object.text();
        for (const Chunk& part : object.children()) {
            if (part.id() == Id::Light) {
                placer.add_light(name, part);
            } else if (part.id() == Id::Camera) {
                placer.add_camera(name, part);
            }
        }
    }
}

} // namespace kiln::pipeline::three_ds
