// Layer elements, materials, LOD groups and user properties.

#include "support/fixtures.hpp"
#include "support/importing.hpp"
#include "support/workspace.hpp"

namespace kiln::test {
namespace {

using Doubles = std::vector<double>;
using Integers = std::vector<std::int32_t>;

class FbxMeshes : public Workspace {
protected:
    /// Two steep faces that share the ridge from position 2 to 3, with a line between them in the file.
    static Shape tent() {
        return {{{0, 0, 0}, {0, 0, 1}, {1, 3, 0}, {1, 3, 1}, {2, 0, 0}, {2, 0, 1}},
                {},
                {{0, 1, 3, 2}, {0, 4}, {2, 3, 5, 4}}};
    }

    [[nodiscard]] pipeline::SourceMesh imported() const { return LoneFile("a.fbx").import(file.binary()).meshes.at(0); }

    Material material_after(const std::function<void(FbxFile::Id)>& edit, const std::string& creator = "FBX SDK") {
        file.root()["FBXHeaderExtension"]["Creator"].values = {creator};
        edit(file.add_material(node, "paint", {0.5, 0.5, 0.5}));
        said = convert("a.fbx", file.binary(), {"--diagnostic", "lines-and-points=off"});
        cooked_ = model("a.fbx");
        return cooked_->material(0);
    }

    FbxFile file;
    FbxFile::Id node = file.add_mesh("Tent", tent());
    FbxFile::Id geometry = FbxFile::geometry_of(node);
    std::string said;

private:
    std::optional<Model> cooked_;
};

TEST_F(FbxMeshes, EveryMappingAndReferenceModeGivesEachCornerItsValue) {
    Doubles normals;
    Doubles colors;
    Doubles uvs;
    Integers reversed;
    for (int entry = 0; entry < 11; ++entry) {
        normals.insert(normals.end(), {1.0 * entry, 0, 1});
        colors.insert(colors.end(), {1.0 * entry, 0, 0, 1});
        uvs.insert(uvs.end(), {1.0 * entry, 0});
        reversed.push_back(10 - entry);
    }
    file.record(geometry).add("Edges", {Integers{0, 1, 2, 3, 7, 8, 9}});
    for (const auto& [mapping, entries] : {std::pair("ByPolygonVertex", Integers{0, 1, 2, 3, 6, 7, 8, 9}),
                                           {"ByVertice", {0, 1, 3, 2, 2, 3, 5, 4}},
                                           {"ByVertex", {0, 1, 3, 2, 2, 3, 5, 4}},
                                           {"ByPolygon", {0, 0, 0, 0, 2, 2, 2, 2}},
                                           {"ByEdge", {0, 1, 2, 3, 2, 4, 5, 6}},
                                           {"AllSame", Integers(8)}}) {
        for (const std::string reference : {"Direct", "IndexToDirect", "Index"}) {
            file.record(geometry).children.remove_if(
                [](const art::FbxRecord& child) { return child.name.starts_with("LayerElement"); });
            for (const auto& [kind, values, indices, numbers] :
                 {std::tuple("Normal", "Normals", "NormalsIndex", normals),
                  {"Color", "Colors", "ColorIndex", colors},
                  {"UV", "UV", "UVIndex", uvs}}) {
                art::FbxRecord& element = file.add_layer(geometry, kind, mapping, reference);
                element.add(values, {numbers});
                element.add(indices, {reversed});
            }
            const pipeline::SourceMesh mesh = imported();
            for (std::size_t corner = 0; corner < 8; ++corner) {
                const glm::vec3 got(mesh.normals.at(corner, {}).x, mesh.colors.at(corner, {}).x,
                                    mesh.uvs[0].at(corner, {}).x);
                ASSERT_EQ(got,
                          glm::vec3(static_cast<float>(reference == "Direct" ? entries[corner] : 10 - entries[corner])))
                    << mapping << reference;
            }
        }
    }
}

TEST_F(FbxMeshes, SmoothingByFaceOrByEdgeMakesTheNormals) {
    file.record(geometry).add("Edges", {Integers{0, 1, 2, 3, 7, 8, 9}});
    art::FbxRecord& element = file.add_layer(geometry, "Smoothing", "");
    for (const auto& [mapping, numbers, normals] : {std::tuple("ByPolygon", Integers{3, 0, 6}, 6U),
                                                    {"ByPolygon", {1, 0, 2}, 8U},
                                                    {"ByPolygon", {0, 0, 0}, 8U},
                                                    {"ByEdge", {0, 0, 1, 0, 0, 0, 0}, 6U},
                                                    {"ByEdge", {1, 1, 0, 1, 1, 1, 1}, 8U}}) {
        element["MappingInformationType"].values = {mapping};
        element["Smoothing"].values = {numbers};
        convert("a.fbx", file.binary());
        EXPECT_EQ(exported("a.fbx").normal_count(), normals) << mapping;
    }
}

TEST_F(FbxMeshes, TheFilesTangentsAreKeptWithTheirSide) {
    file.add_layer(geometry, "Normal", "AllSame").add("Normals", {Doubles{0, 1, 0}});
    file.add_layer(geometry, "Tangent", "AllSame").add("Tangents", {Doubles{0, 0, 1}});
    file.add_layer(geometry, "Binormal", "AllSame").add("Binormals", {Doubles{-1, 0, 0}});
    convert("a.fbx", file.binary(), {"--layout", "float"});
    EXPECT_EQ(mesh("a.fbx").find_stream(Attribute::Tangent).value()[0], glm::vec4(0, 0, 1, -1));
}

TEST_F(FbxMeshes, InstancesShareAMeshAndHaveTheirOwnMaterials) {
    art::FbxRecord& slots = file.record(geometry)["LayerElementMaterial"];
    slots["MappingInformationType"].values = {"ByPolygon"};
    slots["Materials"].values = {Integers{1, 0, 0}};
    const FbxFile::Id twin = file.add_node("Twin", FbxFile::scene_root, "Mesh");
    file.connect(geometry, twin);
    for (const auto& [owner, name] : {std::pair(node, "right"), {node, "left"}, {twin, "other"}}) {
        file.add_material(owner, name, {1, 1, 1});
    }
    convert("a.fbx", file.binary());
    const Exported result = exported("a.fbx");
    EXPECT_EQ(model("a.fbx").mesh_count(), 1U);
    EXPECT_THAT(result.materials,
                ElementsAre("right", "right", "left", "left", "other", "other", "default", "default"));
    EXPECT_GE(result.corners[0].position.x, 1.0);
}

TEST_F(FbxMeshes, ALodGroupsChildrenAreItsLods) {
    FbxFile rock;
    const FbxFile::Id group = rock.add_node("Rock", FbxFile::scene_root, "LodGroup");
    const FbxFile::Id near = rock.add_node("near", group);
    rock.add_mesh("stone", art::sphere(1, 6, 8), near);
    rock.add_mesh("moss", cube(), near);
    rock.add_mesh("far", art::sphere(1, 2, 4), group);
    convert("rock.fbx", rock.binary());
    ASSERT_EQ(model("rock.fbx").lod_count(), 2U);
    EXPECT_EQ(exported("rock.fbx").triangles(), 80U + 12);
    EXPECT_EQ(exported("rock.fbx", {"--lod", "1"}).triangles(), 8U);
}

TEST_F(FbxMeshes, UserPropertiesAndNamesSurvive) {
    const FbxFile::Id marker = file.add_node("rig:DoorFBXASC032Tür");
    FbxFile::set_property(file.record(marker), "script", {"say &quot;hi&quot;"}, "U");
    FbxFile::set_property(file.record(marker), "tint", {0.5, 0.25, 1.0}, "A+U");
    convert("a.fbx", file.ascii());
    const Model cooked = model("a.fbx");
    const Properties properties = cooked.node_properties(cooked.find_node("rig:Door Tür").value());
    ASSERT_EQ(properties.size(), 2U);
    EXPECT_EQ(properties.find("script").value().text, "say \"hi\"");
    EXPECT_THAT(std::vector(properties[1].numbers.begin(), properties[1].numbers.end()), ElementsAre(0.5, 0.25, 1.0));
}

TEST_F(FbxMeshes, MayasPhongHasItsTransparencyInAColour) {
    const Material material = material_after([&](FbxFile::Id id) {
        file.set(id, "DiffuseFactor", 0.5);
        file.set(id, "TransparencyFactor", 1.0);
        file.set(id, "TransparentColor", 0.25, 0.25, 0.25);
        file.set(id, "ShininessExponent", 30.0);
        file.set(id, "EmissiveColor", 0, 1, 0);
    });
    EXPECT_EQ(material.base_color, glm::vec4(0.25, 0.25, 0.25, 0.75));
    EXPECT_EQ(material.alpha_mode, AlphaMode::Blend);
    EXPECT_EQ(material.roughness, 0.5F);
    EXPECT_EQ(material.emissive, glm::vec3(0, 1, 0));
}

TEST_F(FbxMeshes, BlenderPutsMetalAndRoughnessIntoPhongsFields) {
    write("art/rough.png", plain_png(texel(70, 70, 70)));
    const Material material = material_after(
        [&](FbxFile::Id id) {
            file.set(id, "ReflectionFactor", 0.75);
            file.set(id, "ShininessExponent", 25.0);
            file.add_texture(id, "ReflectionFactor", "gone.png");
            file.add_texture(id, "EmissiveColor", "rough.png");
        },
        "Blender (stable FBX IO) - 4.1");
    EXPECT_EQ(glm::vec2(material.metallic, material.roughness), glm::vec2(0.75, 0.5));
    EXPECT_EQ(material.emissive, glm::vec3(1.0F));
    EXPECT_THAT(said, HasSubstr("gone.png"));
}

TEST_F(FbxMeshes, MayasStingrayUsesOnlyTheMapsThatAreSwitchedOn) {
    write("art/map.png", plain_png(texel(128, 128, 255)));
    const Material material = material_after([&](FbxFile::Id id) {
        file.set(id, "Maya|base_color", 0.25, 0.5, 1);
        file.set(id, "Maya|metallic", 0.125);
        file.set(id, "Maya|use_color_map", 0.0);
        file.set(id, "Maya|use_normal_map", 1.0);
        for (const char* slot : {"Maya|TEX_color_map", "Maya|TEX_normal_map"}) {
            file.add_texture(id, slot, "map.png");
        }
        file.add_texture(id, "Maya|TEX_global_diffuse_cube", "C:/Program Files/cube.dds");
    });
    EXPECT_EQ(material.base_color, glm::vec4(0.25, 0.5, 1, 1));
    EXPECT_EQ(material.metallic, 0.125F);
    EXPECT_TRUE(material.texture(TextureRole::Normal) && !material.texture(TextureRole::BaseColor));
    EXPECT_EQ(said, "");
}

TEST_F(FbxMeshes, MaxsPhysicalMaterialMayInvertRoughnessAndNestItsNormalMap) {
    write("art/map.png", plain_png(texel(128, 128, 255)));
    const Material material = material_after([&](FbxFile::Id id) {
        file.set(id, "3dsMax|Parameters|base_color", 1, 0.5, 0);
        file.set(id, "3dsMax|Parameters|roughness", 0.25);
        file.set(id, "3dsMax|Parameters|roughness_inv", 1);
        const FbxFile::Id bump = file.add_object("Texture", "Normal Bump");
        file.connect(bump, id, "3dsMax|Parameters|bump_map");
        file.add_texture(bump, "3dsMax|parameters|normal_map", "map.png");
    });
    EXPECT_EQ(material.base_color, glm::vec4(1, 0.5, 0, 1));
    EXPECT_EQ(material.roughness, 0.75F);
    EXPECT_TRUE(material.texture(TextureRole::Normal));
}

TEST_F(FbxMeshes, ATextureChoosesItsUvSetTilingAndWrapping) {
    write("art/map.png", plain_png(red));
    file.add_layer(geometry, "UV", "AllSame").add("UV", {Doubles{0, 0}});
    file.add_layer(geometry, "UV", "AllSame").add("UV", {Doubles{0.25, 0.5}});
    const Material material = material_after([&](FbxFile::Id id) {
        const FbxFile::Id texture = file.add_texture(id, "DiffuseColor", "map.png");
        file.set(texture, "UVSet", "UV1");
        file.set(texture, "Scaling", 2, 4, 1);
        file.set(texture, "Translation", 0.125, 0, 0);
        file.set(texture, "WrapModeV", 1);
    });
    EXPECT_EQ(material.texture(TextureRole::BaseColor).value().sampling.wrap_v, Wrap::Clamp);
    EXPECT_EQ(exported("a.fbx").corners[0].uv, glm::dvec2(0.625, 2));
}

} // namespace
} // namespace kiln::test
