#include "diff/describe.hpp"

#include <charconv>

#include "base/diagnostics.hpp"
#include "base/hashing.hpp"
#include "base/portable_math.hpp"
#include "base/results.hpp"
#include "format/extension_fields.hpp"
#include "kiln/animation_set.hpp"
#include "kiln/level.hpp"
#include "kiln/model.hpp"
#include "kiln/sampling.hpp"
#include "kiln/texture.hpp"

namespace kiln::pipeline {
namespace {

/// The double with the float's shortest digits, so that 0.1 is not printed as 0.10000000149.
double number(float value) {
    const std::string digits = fmt::format("{}", value);
    double result = 0.0;
    std::from_chars(digits.data(), digits.data() + digits.size(), result);
    return result;
}

template <class Vector>
Json numbers(const Vector& vector) {
    Json list = Json::array();
    for (int index = 0; index < Vector::length(); ++index) {
        list.push_back(number(vector[index]));
    }
    return list;
}

Json box(const Box& bounds) {
    return Json::array({numbers(bounds.min), numbers(bounds.max)});
}

template <class Describe>
Json list_of(std::size_t count, Describe describe_one) {
    Json list = Json::array();
    for (std::size_t index = 0; index < count; ++index) {
        list.push_back(describe_one(index));
    }
    return list;
}

Json describe_properties(const Properties& properties) {
    Json object = Json::object();
    for (std::size_t index = 0; index < properties.size(); ++index) {
        const Property property = properties[index];
        const Json values = list_of(property.numbers.size(), [&](std::size_t at) { return property.numbers[at]; });
        object[std::string(property.name)] = values.empty()       ? Json(property.text)
                                             : values.size() == 1 ? values[0]
                                                                  : values;
    }
    return object;
}

Json with_transform(Json json, const Transform& transform) {
    const glm::quat& turn = transform.rotation;
    json["translation"] = numbers(transform.translation);
    json["rotation"] = numbers(glm::vec4(turn.x, turn.y, turn.z, turn.w));
    json["scale"] = numbers(transform.scale);
    return json;
}

Json describe_node(std::string_view name, std::int32_t parent, const Transform& transform) {
    return with_transform({{"name", name}, {"parent", parent}}, transform);
}

/// Lists only what differs from a plain material.
Json describe_extensions(const MaterialExtensions& extensions) {
    const ExtensionFactors plain;
    Json json = Json::object();
    if (extensions.unlit) {
        json["unlit"] = true;
    }
    for (const auto& field : format::extension_numbers) {
        if (extensions.*field.member != plain.*field.member) {
            json[std::string(field.name)] = number(extensions.*field.member);
        }
    }
    for (const auto& field : format::extension_colors) {
        if (extensions.*field.member != plain.*field.member) {
            json[std::string(field.name)] = numbers(extensions.*field.member);
        }
    }
    return json;
}

void add_lights_and_cameras(const Model& model, Json& json) {
    const auto placed = [&model](std::uint32_t node, const Aim& aim, const Json& more) {
        Json all = {
            {"name", model.node_name(node)}, {"position", numbers(aim.position)}, {"forward", numbers(aim.forward)}};
        all.update(more);
        return all;
    };
    json["lights"] = list_of(model.light_count(), [&](std::size_t index) {
        const ModelLight light = model.light(index);
        const bool is_spot = light.kind == LightKind::Spot;
        return placed(light.node, light.aim,
                      {{"kind", to_string(light.kind)},
                       {"color", numbers(light.color)},
                       {"intensity", number(light.intensity)},
                       {"unit", light.kind == LightKind::Directional ? "lux" : "candela"},
                       {"range", number(light.range)},
                       {"up", numbers(light.aim.up)},
                       {"inner_angle", is_spot ? Json(number(light.inner_angle)) : Json()},
                       {"outer_angle", is_spot ? Json(number(light.outer_angle)) : Json()}});
    });
    json["cameras"] = list_of(model.camera_count(), [&](std::size_t index) {
        const ModelCamera camera = model.camera(index);
        return placed(camera.node, camera.aim,
                      {{"up", numbers(camera.aim.up)},
                       {"field_of_view", number(camera.field_of_view)},
                       {"parallel_height", number(camera.parallel_height)},
                       {"aspect", number(camera.aspect)},
                       {"near", number(camera.near_distance)},
                       {"far", number(camera.far_distance)}});
    });
}

void add_collision_shapes(const Model& model, Json& json) {
    json["collides_as_drawn"] = model.collides_as_drawn();
    json["collision_shapes"] = list_of(model.collision_shape_count(), [&](std::size_t index) {
        const CollisionShape shape = model.collision_shape(index);
        const bool is_primitive = shape.kind != ShapeKind::Hull && shape.kind != ShapeKind::Mesh;
        return Json{{"name", model.node_name(shape.node)},
                    {"kind", to_string(shape.kind)},
                    {"vertices", shape.vertices.size()},
                    {"triangles", shape.indices.size() / 3},
                    {"points", to_hex(hash_text(to_hex(hash_bytes(std::as_bytes(shape.vertices))) +
                                                to_hex(hash_bytes(std::as_bytes(shape.indices)))))},
                    {"placement", is_primitive ? with_transform(Json::object(), shape.placement) : Json()},
                    {"bounds", box(shape.bounds)},
                    {"half_size", is_primitive ? numbers(shape.half_size) : Json()}};
    });
}

Json describe_sampling(const TextureSampling& sampling) {
    constexpr std::array wraps = {"repeat", "clamp", "mirror"};
    constexpr std::array filters = {"linear", "nearest", "off"};
    const auto name = [](const auto& names, auto value) { return names[static_cast<std::size_t>(value)]; };
    return {
        {"uv_set", sampling.uv_set},
        {"channel", sampling.channel},
        {"wrap", Json::array({name(wraps, sampling.wrap_u), name(wraps, sampling.wrap_v)})},
        {"filters",
         {name(filters, sampling.mag_filter), name(filters, sampling.min_filter), name(filters, sampling.mip_filter)}},
        {"transform", {numbers(sampling.u_row), numbers(sampling.v_row)}}};
}

Json describe_material(const Material& material, const MaterialExtensions& extensions) {
    Json textures = Json::object();
    Json samplings = Json::object();
    const auto add = [&](auto role, const std::optional<MaterialTexture>& texture) {
        if (texture) {
            textures[std::string(to_string(role))] = texture->path;
            samplings[std::string(to_string(role))] = describe_sampling(texture->sampling);
        }
    };
    for (std::size_t role = 0; role < texture_role_count; ++role) {
        add(static_cast<TextureRole>(role), material.textures[role]);
    }
    for (std::size_t role = 0; role < extension_role_count; ++role) {
        add(static_cast<ExtensionRole>(role), extensions.textures[role]);
    }
    return {{"name", material.name},
            {"base_color", numbers(material.base_color)},
            {"metallic", number(material.metallic)},
            {"roughness", number(material.roughness)},
            {"specular", numbers(material.specular)},
            {"emissive", numbers(material.emissive)},
            {"alpha", to_string(material.alpha_mode)},
            {"two_sided", material.two_sided},
            {"normal_scale", number(material.normal_scale)},
            {"occlusion_strength", number(material.occlusion_strength)},
            {"extensions", describe_extensions(extensions)},
            {"textures", textures},
            {"samplings", samplings},
            {"alpha_cutoff", number(material.alpha_cutoff)},
            {"properties", describe_properties(material.properties)}};
}

void add(const Model& model, Json& json) {
    json["bounds"] = box(model.bounds());
    json["full_bounds"] = box(model.full_bounds());
    json["origin"] = {model.origin().x, model.origin().y, model.origin().z};
    json["lods"] = list_of(model.lod_count(), [&](std::size_t lod) {
        return Json{{"triangles", model.lod(lod).triangles},
                    {"error", number(model.lod(lod).error)},
                    {"parts", model.lod(lod).parts.size()}};
    });
    json["meshes"] = list_of(model.mesh_count(), [&](std::size_t index) {
        const MeshReference mesh = model.mesh(index);
        return Json{{"path", mesh.path},
                    {"lods", mesh.lod_count},
                    {"slots", mesh.slot_count},
                    {"joints", mesh.joint_count},
                    {"morph_targets", mesh.morph_target_count}};
    });
    json["materials"] = list_of(model.material_count(), [&](std::size_t index) {
        return describe_material(model.material(index),
                                 model.material_extensions(index).value_or(MaterialExtensions()));
    });
    json["variants"] = list_of(model.variant_count(), [&](std::size_t index) {
        const MaterialVariant variant = model.variant(index);
        return Json{
            {"name", variant.name},
            {"materials", list_of(variant.materials.size(), [&](std::size_t at) { return variant.materials[at]; })}};
    });
    add_lights_and_cameras(model, json);
    add_collision_shapes(model, json);
    const std::vector<bool> hidden = model.hidden_nodes();
    json["blend_shapes"] = list_of(model.blend_shape_count(), [&](std::size_t index) {
        const BlendShape shape = model.blend_shape(index);
        return Json{{"name", shape.name},
                    {"node", model.node_name(shape.node)},
                    {"weight", number(shape.weight)},
                    {"range", numbers(glm::vec2(shape.least_weight, shape.most_weight))},
                    {"targets", Json::array()}};
    });
    for (const Part& part : model.lod(0).parts) {
        for (const ShapeTarget& target : model.shape_targets(part)) {
            json["blend_shapes"][target.shape]["targets"].push_back(number(target.full_weight));
        }
    }
    json["tags"] = list_of(model.tag_count(), [&](std::size_t index) {
        const Tag tag = model.tag(index);
        return Json{{"name", tag.name},
                    {"node", model.node_name(tag.node)},
                    {"place", numbers(glm::vec3(tag.offset[3]))},
                    {"axes", list_of(3, [&tag](std::size_t axis) {
                         return numbers(glm::vec3(tag.offset[static_cast<int>(axis)]));
                     })}};
    });
    json["nodes"] = list_of(model.node_count(), [&](std::size_t node) {
        Json described = describe_node(model.node_name(node), model.parents()[node], model.rest_pose()[node]);
        described["mesh"] = nullptr;
        described["materials"] = Json::array();
        described["skin"] = nullptr;
        described["hidden"] = static_cast<bool>(hidden[node]);
        if (model.node_visibility(node) == Visibility::HiddenAlone) {
            described["hides_children"] = false;
        }
        described["properties"] = describe_properties(model.node_properties(node));
        return described;
    });
    for (const Part& part : model.lod(0).parts) {
        Json& node = json["nodes"][part.node];
        node["mesh"] = part.mesh;
        node["skin"] = part.skin < 0 ? Json() : Json(part.skin);
        for (const std::uint32_t material : model.slot_materials(part)) {
            node["materials"].push_back(model.material(material).name);
        }
    }
    json["skins"] = list_of(model.skin_count(), [&](std::size_t index) {
        const Skin skin = model.skin(index);
        return Json{
            {"joints", list_of(skin.joints.size(), [&](std::size_t at) { return model.node_name(skin.joints[at]); })},
            {"bind_pose", to_hex(hash_bytes(std::as_bytes(skin.inverse_binds)))}};
    });
}

void add(const Mesh& mesh, Json& json) {
    json["bounds"] = box(mesh.bounds());
    json["vertices"] = mesh.vertex_count();
    json["index_size"] = mesh.index_size();
    json["slots"] = mesh.slot_count();
    json["joints"] = mesh.joint_count();
    json["morph_targets"] = mesh.morph_targets().count;
    json["morph_deltas"] = mesh.morph_targets().deltas.size();
    json["tree_nodes"] = mesh.tree().size();
    json["lods"] = list_of(mesh.lod_count(), [&](std::size_t index) {
        const MeshLod lod = mesh.lod(index);
        Json described{
            {"triangles", lod.triangle_count()}, {"vertices", lod.vertex_count}, {"error", number(lod.error)}};
        if (!mesh.meshlets(0).meshlets.empty()) {
            described["meshlets"] = mesh.meshlets(index).meshlets.size();
        }
        return described;
    });
    json["streams"] = list_of(mesh.stream_count(), [&](std::size_t index) {
        const VertexStream stream = mesh.stream(index);
        return Json{{"attribute", to_string(stream.attribute)},
                    {"format", to_string(stream.format)},
                    {"stride", stream.stride},
                    {"buffer_start", stream.buffer_start},
                    {"offset_in_vertex", stream.offset_in_vertex},
                    {"scale", numbers(stream.scale)},
                    {"offset", numbers(stream.offset)}};
    });
}

void add(const AnimationSet& set, Json& json) {
    json["clips"] = list_of(set.clip_count(), [&](std::size_t index) {
        const Clip clip = set.clip(index);
        return Json{
            {"name", clip.name},
            {"duration", number(clip.duration())},
            {"first_frame", clip.first_frame},
            {"last_frame", clip.last_frame},
            {"frame_rate", number(clip.frame_rate)},
            {"keys", clip.key_count()},
            {"bytes", clip.data.size_bytes() + clip.key_times.size_bytes() + clip.curves.size_bytes()},
            {"error", number(clip.error)},
            {"curves", clip.curves.tracks.size()},
            {"curve_error", clip.curves.tracks.empty() ? Json() : Json(number(clip.curves.error))},
            {"loop", clip.loop},
            {"travel", clip.travel.empty() ? Json() : numbers(sample_travel(clip, clip.duration()).translation)},
            {"turn",
             clip.travel.empty() ? Json() : numbers(glm::vec4(0.0F, clip.travel.back().y, 0.0F, clip.travel.back().w))},
            {"only_curves", clip.only_curves},
            {"events", list_of(clip.events.size(), [&clip](std::size_t event) {
                 return Json{{"name", clip.events[event].name}, {"time", number(clip.events[event].time)}};
             })}};
    });
    json["curves"] = list_of(set.curve_count(), [&](std::size_t index) {
        const SetCurve curve = set.curve(index);
        return Json{{"name", curve.name}, {"node", curve.node}, {"kind", to_string(curve.kind)}};
    });
    json["joints"] = list_of(set.joint_count(), [&](std::size_t joint) {
        return describe_node(set.joint_name(joint), set.parents()[joint], set.rest_pose()[joint]);
    });
}

void add(const Texture& texture, Json& json) {
    json["format"] = to_string(texture.format());
    json["srgb"] = texture.srgb();
    json["width"] = texture.width();
    json["height"] = texture.height();
    json["faces"] = texture.face_count();
    if (const std::optional<float> error = texture.rms_error()) {
        json["psnr"] = describe_psnr(*error);
    }
    if (texture.has_y_in_alpha()) {
        json["y_in_alpha"] = true;
    }
    if (texture.face_count() > 1) {
        json["prefiltered"] = texture.is_prefiltered();
        json["irradiance"] =
            list_of(texture.irradiance().size(), [&](std::size_t at) { return numbers(texture.irradiance()[at]); });
    }
    json["mips"] = list_of(texture.mip_count(), [&](std::size_t index) {
        const Mip mip = texture.mip(index);
        return Json{{"width", mip.width}, {"height", mip.height}, {"bytes", mip.data.size() * texture.face_count()}};
    });
}

Json describe_fog(const Fog& fog) {
    return {{"color", numbers(fog.color)},
            {"start", number(fog.start)},
            {"end", number(fog.end)},
            {"sky_height", number(fog.sky_height)}};
}

void add_surroundings(const Level& level, const Environment& environment, Json& json) {
    if (const std::optional<LevelTerrain> terrain = level.terrain()) {
        json["terrain"] = {{"heightmap", terrain->heightmap},
                           {"bounds", box(terrain->ground.area)},
                           {"splat", terrain->textures[Ground::splat_texture]},
                           {"shadows", terrain->textures[Ground::shadow_texture]}};
        json["layers"] = list_of(terrain->ground.layer_count, [&](std::size_t index) {
            const GroundLayer& layer = terrain->ground.layers[index];
            return Json{{"texture", terrain->textures[index]}, {"color", numbers(layer.color)},
                        {"tile", number(layer.tile)},          {"slope", numbers(layer.slope)},
                        {"height", numbers(layer.height)},     {"fade", number(layer.fade)}};
        });
    }
    json["sun"] = {{"direction", numbers(environment.sun.direction)},
                   {"color", numbers(environment.sun.color)},
                   {"shadows", environment.sun.shadows}};
    const Sky& sky = environment.sky;
    json["sky"] = {{"cube", level.sky_cube()},
                   {"ambient", number(sky.ambient)},
                   {"zenith", numbers(sky.zenith)},
                   {"horizon", numbers(sky.horizon)},
                   {"ground", numbers(sky.ground)}};
    json["exposure"] = number(environment.exposure);
    if (const std::optional<Viewpoint> camera = level.viewpoint()) {
        json["camera"] = {{"position", numbers(camera->position)}, {"target", numbers(camera->target)}};
    }
    json["fog"] = describe_fog(environment.fog);
    json["properties"] = describe_properties(level.properties());
}

void add(const Level& level, Json& json) {
    const Environment environment = level.environment();
    add_surroundings(level, environment, json);
    const auto name_of = [&level](LevelList list, std::optional<std::size_t> index) {
        return index ? Json(level.name(list, *index)) : Json();
    };
    const auto add_list = [&](const char* key, LevelList list, const std::function<Json(std::size_t)>& describe_one) {
        json[key] = list_of(level.count(list), [&](std::size_t index) {
            Json entry = {{"name", level.name(list, index)}};
            entry.update(describe_one(index));
            return entry;
        });
    };
    add_list("objects", LevelList::Objects, [&](std::size_t index) {
        const LevelObject object = level.object(index);
        return Json{
            {"model", object.model}, {"solid", object.solid}, {"properties", describe_properties(object.properties)}};
    });
    add_list("placements", LevelList::Placements, [&](std::size_t index) {
        const Placement placement = level.placement(index);
        return with_transform({{"object", name_of(LevelList::Objects, placement.object)},
                               {"properties", describe_properties(placement.properties)}},
                              placement.transform);
    });
    add_list("lights", LevelList::Lights, [&](std::size_t index) {
        const PointLight& light = environment.lights[index];
        return Json{{"position", numbers(light.position)},
                    {"color", numbers(light.color)},
                    {"range", number(light.range)},
                    {"confined", light.confined}};
    });
    add_list("rooms", LevelList::Rooms, [&](std::size_t index) {
        const Room& room = environment.rooms[index];
        return Json{{"bounds", box(room.bounds)}, {"ambient", numbers(room.ambient)}, {"fog", describe_fog(room.fog)}};
    });
    add_list("portals", LevelList::Portals, [&](std::size_t index) {
        const Portal portal = level.portal(index);
        return with_transform({{"from", name_of(LevelList::Rooms, portal.rooms[0])},
                               {"to", name_of(LevelList::Rooms, portal.rooms[1])},
                               {"open", portal.open}},
                              portal.transform);
    });
    add_list("emitters", LevelList::Emitters, [&](std::size_t index) {
        const LevelEmitter emitter = level.emitter(index);
        const EmitterSettings& settings = emitter.settings;
        const glm::quat& turn = emitter.transform.rotation;
        constexpr std::array shapes = {"box", "sphere", "disc"};
        return Json{
            {"position", numbers(emitter.transform.translation)},
            {"rotation", numbers(glm::vec4(turn.x, turn.y, turn.z, turn.w))},
            {"on", name_of(LevelList::Placements, emitter.placement)},
            {"tag", emitter.tag},
            {"active", emitter.active},
            {"seed", settings.seed},
            {"rate", number(settings.rate)},
            {"bursts", list_of(settings.bursts.size(),
                               [&](std::size_t at) {
                                   return Json::array({number(settings.bursts[at].time), settings.bursts[at].count});
                               })},
            {"duration", number(settings.duration)},
            {"loop", settings.loop},
            {"shape", shapes[static_cast<std::size_t>(settings.shape) % shapes.size()]},
            {"extent", numbers(settings.extent)},
            {"life", numbers(settings.life)},
            {"speed", numbers(settings.speed)},
            {"spread", number(settings.spread)},
            {"gravity", numbers(settings.gravity)},
            {"drag", number(settings.drag)},
            {"sizes", list_of(settings.sizes.size(), [&](std::size_t at) { return number(settings.sizes[at]); })},
            {"colors", list_of(settings.colors.size(), [&](std::size_t at) { return numbers(settings.colors[at]); })},
            {"blend", settings.blend == ParticleBlend::Additive ? "additive" : "alpha"},
            {"capacity", settings.capacity},
            {"texture", emitter.texture}};
    });
}

} // namespace

Json describe_psnr(float rms_error) {
    return rms_error > 0.0F
               ? Json(std::round(2000 * portable::logarithm(255.0 / rms_error) / portable::logarithm(10)) / 100)
               : Json("lossless");
}

Json describe(const Pack& pack) {
    const Json entries = list_of(pack.entry_count(), [&pack](std::size_t index) {
        const PackEntry entry = require(pack.entry(index));
        return Json{{"name", entry.name},
                    {"bytes", entry.size},
                    {"stored", entry.stored_size},
                    {"offset", entry.offset},
                    {"form", entry.removed      ? "removed"
                             : entry.compressed ? "compressed"
                                                : "plain"},
                    {"hash", to_hex(entry.hash)}};
    });
    return {{"kind", "pack"},
            {"version", pack.version()},
            {"bytes", pack.size_bytes()},
            {"patch", pack.is_patch()},
            {"entries", entries}};
}

Json describe(const Blob& file) {
    constexpr std::array<std::string_view, 5> kinds = {"model", "mesh", "set", "texture", "level"};
    const FileInfo info = require(identify(file));
    Json json = {{"kind", kinds[static_cast<std::size_t>(info.kind)]},
                 {"version", info.version},
                 {"bytes", file.bytes().size()},
                 {"hash", to_hex(info.hash)}};
    switch (info.kind) {
        case FileKind::Model:
            add(require(Model::open(file)), json);
            break;
        case FileKind::Mesh:
            add(require(Mesh::open(file)), json);
            break;
        case FileKind::AnimationSet:
            add(require(AnimationSet::open(file)), json);
            break;
        case FileKind::Level:
            add(require(Level::open(file)), json);
            break;
        case FileKind::Texture:
            add(require(Texture::open(file)), json);
            break;
    }
    return json;
}

} // namespace kiln::pipeline
