#include "support/old_fbx.hpp"

namespace kiln::test {

art::FbxRecord old_fbx() {
    using art::FbxName;
    using art::FbxRecord;
    constexpr std::int64_t second = 46186158000;
    const FbxName mesh{"Model", "Sail"};
    const FbxName bone{"Model", "Bone"};
    const FbxName material{"Material", "Cloth"};
    const FbxName texture{"Texture", "Weave"};
    const FbxName skin{"Deformer", "Skin"};
    const FbxName cluster{"SubDeformer", "Cluster"};

    FbxRecord root;
    root["FBXHeaderExtension"].add("FBXVersion", {6100});
    FbxRecord& objects = root["Objects"];
    FbxRecord& model = objects.add("Model", {mesh, "Mesh"});
    model["Properties60"].add("Property", {"Lcl Translation", "Lcl Translation", "A+", 0.0, 0.0, 0.0});
    model["Properties60"].add("Property", {"health", "int", "A+U", 7});
    model.add("Vertices", {0.0, 0.0, 0.0, 100.0, 0.0, 0.0, 0.0, 100.0, 0.0});
    model.add("PolygonVertexIndex", {0, 1, -3});
    FbxRecord& textures = model.add("LayerElementTexture", {0});
    textures.add("MappingInformationType", {"AllSame"});
    textures.add("TextureId", {0});
    objects.add("Model", {bone, "Limb"});
    objects.add("Model", {FbxName{"Model", "Producer Top"}, "Camera"});
    objects.add("Material", {material, ""})["Properties60"].add("Property", {"Diffuse", "Vector3D", "", 0.5, 0.5, 0.5});
    objects.add("Texture", {texture, "TextureVideoClip"}).add("RelativeFilename", {"wood.png"});
    objects.add("Deformer", {skin, "Skin"});
    FbxRecord& weights = objects.add("Deformer", {cluster, "Cluster"});
    weights.add("Indexes", {2});
    weights.add("Weights", {1.0});
    objects["GlobalSettings"]["Properties60"].add("Property", {"UnitScaleFactor", "double", "", 1.0});

    const FbxName scene{"Model", "Scene"};
    for (const auto& [child, parent] : {std::pair(mesh, scene),
                                        {bone, scene},
                                        {material, mesh},
                                        {texture, mesh},
                                        {skin, mesh},
                                        {cluster, skin},
                                        {bone, cluster}}) {
        root["Connections"].add("Connect", {"OO", child, parent});
    }
    FbxRecord& take = root["Takes"].add("Take", {"Lift"});
    take.add("LocalTime", {std::int64_t{0}, 2 * second});
    FbxRecord& moves = take.add("Model", {bone}).add("Channel", {"Transform"}).add("Channel", {"T"});
    moves.add("Channel", {"X"}).add("Key", {0, 0.0, "L", second, 100.0, "C", "s", 2 * second, 300.0, "L"});
    moves.add("Channel", {"Y"})
        .add("Key", {0, 0.0, "U", "s", 0.0, 1200.0, "n", 2 * second, 800.0, "U", "s", 0.0, 0.0, "r", 0.5});
    moves.add("Channel", {"Z"}).add("Default", {50.0});
    root["Version5"]["Settings"].add("FrameRate", {"24"});
    return root;
}

} // namespace kiln::test
