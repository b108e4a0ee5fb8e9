#include "make_art/fbx_file.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <glm/matrix.hpp>

namespace kiln::art {
namespace {

using Id = FbxFile::Id;

std::int64_t ticks(double seconds) {
    return std::llround(seconds * 46186158000.0);
}

std::vector<double> numbers_of(const glm::dmat4& matrix) {
    return {&matrix[0][0], &matrix[0][0] + 16};
}

std::string type_of(const std::string& name, const std::vector<FbxValue>& values) {
    if (values.size() == 3) {
        return name.starts_with("Lcl ") ? name : name.ends_with("Color") ? "Color" : "Vector3D";
    }
    constexpr std::array<const char*, 4> types = {"int", "KTime", "double", "KString"};
    return types.at(values[0].index());
}

} // namespace

FbxFile::FbxFile() {
    root_["FBXHeaderExtension"].add("FBXHeaderVersion", {1003});
    root_["FBXHeaderExtension"].add("FBXVersion", {7400});
    root_["GlobalSettings"].add("Version", {1000});
    for (const auto& [name, axis] : {std::pair("CoordAxis", 0), {"UpAxis", 1}, {"FrontAxis", 2}}) {
        set_global(name, axis);
        set_global(name + std::string("Sign"), 1);
    }
    set_global("UnitScaleFactor", 100.0);
    set_global("TimeMode", 6);
    root_.add("Definitions");
    root_.add("Objects");
    root_.add("Connections");
}

Id FbxFile::add_object(const std::string& kind, const std::string& name, const std::string& subtype) {
    const std::map<std::string, std::string> short_kinds = {{"AnimationStack", "AnimStack"},
                                                            {"AnimationLayer", "AnimLayer"},
                                                            {"AnimationCurveNode", "AnimCurveNode"},
                                                            {"AnimationCurve", "AnimCurve"}};
    const Id id = 1000 + static_cast<Id>(objects_.size());
    objects_[id] = &root_["Objects"].add(
        kind, {id, FbxName{short_kinds.contains(kind) ? short_kinds.at(kind) : kind, name}, subtype});
    objects_[id]->add("Version", {kind == "Model" ? 232 : 100});
    return id;
}

void FbxFile::connect(Id child, Id parent, const std::string& property) {
    FbxRecord& connection = root_["Connections"].add("C", {property.empty() ? "OO" : "OP", child, parent});
    if (!property.empty()) {
        connection.values.emplace_back(property);
    }
}

void FbxFile::set_property(FbxRecord& owner, const std::string& name, const std::vector<FbxValue>& values,
                           const std::string& flags) {
    FbxRecord& properties = owner["Properties70"];
    properties.children.remove_if([&](const FbxRecord& old) { return std::get<std::string>(old.values[0]) == name; });
    FbxRecord& property = properties.add("P", {name, type_of(name, values), "", flags});
    property.values.insert(property.values.end(), values.begin(), values.end());
}

Id FbxFile::add_node(const std::string& name, Id parent, const std::string& type) {
    const Id node = add_object("Model", name, type);
    set(node, "InheritType", 1);
    set(node, "RotationActive", 1);
    connect(node, parent);
    return node;
}

Id FbxFile::add_mesh(const std::string& name, const Shape& shape, Id parent) {
    const Id node = add_node(name, parent, "Mesh");
    const Id geometry = add_object("Geometry", name, "Mesh");
    connect(geometry, node);
    std::vector<double> positions;
    for (const glm::dvec3& position : shape.positions) {
        positions.insert(positions.end(), {position.x, position.y, position.z});
    }
    std::vector<std::int32_t> corners;
    for (const std::vector<int>& face : shape.faces) {
        corners.insert(corners.end(), face.begin(), face.end());
        corners.back() = ~corners.back();
    }
    record(geometry).add("Vertices", {positions});
    record(geometry).add("PolygonVertexIndex", {corners});
    if (!shape.uvs.empty()) {
        std::vector<double> uvs;
        for (const glm::dvec2& uv : shape.uvs) {
            uvs.insert(uvs.end(), {uv.x, uv.y});
        }
        add_layer(geometry, "UV", "ByVertice").add("UV", {uvs});
    }
    add_layer(geometry, "Material", "AllSame", "IndexToDirect").add("Materials", {std::vector<std::int32_t>{0}});
    return node;
}

FbxRecord& FbxFile::add_layer(Id geometry, const std::string& kind, const std::string& mapping,
                              const std::string& reference) {
    FbxRecord& owner = record(geometry);
    const std::string name = "LayerElement" + kind;
    const auto number = static_cast<std::int32_t>(std::count_if(
        owner.children.begin(), owner.children.end(), [&](const FbxRecord& child) { return child.name == name; }));
    FbxRecord& element = owner.add(name, {number});
    element.add("Name", {kind + std::to_string(number)});
    element.add("MappingInformationType", {mapping});
    element.add("ReferenceInformationType", {reference});
    owner["Layer"].values = {0};
    FbxRecord& listed = owner["Layer"].add("LayerElement");
    listed.add("Type", {name});
    listed.add("TypedIndex", {number});
    return element;
}

Id FbxFile::add_material(Id node, const std::string& name, const glm::dvec3& color) {
    const Id material = add_object("Material", name);
    record(material).add("ShadingModel", {"phong"});
    set(material, "DiffuseColor", color.r, color.g, color.b);
    connect(material, node);
    return material;
}

Id FbxFile::add_texture(Id material, const std::string& property, const std::string& file, const std::string& content) {
    const Id texture = add_object("Texture", file);
    record(texture).add("FileName", {file});
    record(texture).add("RelativeFilename", {file});
    connect(texture, material, property);
    if (!content.empty()) {
        const Id video = add_object("Video", file, "Clip");
        record(video).add("RelativeFilename", {file});
        record(video).add("Content", {FbxContent{content}});
        connect(video, texture);
    }
    return texture;
}

Id FbxFile::add_skin(Id geometry) {
    const Id skin = add_object("Deformer", "Skin", "Skin");
    connect(skin, geometry);
    return skin;
}

Id FbxFile::add_cluster(Id skin, Id bone, const std::vector<std::int32_t>& positions,
                        const std::vector<double>& weights, const glm::dmat4& bone_matrix,
                        const glm::dmat4& mesh_matrix) {
    const Id cluster = add_object("Deformer", "Cluster", "Cluster");
    record(cluster).add("Indexes", {positions});
    record(cluster).add("Weights", {weights});
    record(cluster).add("Transform", {numbers_of(glm::inverse(bone_matrix) * mesh_matrix)});
    record(cluster).add("TransformLink", {numbers_of(bone_matrix)});
    connect(cluster, skin);
    connect(bone, cluster);
    return cluster;
}

Id FbxFile::add_take(const std::string& name, double start, double end) {
    const Id take = add_object("AnimationStack", name);
    set(take, "LocalStart", ticks(start));
    set(take, "LocalStop", ticks(end));
    const Id layer = add_object("AnimationLayer", "Base");
    connect(layer, take);
    return layer;
}

Id FbxFile::animate(Id layer, Id node, const std::string& property, int axis, const std::vector<Key>& keys) {
    const auto [entry, is_new] = curve_nodes_.try_emplace({layer, node, property});
    if (is_new) {
        entry->second = add_object("AnimationCurveNode", property);
        connect(entry->second, layer);
        connect(entry->second, node, property);
    }
    std::vector<std::int64_t> times;
    std::vector<float> values;
    std::vector<std::int32_t> flags;
    std::vector<float> data;
    for (const Key& key : keys) {
        times.push_back(ticks(key.seconds));
        values.push_back(key.value);
        flags.push_back(key.flags);
        data.insert(data.end(), {key.data.x, key.data.y, key.data.z, key.data.w});
    }
    const Id curve = add_object("AnimationCurve", "");
    record(curve).add("KeyTime", {times});
    record(curve).add("KeyValueFloat", {values});
    record(curve).add("KeyAttrFlags", {flags});
    record(curve).add("KeyAttrDataFloat", {data});
    record(curve).add("KeyAttrRefCount", {std::vector<std::int32_t>(keys.size(), 1)});
    connect(curve, entry->second, axis < 0 ? "d|" + property : std::string("d|") + "XYZ"[axis]);
    return curve;
}

} // namespace kiln::art
