#include "support/gltf_file.hpp"

#include <cstring>

#include "make_art/raw_bytes.hpp"
#include "support/fixtures.hpp"

namespace kiln::test {

int GltfFile::add_view(const std::string& bytes) {
    json["bufferViews"].push_back({{"buffer", 0}, {"byteOffset", buffer.size()}, {"byteLength", bytes.size()}});
    buffer += bytes;
    buffer.resize((buffer.size() + 3) / 4 * 4);
    json["buffers"][0]["byteLength"] = buffer.size();
    return static_cast<int>(json["bufferViews"].size()) - 1;
}

int GltfFile::add_accessor(const std::string& bytes, int component_type, const std::string& type, int count) {
    const int view = add_view(bytes);
    json["accessors"].push_back(
        {{"bufferView", view}, {"componentType", component_type}, {"type", type}, {"count", count}});
    return static_cast<int>(json["accessors"].size()) - 1;
}

Json GltfFile::triangle() {
    const int positions = add_accessor(art::raw(0.F, 0.F, 0.F, 1.F, 0.F, 0.F, 0.F, 1.F, 0.F), 5126, "VEC3", 3);
    return {{"attributes",
             {{"POSITION", positions},
              {"TEXCOORD_0", add_accessor(art::raw(0.F, 1.F, 1.F, 1.F, 0.F, 0.F), 5126, "VEC2", 3)}}}};
}

void GltfFile::add_mesh_node(const Json& primitive) {
    json["meshes"].push_back({{"primitives", Json::array({primitive})}});
    json["nodes"].push_back({{"mesh", json["meshes"].size() - 1}});
}

std::string GltfFile::glb() const {
    std::string text = json.dump();
    text.resize((text.size() + 3) / 4 * 4, ' ');
    const std::string chunks = art::raw(static_cast<int>(text.size())) + "JSON" + text +
                               art::raw(static_cast<int>(buffer.size())) + "BIN" + '\0' + buffer;
    return "glTF" + art::raw(2, static_cast<int>(12 + chunks.size())) + chunks;
}

GltfFile GltfFile::parse(const std::string& glb) {
    std::uint32_t size = 0;
    std::memcpy(&size, &glb.at(12), sizeof size);
    return {Json::parse(glb.substr(20, size)), glb.substr(std::min<std::size_t>(28 + size, glb.size()))};
}

GltfFile busy_gltf() {
    GltfFile file;
    Json primitive = file.triangle();
    primitive.update(
        R"({"material": 0, "extensions": {"KHR_materials_variants": {"mappings": [{"material": 1, "variants": [0]}]}}})"_json);
    file.add_mesh_node(primitive);
    file.json.update(R"({
        "nodes": [{"name": "Pane", "mesh": 0, "extras": {"loot": 3}},
                  {"name": "Lamp", "translation": [0, 3, 0], "camera": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}}],
        "cameras": [{"type": "perspective", "perspective": {"yfov": 1.0471976, "znear": 0.5}}],
        "extensions": {"KHR_materials_variants": {"variants": [{"name": "night"}]},
                       "KHR_lights_punctual": {"lights": [{"type": "spot", "intensity": 40, "range": 7, "spot": {"outerConeAngle": 0.5235988}}]}},
        "materials": [{"name": "Glass", "pbrMetallicRoughness": {"metallicFactor": 0}, "extensions": {
                          "KHR_materials_transmission": {"transmissionFactor": 0.75}, "KHR_materials_ior": {"ior": 1.25},
                          "KHR_materials_volume": {"thicknessFactor": 2}, "KHR_materials_sheen": {"sheenColorFactor": [0.25, 0.5, 1]},
                          "KHR_materials_clearcoat": {"clearcoatFactor": 0.5, "clearcoatRoughnessTexture": {"index": 0, "extensions": {
                              "KHR_texture_transform": {"offset": [0.5, 0], "rotation": 1.5707964, "scale": [2, 3]}}}}}},
                      {"name": "Neon", "emissiveFactor": [1, 0.5, 0],
                       "extensions": {"KHR_materials_unlit": {}, "KHR_materials_emissive_strength": {"emissiveStrength": 4}}}],
        "textures": [{"source": 0, "sampler": 0}], "samplers": [{"magFilter": 9728, "minFilter": 9729}],
        "animations": [{"name": "Hop", "samplers": [{"input": 2, "output": 3, "interpolation": "STEP"}],
                        "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}]})"_json);
    file.add_accessor(art::raw(0.F, 0.51F, 1.F), 5126, "SCALAR", 3);
    file.add_accessor(art::raw(glm::vec3(0), glm::vec3(0, 2, 0), glm::vec3(0, 2, 0)), 5126, "VEC3", 3);
    file.json["images"] = {{{"bufferView", file.add_view(png(four_colors(4)))}, {"mimeType", "image/png"}}};
    return file;
}

} // namespace kiln::test
