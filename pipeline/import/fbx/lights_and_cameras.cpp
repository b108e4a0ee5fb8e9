#include "import/fbx/lights_and_cameras.hpp"

#include "import/dropped_features.hpp"
#include "import/lenses.hpp"

namespace kiln::pipeline::fbx {
namespace {

// By the format's numbers.
enum class LightType : std::int64_t { Point, Directional, Spot, Area, Volume };
enum class ApertureMode : std::int64_t { Both, Horizontal, Vertical, FocalLength };
enum class GateFit : std::int64_t { None, Vertical, Horizontal, Fill, Overscan };
enum class AspectMode : std::int64_t { Window, FixedRatio, FixedResolution, FixedWidth, FixedHeight };

/// FBX 6 has the attribute's properties in the model.
const Object* attribute_of(const Document& document, const Object& model, std::string_view subtype) {
    return document.is_old() && model.subtype == subtype ? &model : model.child("NodeAttribute", subtype);
}

ModelLight read_light(const Properties& properties, Exporter exporter) {
    constexpr double lumens_per_watt = 683.0;
    const auto type = static_cast<LightType>(properties.integer("LightType", 0));
    ModelLight light{.aim = {.forward = {0.0F, -1.0F, 0.0F}, .up = {0.0F, 0.0F, -1.0F}},
                     .kind = type == LightType::Directional                       ? LightKind::Directional
                             : type == LightType::Spot || type == LightType::Area ? LightKind::Spot
                                                                                  : LightKind::Point,
                     .color = properties.vector("Color", glm::dvec3(1.0))};
    double intensity = properties.integer("CastLight", 1) == 0 ? 0.0 : properties.real("Intensity", 100.0) / 100.0;
    // Blender writes watts. These are the factors of its own glTF export.
    if (exporter == Exporter::Blender) {
        intensity *= lumens_per_watt / (type == LightType::Directional ? 1.0 : 4 * portable::pi);
    }
    light.intensity = static_cast<float>(intensity);
    if (properties.integer("EnableFarAttenuation", 0) != 0) {
        light.range = static_cast<float>(properties.real("FarAttenuationEnd", 0.0));
    }
    if (type == LightType::Spot) {
        const auto [inner, outer] = std::minmax({properties.real("InnerAngle", properties.real("HotSpot", 0.0)),
                                                 properties.real("OuterAngle", properties.real("Cone angle", 45.0))});
        light.inner_angle = static_cast<float>(inner / 2);
        light.outer_angle = static_cast<float>(outer / 2);
    } else if (type == LightType::Area) {
        light.outer_angle = 90.0F;
    }
    return light;
}

double aspect_of(const Properties& properties, const glm::dvec2& film) {
    const double width = properties.real("AspectWidth", properties.real("AspectW", 0.0));
    const double height = properties.real("AspectHeight", properties.real("AspectH", 0.0));
    const auto mode = static_cast<AspectMode>(properties.integer("AspectRatioMode", 0));
    const double aspect = mode == AspectMode::FixedRatio || mode == AspectMode::FixedHeight ? width
                          : mode == AspectMode::FixedWidth                                  ? 1 / height
                                                                                            : width / height;
    return std::isnormal(aspect) && aspect > 0.0 ? aspect * properties.real("PixelAspectRatio", 1.0) : film.x / film.y;
}

/// Returns the height that the camera sees at a distance of one.
double view_height(const Properties& properties, const glm::dvec2& film, double aspect) {
    constexpr double millimetres_per_inch = 25.4;
    const auto mode = static_cast<ApertureMode>(properties.integer("ApertureMode", 2));
    const double stated = extent_of_angle(properties.real("FieldOfView", 40.0));
    if (mode == ApertureMode::Horizontal) {
        return stated / aspect;
    }
    const glm::dvec2 gate =
        mode == ApertureMode::Both          ? glm::dvec2(extent_of_angle(properties.real("FieldOfViewX", 40.0)),
                                                         extent_of_angle(properties.real("FieldOfViewY", 40.0)))
        : mode == ApertureMode::FocalLength ? film * millimetres_per_inch / properties.real("FocalLength", 35.0)
                                            : film * stated / film.y;
    switch (static_cast<GateFit>(properties.integer("GateFit", 0))) {
        case GateFit::Horizontal:
            return gate.x / aspect;
        case GateFit::Fill:
            return std::min(gate.y, gate.x / aspect);
        case GateFit::Overscan:
            return std::max(gate.y, gate.x / aspect);
        default:
            return gate.y;
    }
}

/// `zoom_unit` is the width of a parallel view whose zoom is 1.
ModelCamera read_camera(const Properties& properties, double zoom_unit) {
    const glm::dvec2 film(properties.real("FilmWidth", 0.816), properties.real("FilmHeight", 0.612));
    const double aspect = aspect_of(properties, film);
    ModelCamera camera{.aim = {.forward = {1.0F, 0.0F, 0.0F}},
                       .aspect = static_cast<float>(aspect),
                       .near_distance = static_cast<float>(properties.real("NearPlane", 10.0)),
                       .far_distance = static_cast<float>(properties.real("FarPlane", 4000.0))};
    if (properties.integer("CameraProjectionType", 0) == 1) {
        camera.parallel_height = static_cast<float>(properties.real("OrthoZoom", 1.0) * zoom_unit / aspect);
    } else {
        camera.field_of_view = angle_of_extent(view_height(properties, film, aspect));
    }
    return camera;
}

} // namespace

void attach_lights_and_cameras(const Document& document, const Hierarchy& hierarchy, Diagnostics& diagnostics,
                               SourceScene& scene) {
    const std::vector<glm::dmat4> matrices = rest_matrices(scene);
    for (std::size_t index = 0; index < hierarchy.models.size(); ++index) {
        const Object& model = *hierarchy.models[index];
        SourceNode& node = scene.nodes[index];
        const auto aimed = [&](auto object) {
            for (const Link& link : model.children) {
                if (const std::uint32_t target = hierarchy.nodes[link.object->index];
                    link.property == "LookAtProperty" && target != no_index) {
                    object.aim = aim_at(matrices[index], matrices[target][3], glm::transpose(scene.axes)[1])
                                     .value_or(object.aim);
                }
            }
            return object;
        };
        if (const Object* light = attribute_of(document, model, "Light")) {
            node.lights.push_back(aimed(read_light(light->properties, document.exporter())));
            if (static_cast<LightType>(light->properties.integer("LightType", 0)) >= LightType::Area) {
                warn_feature_dropped(diagnostics, fmt::format("the shape of light '{}'", node.name),
                                     "it shines from one point");
            }
        }
        if (const Object* camera = attribute_of(document, model, "Camera")) {
            // Blender leaves the zoom in its own units, whose scale it puts into the node.
            const double zoom_unit = document.exporter() == Exporter::Blender ? largest_scale(matrices[index]) : 30.0;
            node.cameras.push_back(aimed(read_camera(camera->properties, zoom_unit)));
        }
    }
}

} // namespace kiln::pipeline::fbx
