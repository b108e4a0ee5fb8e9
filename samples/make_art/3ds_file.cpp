#include "make_art/3ds_file.hpp"

#include "make_art/raw_bytes.hpp"

namespace kiln::art {
namespace {

enum class Id : std::uint16_t {
    Version = 0x0002,
    Color = 0x0010,
    Percentage = 0x0030,
    MasterScale = 0x0100,
    Editor = 0x3D3D,
    Object = 0x4000,
    Mesh = 0x4100,
    Points = 0x4110,
    Faces = 0x4120,
    FaceMaterial = 0x4130,
    Uvs = 0x4140,
    Smoothing = 0x4150,
    Matrix = 0x4160,
    Main = 0x4D4D,
    MaterialName = 0xA000,
    Diffuse = 0xA020,
    Texture = 0xA200,
    TextureName = 0xA300,
    Material = 0xAFFF,
    Keyframer = 0xB000,
    Node = 0xB002,
    Segment = 0xB008,
    NodeHeader = 0xB010,
    InstanceName = 0xB011,
    Pivot = 0xB013,
    Positions = 0xB020,
    Rotations = 0xB021,
    Scales = 0xB022,
    NodeNumber = 0xB030,
};

std::string chunk(Id id, const std::string& content) {
    return raw(id, static_cast<std::uint32_t>(content.size() + 6)) + content;
}

template <class Number>
std::string word(Number number) {
    return raw(static_cast<std::uint16_t>(number));
}

std::string material_chunk(const File3ds::Material& material) {
    const std::string texture =
        chunk(Id::Texture, chunk(Id::Percentage, word(100)) + chunk(Id::TextureName, material.texture + '\0'));
    return chunk(Id::Material, chunk(Id::MaterialName, material.name + '\0') +
                                   chunk(Id::Diffuse, chunk(Id::Color, raw(material.color))) +
                                   (material.texture.empty() ? "" : texture));
}

std::string faces_chunk(const File3ds::Object& object) {
    std::string faces;
    std::string numbers;
    std::string smoothing;
    std::size_t count = 0;
    for (std::size_t index = 0; index < object.shape.faces.size(); ++index) {
        for (const std::vector<int>& face : Shape{.faces = {object.shape.faces[index]}}.triangulated().faces) {
            faces += word(face[0]) + word(face[1]) + word(face[2]) + word(7);
            numbers += word(count++);
            smoothing += object.smoothing.empty() ? "" : raw(object.smoothing[index]);
        }
    }
    const std::string material = chunk(Id::FaceMaterial, object.material + '\0' + word(count) + numbers);
    return chunk(Id::Faces, word(count) + faces + (object.material.empty() ? "" : material) +
                                (smoothing.empty() ? "" : chunk(Id::Smoothing, smoothing)));
}

std::string object_chunk(const File3ds::Object& object) {
    std::string points = word(object.shape.positions.size());
    for (const glm::dvec3& position : object.shape.positions) {
        points += raw(glm::vec3(position));
    }
    std::string uvs = word(object.shape.uvs.size());
    for (const glm::dvec2& uv : object.shape.uvs) {
        uvs += raw(glm::vec2(uv));
    }
    const std::string mesh = chunk(Id::Points, points) + (object.shape.uvs.empty() ? "" : chunk(Id::Uvs, uvs)) +
                             chunk(Id::Matrix, raw(glm::mat4x3(object.matrix))) + faces_chunk(object);
    return chunk(Id::Object, object.name + '\0' + chunk(Id::Mesh, mesh));
}

std::string track_chunk(Id id, const std::vector<File3ds::Key>& keys) {
    std::string track = word(0) + raw(0, 0, static_cast<std::uint32_t>(keys.size()));
    for (const File3ds::Key& key : keys) {
        track += raw(key.frame) + (key.tension == 0.0F ? word(0) : word(1) + raw(key.tension));
        track += (id == Id::Rotations ? raw(key.angle) : "") + raw(key.value);
    }
    return chunk(id, track);
}

std::string node_chunk(const File3ds::Node& node, std::size_t number) {
    return chunk(Id::Node, chunk(Id::NodeNumber, word(number)) +
                               chunk(Id::NodeHeader, node.object + '\0' + raw(0) + word(node.parent)) +
                               (node.instance.empty() ? "" : chunk(Id::InstanceName, node.instance + '\0')) +
                               chunk(Id::Pivot, raw(node.pivot)) + track_chunk(Id::Positions, node.positions) +
                               track_chunk(Id::Rotations, node.rotations) + track_chunk(Id::Scales, node.scales));
}

} // namespace

std::string File3ds::bytes() const {
    std::string editor = chunk(Id::MasterScale, raw(master_scale));
    for (const Material& material : materials) {
        editor += material_chunk(material);
    }
    for (const Object& object : objects) {
        editor += object_chunk(object);
    }
    std::string keyframer = chunk(Id::Segment, raw(0, last_frame));
    for (std::size_t node = 0; node < nodes.size(); ++node) {
        keyframer += node_chunk(nodes[node], node);
    }
    return chunk(Id::Main, chunk(Id::Version, raw(3)) + chunk(Id::Editor, editor) +
                               (nodes.empty() ? "" : chunk(Id::Keyframer, keyframer)));
}

} // namespace kiln::art
