#include "base/paths.hpp"
#include "cook/mesh/mesh_coding.hpp"
#include "cook/texture/cook_texture.hpp"
#include "format/trailer.hpp"
#include "fuzz/cooking.hpp"
#include "fuzz/targets.hpp"
#include "make_art/raw_bytes.hpp"
#include "os/whole_files.hpp"
#include "pack/mesh_segments.hpp"
#include "pack/texture_segments.hpp"
#include "support/characters.hpp"
#include "support/gltf_file.hpp"
#include "support/old_fbx.hpp"
#include "support/sample_files.hpp"

namespace kiln::fuzz {
namespace {

using namespace std::string_literals;
using namespace test;
using art::raw;

/// The arm, with a little of everything else.
FbxFile busy_fbx() {
    Arm arm = shaped_arm();
    FbxFile& file = arm.file;
    use_dual_quaternions(arm);
    const FbxFile::Id ball = file.add_mesh("Ball_LOD0", art::sphere(1, 4, 7), arm.lower);
    file.add_mesh("Ball_LOD1", art::quad(), arm.lower);
    file.set(ball, "InheritType", 2);
    file.set(ball, "Lcl Rotation", 0, 30, 0);
    file.set(ball, "GeometricScaling", 1, -1, 1);
    FbxFile::set_property(file.record(ball), "tint", {0.5, 0.25, 1.0}, "U");
    file.record(FbxFile::geometry_of(ball)).add("Edges", {std::vector<std::int32_t>{0, 1, 2}});
    file.add_layer(FbxFile::geometry_of(ball), "Smoothing", "ByEdge")
        .add("Smoothing", {std::vector<std::int32_t>{1, 0, 1}});
    file.add_texture(file.add_material(arm.mesh, "skin", {1, 1, 1}), "NormalMap", "skin.png", png(four_colors(4)));
    const FbxFile::Id layer = file.add_object("AnimationLayer", "Upper");
    file.connect(layer, arm.bend - 1);
    file.record(file.animate(layer, arm.lower, "Lcl Scaling", 1,
                             {{0, 1, 0x6108}, {0.2, 2, 0x208}, {0.4, 1, 0x3000408}}))["Post-Extrapolation"]
        .add("Type", {"M"});
    return std::move(arm.file);
}

void add_cooked(const pipeline::Bytes& file, const std::string& kind, std::multimap<std::string, std::string>& all) {
    all.emplace(kind, pipeline::as_text(file).substr(0, file.size() - sizeof(format::Trailer)));
}

/// A triangle that uses the rest of glTF: indices, a sparse morph target, a skin, instances and cubic keys.
GltfFile skinned_gltf() {
    GltfFile file;
    Json primitive = file.triangle();
    primitive["indices"] = file.add_accessor("\0\1\2"s, 5121, "SCALAR", 3);
    primitive["attributes"]["JOINTS_0"] = file.add_accessor(std::string(12, '\0'), 5121, "VEC4", 3);
    primitive["attributes"]["WEIGHTS_0"] = file.add_accessor(raw(255, 255, 255), 5121, "VEC4", 3);
    file.json["accessors"].back()["normalized"] = true;
    primitive["targets"] = {{{"POSITION", 5}}};
    file.json["accessors"].push_back(R"({"componentType": 5126, "type": "VEC3", "count": 3,
        "sparse": {"count": 2, "indices": {"bufferView": 2, "componentType": 5121}, "values": {"bufferView": 0}}})"_json);
    file.add_mesh_node(primitive);
    file.add_accessor(raw(0.5F), 5126, "SCALAR", 1);
    file.json.update(R"({"skins": [{"joints": [1]}], "scenes": [{"nodes": [0, 2]}],
        "nodes": [{"mesh": 0, "skin": 0, "weights": [0.5], "children": [1]}, {"rotation": [0, 0, 0, 1]},
                  {"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}}}],
        "animations": [{"samplers": [{"input": 6, "output": 0, "interpolation": "CUBICSPLINE"}, {"input": 6, "output": 6}],
                        "channels": [{"sampler": 0, "target": {"node": 1, "path": "translation"}},
                                     {"sampler": 1, "target": {"node": 0, "path": "weights"}}]}]})"_json);
    return file;
}

void add_other_models(std::multimap<std::string, std::string>& all) {
    for (const GltfFile& file : {busy_gltf(), skinned_gltf()}) {
        all.emplace("gltf", file.json.dump() + '\0' + file.buffer);
        all.emplace("glb", file.glb());
    }
    for (const pipeline::OutputFile& file : cook("busy.glb", pipeline::as_bytes(busy_gltf().glb())).files) {
        add_cooked(file.bytes, pipeline::extension_of(file.name), all);
    }
    for (const pipeline::OutputFile& file : cook("figure.glb", pipeline::as_bytes(Figure{.axes = 1}.glb())).files) {
        add_cooked(file.bytes, pipeline::extension_of(file.name), all);
    }
    all.emplace("dae", busy_collada());
    all.emplace("ply", small_ply("ascii"));
    all.emplace("ply", small_ply("binary_big_endian"));
    all.emplace("stl",
                "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 "
                "0\nendloop\nendfacet\nendsolid\n");
    all.emplace("stl", std::string(80, ' ') + raw(1, glm::vec3(0), glm::mat3(1), std::uint16_t{0x8123}));
}

void add_images(std::multimap<std::string, std::string>& all) {
    for (const char* code : {"", "DXT1", "DXT3", "DXT5", "ATI2"}) {
        all.emplace("dds", small_dds(code, std::string(16, 'x')));
    }
    all.emplace("dds", small_dds("DX10", raw(98, 3, 0, 1, 0) + std::string(16, 'a')));
    all.emplace("psd", four_color_psd(false));
    all.emplace("psd", four_color_psd(true));
    const std::uint16_t two = 2;
    for (const auto& [kind, bits] : {std::pair('\1', '\10'), {'\2', '\20'}, {'\12', '\40'}, {'\13', '\10'}}) {
        all.emplace("tga", raw('\0', kind == 1, kind, std::uint16_t{0}, two, '\30', 0, two, two, bits, '\0') +
                               std::string(24, '\1'));
    }
    for (const auto& [bits, compression] : {std::pair(1, 0), {4, 2}, {8, 1}, {16, 3}, {24, 0}}) {
        all.emplace("bmp",
                    "BM" + raw(0, 0, 66, 40, 2, 2, 1 | bits << 16, compression, 0, 0, 0, 3, 0, 0xF800, 0x7E0, 0x1F) +
                        "\2\1\0\0\0\3\1\1\1\0\0\2\1\1\0\1"s);
    }
    for (const TextureFormat format : {TextureFormat::Rgba8, TextureFormat::Bc1, TextureFormat::Bc5, TextureFormat::Bc7,
                                       TextureFormat::Bc6h, TextureFormat::Rgba16f}) {
        add_cooked(cook_texture(four_colors(4), pipeline::TextureUse::Color, {.format = format}, {}), "ktex", all);
    }
    all.emplace("dds", small_dds("DX10", raw(95, 3, 0, 1, 0) + std::string(16, 'a')));
    all.emplace("hdr",
                "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n+X 2 -Y 8\n\2\2\0\x08\x87\x80\1\0\x88\x40\x88\0\x88\x81"
                "abcd\1\1\1\7"s);
}

void add_segments(std::multimap<std::string, std::string>& all) {
    const auto add = [&all](const Blob& file, const std::optional<pipeline::Segments>& segments) {
        all.emplace(
            "compressed",
            raw(static_cast<std::uint16_t>(file.bytes().size())).append(pipeline::as_text(segments.value().bytes())));
    };
    for (const pipeline::OutputFile& output : cook("a.obj", pipeline::as_bytes(obj(art::sphere(1, 6, 8)))).files) {
        if (const Result<Mesh> mesh = Mesh::open(Blob::from_memory(output.bytes, ""))) {
            add(mesh->file(), pipeline::mesh_segments(*mesh));
        }
    }
    const Image image =
        paint(64, 64, [](int x, int y) { return y < 8 ? texel(x * y, x * x, y * 31, 255 - x / 48 * y) : red; });
    for (const TextureFormat format : {TextureFormat::Bc1, TextureFormat::Bc5, TextureFormat::Bc7}) {
        const Blob file = Blob::from_vector(
            cook_texture(image, pipeline::TextureUse::Data, {.format = format, .mips = false}, {}), "");
        add(file, pipeline::texture_segments(Texture::open(file).value()));
    }
}

} // namespace

std::multimap<std::string, std::string> seeds() {
    const FbxFile busy = busy_fbx();
    std::multimap<std::string, std::string> all = {
        {"fbx", busy.binary()},
        {"fbx", busy.ascii()},
        {"fbx", Arm(false).file.binary(7500)},
        {"fbx", art::fbx_ascii(old_fbx(), 6100)},
        {"fbx", art::fbx_binary(old_fbx(), 6100)},
        {"obj", art::obj_text({{"A_LOD0", art::sphere(1, 6, 8), "a"}, {"A_LOD1", cube(), "b"}}, "a.mtl")},
        {"obj", obj(art::sphere(1, 6, 8))},
        {"obj",
         "g a\r\nv 0 0 0 1 0 0\nv 2,0 0 0\nv 1 .2 0\nv 2 2e0 0\nv 0 2 1\n#MRGB ff102030\nvn 1.#QNAN 0 0\nvt 0\ns 1\nf "
         "1/1 2//1 \\\n3 / 1 -2 -1\nl 1 2\n"},
        {"mtl",
         "newmtl a b\nKd 1 0,5 0\nd -halo .5\nTr 1\nNs 9\nmap_Kd -s 1 2 -clamp on a b.png -o 1\nbump -bm 2 -imfchan r "
         "\"c.tga\"\ndisp d\n"},
        // UTF-16 with no byte order mark, which is refused.
        {"mtl", std::string("n\0e\0w\0m\0t\0l\0 \0a\0\n\0", 18)},
        {"3ds",
         File3ds{.nodes = {{.object = "$$$DUMMY", .instance = "a", .positions = {{0}, {5, {1, 0, 0}, 0, 0.5F}, {9}}},
                           {.object = "b", .parent = 0, .rotations = {{0, {0, 0, 1}, 1}, {9, {1, 0, 0}, 7}}}}}
             .bytes()}};
    for (const pipeline::OutputFile& file : cook("busy.fbx", pipeline::as_bytes(busy.binary())).files) {
        add_cooked(file.bytes, pipeline::extension_of(file.name), all);
    }
    const std::string triangles(
        pipeline::as_text(pipeline::encode_triangles(pipeline::as_bytes(raw(0, 1, 2, 2, 1, 3)), 4)));
    const std::string vertices(
        pipeline::as_text(pipeline::encode_vertices(pipeline::as_bytes(std::string(64, 'v')), 8)));
    all.emplace("compressed", raw(std::uint16_t{92}, 1 | 8 << 16, 8, static_cast<int>(vertices.size())) + vertices +
                                  raw(2 | 4 << 16, 6, static_cast<int>(triangles.size())) + triangles +
                                  raw(1 << 16, 4, 4, 0));
    const std::string level =
        "place = [{name = 'a', scale = 2, properties = {a = [1, 2], b = 'c'}}]\nlight = [{position = [0, 1, 0], color "
        "= '#ffeedd'}]\n"
        "room = [{name = 'r', size = [4, 3, 4]}]\nportal = [{from = 'r', position = [0, 0, -2], size = [1, 2], "
        "rotation = 5}]\n"
        "[[emitter]]\non = 'a'\nrate = 200\nbursts = [[0, 2]]\nshape = 'disc'\ncolor = [[1, 1, 1, 0], '#00000080']\n";
    all.emplace("level", level);
    add_cooked(cook_level_alone(pipeline::as_bytes(level)).value(), "klevel", all);
    add_other_models(all);
    add_images(all);
    add_segments(all);
    return all;
}

} // namespace kiln::fuzz
