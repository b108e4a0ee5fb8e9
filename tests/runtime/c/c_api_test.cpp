#include <cstring>

#include "kiln/kiln.h"
#include "support/allocations.hpp"
#include "support/characters.hpp"
#include "support/small_project.hpp"

namespace kiln::test {
namespace {

class CApi : public SmallProject {
protected:
    CApi() {
        write("art/arm.fbx", shaped_arm().file.binary());
        write("art/maps/wood.png", png(four_colors(8)));
        write("art/kiln.toml", R"(
[[rule]]
match = "props/*.obj"
collision = "hull"
materials = [{ match = "*", properties = { shader = "water" } }]
[[rule]]
match = "arm.fbx"
tags = [{ name = "hand", joint = "Lower" }]
clips = [{ match = "Bend", events = [{ name = "half", frame = 15 }] }]
)");
        build({"--pack", "art.kpack"});
        ok(kiln_mounts_create(&mounts));
        ok(kiln_mounts_add(mounts, path("art.kpack").string().c_str(), false));
        ok(kiln_cache_create(mounts, 1 << 20, &cache));
        ok(kiln_scene_create(cache, &scene));
        ok(kiln_draw_list_create(&list));
    }
    ~CApi() override {
        kiln_mounts_destroy(mounts);
        kiln_cache_destroy(cache);
        std::ranges::for_each(resources, kiln_resource_destroy);
        kiln_scene_destroy(scene);
        kiln_draw_list_destroy(list);
    }

    static void ok(kiln_status status) {
        if (status != KILN_OK) {
            throw std::runtime_error(kiln_last_error());
        }
    }

    /// Calls a function whose last argument is its result.
    template <class Function, class... Arguments>
    static auto get(Function function, Arguments... arguments) {
        auto result = result_of(function);
        ok(function(arguments..., &result));
        return result;
    }
    template <class... Parameters>
    static auto result_of(kiln_status (* /*function*/)(Parameters...)) {
        return std::remove_pointer_t<std::tuple_element_t<sizeof...(Parameters) - 1, std::tuple<Parameters...>>>{};
    }

    kiln_resource* load(std::uint32_t kind, const char* name) {
        return resources.emplace_back(get(kiln_cache_load, cache, kind, name));
    }
    kiln_instance add(const char* name) { return get(kiln_scene_add, scene, load(KILN_MODEL, name), nullptr, name); }
    kiln_instance add_arm() {
        const kiln_instance arm = add("arm.fbx.kmodel");
        ok(kiln_animator_bind(scene, arm, load(KILN_ANIMATION_SET, "arm.fbx.kanim"), "moves", KILN_RETARGET_AUTO));
        return arm;
    }

    kiln_mounts* mounts = nullptr;
    kiln_cache* cache = nullptr;
    kiln_scene* scene = nullptr;
    kiln_draw_list* list = nullptr;
    std::vector<kiln_resource*> resources;
};

TEST_F(CApi, AModelLeadsToItsMeshesMaterialsTexturesAndShapes) {
    const kiln_resource* resource = load(KILN_MODEL, "props/a.obj.kmodel");
    const kiln_model* quad = kiln_resource_model(resource);
    EXPECT_EQ(kiln_resource_mesh(resource), nullptr);
    EXPECT_THAT(get(kiln_model_get_info, quad).bounds.max, ElementsAre(1, 1, 0));
    EXPECT_EQ(get(kiln_model_get_lod, quad, 0).triangles, 2U);
    EXPECT_EQ(get(kiln_model_get_collision_shape, quad, 0).vertex_count, 8U);

    const kiln_part part = get(kiln_model_get_part, quad, 0, 0);
    const kiln_mesh* mesh =
        kiln_resource_mesh(resources.emplace_back(get(kiln_resource_load_mesh, resource, part.mesh)));
    EXPECT_EQ(get(kiln_mesh_get_info, mesh).vertex_count, 4U);
    EXPECT_EQ(get(kiln_mesh_get_lod, mesh, 0).ranges[0].count, 6U);
    EXPECT_EQ(get(kiln_mesh_find_stream, mesh, KILN_NORMAL).format, KILN_UNORM1010102);
    std::array<float, 4> normal{};
    ok(kiln_mesh_decode(mesh, KILN_NORMAL, 3, 1, normal.data()));
    EXPECT_TRUE(is_near({normal[0], normal[1], normal[2]}, {0, 0, 1}));
    EXPECT_EQ(kiln_mesh_decode(mesh, KILN_NORMAL, 3, 2, normal.data()), KILN_OUT_OF_RANGE);
    EXPECT_EQ(kiln_mesh_decode(mesh, KILN_NORMAL, UINT32_MAX, 2, normal.data()), KILN_OUT_OF_RANGE);
    EXPECT_EQ(kiln_mesh_decode(mesh, KILN_JOINTS0, 0, 1, normal.data()), KILN_NOT_FOUND);

    const kiln_material material = get(kiln_model_get_material, quad, part.materials[0]);
    EXPECT_STREQ(get(kiln_properties_find, material.properties, "shader").text, "water");
    EXPECT_EQ(material.textures[KILN_ROLE_NORMAL].path, nullptr);
    EXPECT_EQ(get(kiln_model_get_extensions, quad, 0).ior, 1.5F);
    const kiln_texture* texture = kiln_resource_texture(resources.emplace_back(
        get(kiln_resource_load_texture, resource, material.textures[KILN_ROLE_BASE_COLOR].path)));
    EXPECT_EQ(get(kiln_texture_get_info, texture).mip_count, 4U);
    EXPECT_EQ(get(kiln_texture_get_mip, texture, 1, 0).width, 4U);
    std::vector<std::uint8_t> rgba(8 * 8 * 4);
    EXPECT_EQ(kiln_texture_decode(texture, 0, 0, rgba.data(), rgba.size() - 1), KILN_OUT_OF_RANGE);
    ok(kiln_texture_decode(texture, 0, 0, rgba.data(), rgba.size()));
    EXPECT_GT(rgba[0], 250);
    EXPECT_LT(rgba[1], 5);
}

TEST_F(CApi, AClipMovesThePoseAndWhatIsAttachedAndPassesItsEvent) {
    const kiln_instance arm = add_arm();
    const kiln_instance held = add("props/a.obj.kmodel");
    ok(kiln_scene_set_parent(scene, held, arm, "hand"));
    const kiln_transform above{{0.1F, 1, 0.1F}, {0, 0, 0, 1}, {1, 1, 1}};
    ok(kiln_scene_set_transform(scene, held, &above));
    EXPECT_EQ(get(kiln_animator_get_playback, scene, arm, 0).clip, nullptr);
    ok(kiln_animator_play(scene, arm, "moves/Bend", nullptr));
    ok(kiln_scene_update(scene, 2.0F / 3));

    const kiln_mat4 matrix = get(kiln_scene_get_matrix, scene, held, nullptr);
    EXPECT_TRUE(is_near({matrix.m[12], matrix.m[13], matrix.m[14]}, Arm::tip(60), 3e-3));
    EXPECT_EQ(get(kiln_animator_get_pose, scene, arm).event_count, 1U);
    EXPECT_STREQ(get(kiln_animator_get_event, scene, arm, 0).name, "half");

    const kiln_draws draws = get(kiln_scene_collect, scene, nullptr, list);
    ASSERT_EQ(draws.batch_count, 2U);
    EXPECT_EQ(draws.triangles, 14U);
    EXPECT_EQ(draws.previous_matrices, nullptr);
    const kiln_batch& rigid = draws.batches[draws.batches[0].skinned ? 1 : 0];
    EXPECT_EQ(draws.instances[rigid.first].index, held.index);
    EXPECT_NE(draws.materials[rigid.materials[0]].textures[KILN_ROLE_BASE_COLOR].texture, nullptr);
    EXPECT_EQ(kiln_properties_count(draws.materials[rigid.materials[0]].properties), 1U);
}

TEST_F(CApi, MistakesAreErrorsWithMessages) {
    kiln_resource* resource = nullptr;
    EXPECT_EQ(kiln_cache_load(cache, KILN_MODEL, "none.kmodel", &resource), KILN_NOT_FOUND);
    EXPECT_THAT(kiln_last_error(), testing::StartsWith("kiln_cache_load: none.kmodel: "));
    EXPECT_EQ(kiln_cache_load(cache, KILN_MESH, "cube.obj.kmodel", &resource), KILN_WRONG_KIND);
    EXPECT_EQ(kiln_cache_load(cache, 9, "cube.obj.kmodel", &resource), KILN_OUT_OF_RANGE);
    EXPECT_EQ(kiln_cache_load(cache, KILN_MODEL, nullptr, &resource), KILN_NULL_ARGUMENT);
    EXPECT_EQ(kiln_cache_load(nullptr, KILN_MODEL, "cube.obj.kmodel", &resource), KILN_NULL_ARGUMENT);
    EXPECT_EQ(kiln_cache_load(cache, KILN_MODEL, "cube.obj.kmodel", nullptr), KILN_NULL_ARGUMENT);
    EXPECT_EQ(resource, nullptr);

    const kiln_model* box = kiln_resource_model(load(KILN_MODEL, "cube.obj.kmodel"));
    kiln_skin skin;
    EXPECT_EQ(kiln_model_get_skin(box, 0, &skin), KILN_OUT_OF_RANGE);
    EXPECT_STREQ(kiln_last_error(), "kiln_model_get_skin: the skin 0 is not below 0");

    const kiln_instance arm = add_arm();
    EXPECT_EQ(kiln_animator_bind(scene, arm, resources[0], nullptr, 0), KILN_WRONG_KIND);
    EXPECT_EQ(kiln_animator_stop(scene, arm, 16, 0), KILN_OUT_OF_RANGE);
    EXPECT_EQ(kiln_animator_seek(scene, arm, 3, 0), KILN_NOT_FOUND);
    EXPECT_EQ(kiln_animator_hold_pose(scene, arm, get(kiln_animator_get_pose, scene, arm).transforms, 1, 1),
              KILN_OUT_OF_RANGE);
    ok(kiln_scene_remove(scene, arm));
    EXPECT_EQ(kiln_animator_play(scene, arm, "Bend", nullptr), KILN_STALE);
    EXPECT_EQ(kiln_scene_remove(scene, {UINT32_MAX, 1}), KILN_STALE);

    kiln_cache* other = get(kiln_cache_create, mounts, 0);
    resources.push_back(get(kiln_cache_load, other, KILN_MODEL, "cube.obj.kmodel"));
    kiln_cache_destroy(other);
    kiln_instance instance;
    EXPECT_EQ(kiln_scene_add(scene, resources.back(), nullptr, nullptr, &instance), KILN_MISMATCH);
    EXPECT_EQ(kiln_mounts_list(mounts, [](void*, const char*) { throw 1; }, nullptr), KILN_INTERNAL_ERROR);
}

TEST_F(CApi, AReaderIsClosedOnceWhenItIsNoLongerNeeded) {
    struct File {
        std::string bytes;
        int closed = 0;
    } file{read("art.kpack")};
    kiln_reader reader{file.bytes.size(),
                       [](void* user, std::uint64_t offset, void* bytes, std::size_t size) {
                           std::memcpy(bytes, &static_cast<File*>(user)->bytes[offset], size);
                           return true;
                       },
                       [](void* user) { ++static_cast<File*>(user)->closed; }, &file};
    ok(kiln_mounts_remove(mounts, path("art.kpack").string().c_str()));
    ok(kiln_mounts_add_reader(mounts, &reader, "asset", false));
    const kiln_model* box = kiln_resource_model(load(KILN_MODEL, "cube.obj.kmodel"));
    EXPECT_EQ(file.closed, 0);
    ok(kiln_mounts_remove(mounts, "asset"));
    EXPECT_EQ(file.closed, 1);
    EXPECT_EQ(get(kiln_model_get_lod, box, 0).triangles, 12U);
    reader.size = 100;
    EXPECT_EQ(kiln_mounts_add_reader(mounts, &reader, "cut", false), KILN_DAMAGED);
    EXPECT_EQ(file.closed, 2);
}

TEST_F(CApi, ASteadyFrameAllocatesNothing) {
    if (!allocations()) {
        GTEST_SKIP() << "a sanitizer has the allocator";
    }
    const kiln_instance arm = add_arm();
    add("props/a.obj.kmodel");
    kiln_play_options options = get(kiln_default_play_options);
    options.resume = true;
    options.loop = KILN_LOOP;
    std::size_t before = 0;
    for (int frame = 0; frame < 40; ++frame) {
        before = frame == 20 ? *allocations() : before;
        const std::array<kiln_mixed_clip, 2> mix = {{{"Bend", 1, 1}, {"Bend", static_cast<float>(frame + 1), 2}}};
        ok(kiln_animator_play_mix(scene, arm, mix.data(), 2, &options));
        ok(kiln_scene_update(scene, 0.1F));
        get(kiln_scene_collect, scene, nullptr, list);
        ok(kiln_scene_end_frame(scene));
    }
    EXPECT_EQ(allocations(), before);
}

} // namespace
} // namespace kiln::test
