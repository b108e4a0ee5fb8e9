// Files that a release has written. The right answers follow from `sources/`.

#include "base/paths.hpp"
#include "base/results.hpp"
#include "kiln/world.hpp"
#include "os/whole_files.hpp"
#include "support/fixtures.hpp"
#include "support/hdr.hpp"
#include "support/workspace.hpp"

namespace kiln::test {
namespace {

using pipeline::require;

std::string in_version_one(const std::string& name) {
    return KILN_SOURCE_DIR "/tests/formats/v1/" + name;
}

auto is_near(const glm::vec3& point, float tolerance = 1e-4F) {
    return testing::ResultOf([point](const glm::vec3& other) { return glm::distance(point, other); },
                             testing::Lt(tolerance));
}

Texel texel_of(const Texture& texture, std::size_t x, std::size_t y, std::size_t face = 0) {
    std::vector<std::uint8_t> rgba(std::size_t{4} * texture.width() * texture.height());
    decode_mip(texture.format(), texture.mip(0, face), rgba);
    const std::uint8_t* found = &rgba[4 * (y * texture.width() + x)];
    return {found[0], found[1], found[2], found[3]};
}

class VersionOne : public testing::TestWithParam<const char*> {
protected:
    VersionOne() { require(mounts.add(in_version_one(GetParam()))); }

    template <class Resource>
    Handle<Resource> load(const std::string& name) {
        return require(cache.load<Resource>(name));
    }

    Mounts mounts;
    ResourceCache cache{mounts};
};

INSTANTIATE_TEST_SUITE_P(Formats, VersionOne, testing::Values("files", "plain.kpack", "compressed.kpack"),
                         [](const auto& named) { return std::string(pipeline::stem_of(named.param)); });

TEST_P(VersionOne, AModelAndItsMeshLoadAsTheyWere) {
    const Handle<Model> model = load<Model>("tile.obj.kmodel");
    EXPECT_THAT(node_names(*model), ElementsAre("Tile"));
    EXPECT_EQ(model->lod(0).triangles, 32U);
    EXPECT_EQ(model->bounds().max, glm::vec3(2, 0, 1));
    const Material paint = model->material(0);
    EXPECT_EQ(paint.name, "Paint");
    EXPECT_EQ(paint.base_color, glm::vec4(0.5F, 0.25F, 1, 1));
    EXPECT_EQ(paint.roughness, 0.75F);
    EXPECT_TRUE(paint.two_sided);
    EXPECT_EQ(paint.texture(TextureRole::BaseColor)->path, "bc7.png.ktex");
    EXPECT_EQ(paint.properties.find("sound")->text, "knock");

    const Handle<Mesh> mesh = require(cache.load_mesh(model, 0));
    ASSERT_EQ(mesh->vertex_count(), 25U);
    for (std::size_t vertex = 0; vertex < 25; ++vertex) {
        const glm::vec4 uv = (*mesh->find_stream(Attribute::Uv0))[vertex];
        EXPECT_THAT(glm::vec3((*mesh->find_stream(Attribute::Position))[vertex]), is_near({2 * uv.x, 0, uv.y}));
        EXPECT_THAT(glm::vec3((*mesh->find_stream(Attribute::Normal))[vertex]), is_near({0, 1, 0}));
    }
    World world(cache);
    const InstanceId id = world.scene().add(model);
    EXPECT_THAT(glm::vec3(require(world.scene().tag_matrix(id, "top"))[3]), is_near({0, 3, 0}));
    EXPECT_THAT(world.raycast({{1.7F, 5, 0.3F}, {0, -1, 0}}).value().point, is_near({1.7F, 0, 0.3F}));
}

TEST_P(VersionOne, ASkinnedModelPlaysItsSetAsItDid) {
    const Handle<Model> model = load<Model>("sprout.fbx.kmodel");
    EXPECT_EQ(model->lod_count(), 3U);
    World world(cache);
    const InstanceId id = world.scene().add(model);
    Animator& animator = world.scene().animator(id);
    require(animator.bind(load<AnimationSet>("sprout.fbx.kanim")));
    require(animator.play("Bow"));
    world.update(0.501F);
    ASSERT_EQ(animator.events().size(), 1U);
    EXPECT_EQ(animator.events()[0].name, "low");
    EXPECT_TRUE(animator.playback()->loop);
    // Bones of 0.22 m, of which each after the first is then bent by 30 degrees; the last is level.
    const glm::vec3 neck(0, 0.22 * (1 + std::sqrt(0.75) + 0.5), 0.22 * (0.5 + std::sqrt(0.75)));
    EXPECT_THAT(glm::vec3(require(world.scene().tag_matrix(id, "Stalk3"))[3]), is_near(neck, 0.002F));
    EXPECT_THAT(world.raycast({neck + glm::vec3(0, 0, 5), {0, 0, -1}}).value().point,
                is_near(neck + glm::vec3(0, 0, 1 - 0.66), 0.01F));
}

TEST_P(VersionOne, ATextureOfEachFormatLoadsAsItWas) {
    for (const auto& [name, format, channels] : {std::tuple("bc7.png.ktex", TextureFormat::Bc7, 3),
                                                 {"bc1.png.ktex", TextureFormat::Bc1, 3},
                                                 {"rgba8.png.ktex", TextureFormat::Rgba8, 3},
                                                 {"bc4.png.data.ktex", TextureFormat::Bc4, 1},
                                                 {"bc5.png.data.ktex", TextureFormat::Bc5, 2}}) {
        const Handle<Texture> texture = load<Texture>(name);
        EXPECT_EQ(texture->format(), format);
        EXPECT_EQ(texture->mip_count(), 4U);
        EXPECT_EQ(texture->srgb(), channels == 3);
        // Red, green, blue and white, in rows.
        for (int quarter = 0; quarter < 4; ++quarter) {
            for (int channel = 0; channel < channels; ++channel) {
                EXPECT_NEAR(texel_of(*texture, quarter % 2 * 4, quarter / 2 * 4)[channel],
                            quarter == channel || quarter == 3 ? 255 : 0, 1)
                    << name;
            }
        }
    }
    EXPECT_THAT(load<Heightmap>("slope.png.height.ktex")->values(), ElementsAre(0, 65535, 0, 65535));
    for (std::size_t face = 0; face < 6; ++face) {
        EXPECT_EQ(texel_of(*load<Texture>("day.cube.ktex"), 0, 0, face)[0], 40 * face);
    }
}

TEST_P(VersionOne, ALevelLoadsAsItWas) {
    World world = require(World::load(cache, "yard.level.toml.klevel"));
    const Level& level = *world.level();
    EXPECT_EQ(level.properties().find("title")->text, "Yard");
    EXPECT_EQ(level.number(0, "weight"), 3);
    EXPECT_FALSE(level.object(0).solid);
    EXPECT_FALSE(level.placement(1).object);
    EXPECT_THAT(glm::vec3(*world.scene().world_matrix(world.scene().find("first")) * glm::vec4(1, 0, 0, 1)),
                is_near({0, 3.5F, -2}));
    EXPECT_NEAR(world.terrain()->height(3, 1), 4, 1e-4);
    const LevelTerrain terrain = level.terrain().value();
    EXPECT_EQ(terrain.ground.layers[0].tile, 2);
    EXPECT_EQ(terrain.ground.layers[1].slope, glm::vec2(30, 60));
    // The tile is over x from 0 to 2, and z from -4 to 0.
    const Handle<Texture> shadows = load<Texture>(std::string(terrain.textures[Ground::shadow_texture]));
    EXPECT_EQ(texel_of(*shadows, 9, 4)[0], 0);
    EXPECT_EQ(texel_of(*shadows, 2, 12)[0], 255);

    const Environment& light = world.environment();
    EXPECT_EQ(light.exposure, 2);
    EXPECT_EQ(light.sun.color, glm::vec3(2, 1, 0.5F));
    EXPECT_EQ(light.sky.cube->face_count(), 6U);
    EXPECT_EQ(light.fog.end, 90);
    EXPECT_EQ(light.lights.at(0).color, glm::vec3(3, 0, 0));
    EXPECT_EQ(light.rooms.at(0).bounds.max, glm::vec3(22, 3, 3));
    EXPECT_EQ(level.viewpoint()->position, glm::vec3(1, 2, 3));
    EXPECT_THAT(level.portal(0).rooms, ElementsAre(std::nullopt, 0U));
    EXPECT_FALSE(level.portal(0).open);

    const LevelEmitter smoke = level.emitter(0);
    EXPECT_EQ(smoke.settings.shape, EmitterShape::Disc);
    EXPECT_EQ(smoke.settings.blend, ParticleBlend::Alpha);
    EXPECT_THAT(smoke.settings.sizes, ElementsAre(1, 2));
    EXPECT_EQ(smoke.texture, "rgba8.png.ktex");
    world.update(0.95F);
    EXPECT_EQ(world.emitter(world.scene().find("smoke"))->size(), 9U + 4);
}

TEST(Formats, APatchOfVersionOneChangesAndRemovesFiles) {
    Mounts mounts;
    require(mounts.add(in_version_one("plain.kpack")));
    require(mounts.add(in_version_one("patch.kpack")));
    ResourceCache cache(mounts);
    EXPECT_EQ(require(cache.load<Texture>("bc1.png.ktex"))->format(), TextureFormat::Rgba8);
    EXPECT_FALSE(cache.load<Model>("sprout.fbx.kmodel"));
    EXPECT_TRUE(cache.load<Model>("tile.obj.kmodel"));
}

TEST(VersionTwo, RecodedEntriesAndNewTextureFormatsLoadAsTheyWere) {
    Mounts mounts;
    require(mounts.add(KILN_SOURCE_DIR "/tests/formats/v2/recoded.kpack"));
    ResourceCache cache(mounts);
    const Image ramp = paint(72, 72, [](int x, int y) { return texel(3 * x, 3 * y, 128); });
    for (const char* name : {"bc1.png.ktex", "bc5.png.ktex", "bc7.png.ktex"}) {
        EXPECT_GT(psnr(decoded(*require(cache.load<Texture>(name))), ramp, 2), 36) << name;
    }
    EXPECT_EQ(require(cache.load<Texture>("astc6x6.png.ktex"))->mip(0).data.size(), 12U * 12 * 16);
    for (const char* name : {"bc6h.hdr.ktex", "rgba16f.hdr.ktex", "sky.cube.ktex"}) {
        EXPECT_THAT(light_of(*require(cache.load<Texture>(name)), 1), testing::Each(glm::vec4(4, 2, 1, 1))) << name;
    }
    EXPECT_TRUE(require(cache.load<Texture>("sky.cube.ktex"))->is_prefiltered());
    // Its hash is checked as it loads, and covers the BVH.
    const Handle<Mesh> sheet = require(cache.load<Mesh>("sheet.obj.0.kmesh"));
    EXPECT_EQ(sheet->lod(0).triangle_count(), 288U);
    EXPECT_EQ(sheet->bounds().max, glm::vec3(3, 6.0F / 64, 3));
    EXPECT_FALSE(sheet->tree().empty());
}

TEST(VersionTwo, ShapesCurvesStepsAndHiddenNodesLoadAsTheyWere) {
    for (const std::string name : {"files", "compressed.kpack"}) {
        Mounts mounts;
        require(mounts.add(KILN_SOURCE_DIR "/tests/formats/v2/" + name));
        ResourceCache cache(mounts);
        Scene scene(cache);
        const InstanceId id = scene.add(require(cache.load<Model>("arm.fbx.kmodel")));
        Animator& animator = scene.animator(id);
        require(animator.bind(require(cache.load<AnimationSet>("arm.fbx.kanim"))));
        require(animator.play("Hop"));
        require(animator.play("Talk", {.layer = 1}));
        scene.update(0.505F);
        EXPECT_NEAR(animator.pose()[0].translation.y, 0, 1e-3);
        require(animator.play("Bend", {.start = 1, .layer = 2}));
        require(animator.set_layer(2, {.joints = {"Lower"}}));
        scene.update(0.245F);
        EXPECT_NEAR(animator.property("glow").value(), 3, 0.002);

        DrawList list;
        scene.collect(Camera{.position = {0, 0, 10}}, list);
        ASSERT_EQ(list.batches().size(), 1U);
        const Mesh& mesh = *list.batches()[0].mesh.resource;
        std::vector<glm::vec3> positions(mesh.vertex_count());
        deform_vertices(mesh, list.deformation(list.batches()[0], 0), {positions});
        EXPECT_THAT(positions, testing::Contains(is_near({-1, 3.35F, 0.2F}, 0.002F)));
        // The foot has turned by 45 degrees about the joint above it.
        EXPECT_THAT(positions,
                    testing::Contains(is_near({1.3 * std::sqrt(0.5), 3 - 1.1 * std::sqrt(0.5), 0.1}, 0.002F)));
    }
}

TEST(VersionTwo, InterleavedMeshesAndCollisionShapesLoadAsTheyWere) {
    Mounts mounts;
    require(mounts.add(KILN_SOURCE_DIR "/tests/formats/v2/interleaved.kpack"));
    ResourceCache cache(mounts);
    const Handle<Model> ramp = require(cache.load<Model>("ramp.obj.kmodel"));
    ASSERT_EQ(ramp->collision_shape_count(), 2U);
    EXPECT_EQ(ramp->collision_shape(0).kind, ShapeKind::Hull);
    EXPECT_THAT(ramp->collision_shape(0).vertices, testing::Contains(glm::vec3(1, 1, 1)));
    EXPECT_EQ(ramp->collision_shape(1).kind, ShapeKind::Mesh);
    EXPECT_EQ(ramp->collision_shape(1).bounds.max, glm::vec3(5, 0.25F, 1));
    const Handle<Mesh> sheet = require(cache.load<Mesh>("sheet.obj.0.kmesh"));
    EXPECT_EQ(sheet->lod(0).triangle_count(), 288U);
    EXPECT_EQ(sheet->find_stream(Attribute::Color)->offset_in_vertex, 20U);
    EXPECT_EQ((*sheet->find_stream(Attribute::Color))[7], glm::vec4(1));
}

TEST(VersionTwo, LightsCamerasVariantsAndMeshletsLoadAsTheyWere) {
    Mounts mounts;
    require(mounts.add(KILN_SOURCE_DIR "/tests/formats/v2/scene.kpack"));
    ResourceCache cache(mounts);
    const Handle<Model> flag = require(cache.load<Model>("flag.gltf.kmodel"));
    ASSERT_EQ(flag->light_count(), 1U);
    EXPECT_EQ(flag->light(0).color, glm::vec3(1, 0.5F, 0.25F));
    EXPECT_EQ(flag->light(0).intensity, 40);
    EXPECT_EQ(flag->light(0).range, 8);
    ASSERT_EQ(flag->camera_count(), 1U);
    EXPECT_NEAR(flag->camera(0).field_of_view, glm::degrees(1.0F), 1e-4);
    EXPECT_EQ(flag->camera(0).far_distance, 50);

    EXPECT_EQ(flag->material_extensions(0).value().clearcoat, 0.75F);
    EXPECT_EQ(flag->material_extensions(0).value().ior, 1.25F);
    const std::uint32_t velvet = flag->find_variant("Winter").value().materials[0];
    EXPECT_EQ(flag->material_extensions(velvet).value().sheen_color, glm::vec3(0.5F, 0.25F, 1));

    const Handle<Mesh> mesh = require(cache.load<Mesh>("flag.gltf.0.kmesh"));
    ASSERT_EQ(mesh->meshlets(0).meshlets.size(), 1U);
    EXPECT_THAT(mesh->meshlets(0).vertices, testing::UnorderedElementsAre(0, 1, 2));
    EXPECT_TRUE(mesh->meshlets(0).meshlets[0].faces_away_from({0, 0, -10}));
}

using NewerFormats = Workspace;

TEST_F(NewerFormats, AreRefusedByTheirNumber) {
    for (const std::string name : {"files/tile.obj.kmodel", "files/tile.obj.0.kmesh", "files/sprout.fbx.kanim",
                                   "files/bc7.png.ktex", "files/yard.level.toml.klevel", "plain.kpack"}) {
        std::string bytes(pipeline::as_text(pipeline::read_file(in_version_one(name))));
        bytes[name.ends_with(".kpack") ? 8 : bytes.size() - 8] = 99;
        write(name, bytes);
        const Outcome outcome = kiln({"inspect", name});
        EXPECT_EQ(outcome.status, 1);
        EXPECT_THAT(outcome.err, HasSubstr("format version 99"));
    }
}

} // namespace
} // namespace kiln::test
