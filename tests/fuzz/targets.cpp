#include "fuzz/targets.hpp"

#include <zstd.h>
#include <atomic>

#include "cook/sealing.hpp"
#include "format/pack.hpp"
#include "fuzz/cooking.hpp"
#include "image/readers.hpp"
#include "import/3ds/keyframer.hpp"
#include "import/3ds/lights_and_cameras.hpp"
#include "import/obj/geometry.hpp"
#include "import/obj/mtl.hpp"
#include "kiln/animation_set.hpp"
#include "kiln/binding.hpp"
#include "kiln/pose.hpp"
#include "kiln/sampling.hpp"
#include "kiln/skinning.hpp"
#include "kiln/texture.hpp"
#include "kiln/world.hpp"
#include "make_art/raw_bytes.hpp"
#include "mesh_search.hpp"
#include "support/characters.hpp"

namespace kiln::fuzz {
namespace {

using pipeline::ByteSpan;

/// Makes the compiler keep the reads that lead to `value`, so that a sanitizer sees them.
template <class Value>
void use(const Value& value) {
    static const void* volatile escaped = nullptr;
    escaped = &value;
    std::atomic_signal_fence(std::memory_order_seq_cst);
    static_cast<void>(escaped == nullptr);
}

/// Returns whether `work` got through.
bool allow_refusal(const std::function<void()>& work) {
    try {
        work();
        return true;
    } catch (const pipeline::Failure&) {
        return false;
    }
}

void use_properties(const Properties& properties) {
    for (std::size_t index = 0; index < properties.size(); ++index) {
        use(hash_bytes(std::as_bytes(properties[index].numbers)));
        use(std::string(properties[index].name).append(properties[index].text));
    }
}

/// Returns the model or the set of a sound character.
template <class Resource>
const Resource& humanoid() {
    static const Resource resource = [] {
        for (const pipeline::OutputFile& file : cook("figure.glb", pipeline::as_bytes(test::Figure().glb())).files) {
            if (const Result<Resource> opened = Resource::open(Blob::from_vector(file.bytes, file.name))) {
                return *opened;
            }
        }
        std::abort();
    }();
    return resource;
}

void use_binding(const Model& model, const AnimationSet& set) {
    if (const Result<Binding> binding = bind(model, set)) {
        std::vector<Transform> pose(model.node_count());
        apply_pose(*binding, set.rest_pose(), pose);
    }
}

void use_resource(const Model& model) {
    std::vector<glm::mat4> matrices(model.node_count());
    model_matrices(model.parents(), model.rest_pose(), matrices);
    for (std::size_t node = 0; node < model.node_count(); ++node) {
        use(model.find_node(model.node_name(node)));
        use_properties(model.node_properties(node));
    }
    const std::vector<float> shape_weights = model.saved_shape_weights();
    use(shape_margin(model, shape_weights));
    use_binding(model, humanoid<AnimationSet>());
    const std::vector<bool> hidden = model.hidden_nodes();
    for (std::size_t light = 0; light < model.light_count(); ++light) {
        use(std::pair(to_string(model.light(light).kind), hidden.at(model.light(light).node)));
    }
    for (std::size_t camera = 0; camera < model.camera_count(); ++camera) {
        use(model.node_name(model.camera(camera).node));
    }
    for (std::size_t index = 0; index < model.collision_shape_count(); ++index) {
        const CollisionShape shape = model.collision_shape(index);
        use(std::pair(to_string(shape.kind), hidden.at(shape.node)));
        for (const std::uint32_t vertex : shape.indices) {
            use(shape.vertices[vertex].x);
        }
    }
    for (std::size_t variant = 0; variant < model.variant_count(); ++variant) {
        for (const std::uint32_t material : model.variant(variant).materials) {
            use(model.material_extensions(material));
        }
    }
    for (std::size_t lod = 0; lod < model.lod_count(); ++lod) {
        for (const Part& part : model.lod(lod).parts) {
            std::vector<glm::mat4> bones(model.mesh(part.mesh).joint_count);
            if (part.skin >= 0) {
                bone_matrices(model.skin(part.skin), matrices, bones);
            }
            std::vector<float> weights(model.mesh(part.mesh).morph_target_count);
            morph_weights(model.shape_targets(part), shape_weights, weights);
            for (const std::uint32_t material : model.slot_materials(part)) {
                use(to_string(model.material(material).alpha_mode));
                use_properties(model.material(material).properties);
            }
        }
    }
}

void use_resource(const Mesh& mesh) {
    for (std::size_t lod = 0; lod < mesh.lod_count(); ++lod) {
        for (const IndexRange& range : mesh.lod(lod).ranges) {
            for (std::size_t index = 0; index < range.count * mesh.stream_count(); ++index) {
                use(mesh.stream(index / range.count)[mesh.index(range.first + index % range.count)]);
            }
        }
        const Meshlets lists = mesh.meshlets(lod);
        for (const Meshlet& meshlet : lists.meshlets) {
            for (const std::uint8_t corner :
                 lists.triangles.subspan(meshlet.first_corner, std::size_t{3} * meshlet.triangle_count)) {
                use(mesh.stream(0)[lists.vertices[meshlet.first_vertex + corner]]);
            }
        }
    }
    const detail::MeshSearch search(mesh);
    search.each_near({.half = glm::vec3(1e6F)}, [&search](std::size_t place) { use(search.triangle(place)); });
    // A model's skin would have to be as long, which no file of this size could hold.
    if (mesh.joint_count() <= 65536) {
        std::vector<glm::vec3> positions(mesh.vertex_count());
        std::vector<glm::vec4> tangents(mesh.vertex_count());
        std::vector<glm::vec3> normals(mesh.vertex_count());
        const std::vector bones(mesh.joint_count(), glm::mat4(1.0F));
        deform_vertices(mesh, {bones, std::vector(mesh.morph_targets().count, 0.5F)}, {positions, normals, tangents});
    }
}

void use_resource(const AnimationSet& set) {
    std::vector<float> scratch(sample_scratch_size(set.joint_count()));
    std::vector<Transform> pose(set.joint_count());
    std::vector<float> values(set.curve_count());
    use_binding(humanoid<Model>(), set);
    for (std::size_t clip = 0; clip < set.clip_count(); ++clip) {
        for (const float share : {0.0F, 0.37F, 2.0F}) {
            sample_clip(set.find_clip(set.clip(clip).name).value(), share * set.clip(clip).duration(), scratch, pose);
            sample_curves(set.clip(clip), share * set.clip(clip).duration(), values);
        }
    }
}

void use_resource(const Texture& texture) {
    for (std::size_t index = 0; index < texture.mip_count(); ++index) {
        const Mip mip = texture.mip(index, texture.face_count() - 1);
        std::vector<std::uint8_t> rgba(std::size_t{4} * mip.width * mip.height);
        decode_mip(texture.format(), mip, rgba);
    }
}

/// With no files beside it, so that only one with no placed objects and no terrain becomes a world.
void use_resource(const Level& level) {
    for (std::size_t index = 0; index < level.count(LevelList::Placements); ++index) {
        use_properties(level.placement(index).properties);
        use(level.property(index, "a"));
    }
    use(level.terrain());
    // An emitter may rightly ask for ten million particles, which take more memory than a run is given.
    std::uint64_t particles = 0;
    for (std::size_t index = 0; index < level.count(LevelList::Emitters); ++index) {
        particles += level.emitter(index).settings.capacity;
    }
    Mounts mounts;
    ResourceCache cache(mounts);
    if (Result<World> world = World::load(cache, level, "input")) {
        DrawList list;
        if (particles <= 1'000'000) {
            world->update(0.01F);
        }
        world->collect(Camera(), list);
    }
}

void fuzz_level(ByteSpan input) {
    if (const std::optional<pipeline::Bytes> file = cook_level_alone(input)) {
        use_resource(Level::open(Blob::from_memory(*file, "input")).value());
    }
}

/// The input is the FlatBuffer alone. It gets a right trailer, or hardly any would get past the hash.
template <class Resource>
void fuzz_cooked(ByteSpan input) {
    use(Resource::open(Blob::from_vector({input.begin(), input.end()}, "input")));
    if (const Result<Resource> resource = Resource::open(Blob::from_vector(format::seal(input), "input"))) {
        use_resource(*resource);
    }
}

/// What the pipeline writes, the runtime must accept.
void cook_and_open(const std::string& name, ByteSpan input) {
    pipeline::CookedModel cooked;
    allow_refusal([&] { cooked = cook(name, input); });
    for (const pipeline::OutputFile& output : cooked.files) {
        const Blob file = Blob::from_memory(output.bytes, output.name);
        const FileKind kind = identify(file).value().kind;
        if (kind == FileKind::Model) {
            use_resource(Model::open(file).value());
        } else if (kind == FileKind::Mesh) {
            use(Mesh::open(file).value());
        } else if (kind == FileKind::AnimationSet) {
            use_resource(AnimationSet::open(file).value());
        }
    }
}

void fuzz_obj(ByteSpan input) {
    cook_and_open("input.obj", input);
    test::LoneFile lone("input.obj");
    allow_refusal([&] { use(pipeline::obj::parse_geometry(pipeline::as_text(input), lone.context(), 32)); });
}

void fuzz_mtl(ByteSpan input) {
    allow_refusal([&] { use(pipeline::obj::parse_library(input, "input.mtl")); });
}

/// Only the keyframer, lights and cameras, which are the parts of 3DS that Assimp does not read.
void fuzz_keyframer(ByteSpan input) {
    allow_refusal([&] {
        for (const pipeline::three_ds::Chunk& chunk : pipeline::three_ds::Chunk::main_of(input).children()) {
            for (const pipeline::three_ds::Node& node : read_keyframer(chunk, {}).nodes) {
                use(std::array{node.at(0), node.at(7.5), node.at(1000)});
            }
            pipeline::SourceScene scene;
            attach_lights_and_cameras(chunk, scene);
        }
    });
}

/// The input is the JSON, a zero byte and the buffer. It gets right lengths, or hardly any change of size would pass.
void fuzz_gltf(ByteSpan input) {
    const std::size_t split = std::min(pipeline::as_text(input).find('\0'), input.size());
    std::string json(pipeline::as_text(input.first(split)));
    json.resize((json.size() + 3) / 4 * 4, ' ');
    const std::string buffer(pipeline::as_text(input.subspan(std::min(split + 1, input.size()))));
    const auto word = [](std::size_t size) { return art::raw(static_cast<std::uint32_t>(size)); };
    const std::string chunks =
        word(json.size()) + "JSON" + json + word(buffer.size()) + std::string("BIN\0", 4) + buffer;
    cook_and_open("input.glb", pipeline::as_bytes("glTF" + word(2) + word(12 + chunks.size()) + chunks));
}

void fuzz_image(ByteSpan input, pipeline::Image (*read)(ByteSpan, const pipeline::Limits&)) {
    pipeline::Limits limits;
    limits.image_side.value = 1024;
    allow_refusal([&] { use(read(input, limits)); });
}

/// The input is the file's size in two bytes, and then its segments.
void fuzz_segments(ByteSpan input) {
    if (input.size() >= 2) {
        pipeline::Bytes bytes(pipeline::load<std::uint16_t>(input.data()));
        pipeline::Bytes stored(ZSTD_compressBound(input.size()));
        stored.resize(ZSTD_compress(stored.data(), stored.size(), input.data() + 2, input.size() - 2, 1));
        use(format::decompress(format::Storage::Segments, stored, bytes) == format::Unpacked::Whole);
    }
}

} // namespace

const std::map<std::string_view, Target>& targets() {
    static const std::map<std::string_view, Target> all = {
        {"fbx", [](ByteSpan input) { cook_and_open("input.fbx", input); }},
        {"obj", fuzz_obj},
        {"mtl", fuzz_mtl},
        {"3ds", fuzz_keyframer},
        {"gltf", fuzz_gltf},
        {"glb", [](ByteSpan input) { cook_and_open("input.glb", input); }},
        {"dae", [](ByteSpan input) { cook_and_open("input.dae", input); }},
        {"ply", [](ByteSpan input) { cook_and_open("input.ply", input); }},
        {"stl", [](ByteSpan input) { cook_and_open("input.stl", input); }},
        {"dds", [](ByteSpan input) { fuzz_image(input, pipeline::read_dds); }},
        {"psd", [](ByteSpan input) { fuzz_image(input, pipeline::read_psd); }},
        {"tga",
         [](ByteSpan input) { fuzz_image(pipeline::looks_like_tga(input) ? input : ByteSpan(), pipeline::read_tga); }},
        {"bmp", [](ByteSpan input) { fuzz_image(input, pipeline::read_bmp); }},
        {"hdr", [](ByteSpan input) { fuzz_image(input, pipeline::read_radiance); }},
        {"compressed", fuzz_segments},
        {"level", fuzz_level},
        {"klevel", fuzz_cooked<Level>},
        {"kmodel", fuzz_cooked<Model>},
        {"kmesh", fuzz_cooked<Mesh>},
        {"kanim", fuzz_cooked<AnimationSet>},
        {"ktex", fuzz_cooked<Texture>}};
    return all;
}

} // namespace kiln::fuzz
