#include "support/characters.hpp"
#include "support/game.hpp"
#include "support/gltf_file.hpp"

namespace kiln::test {
namespace {

constexpr Figure::Names unreal_names = {"pelvis",       "spine_01",     "spine_05",     "neck_01",  "head",
                                        "clavicle_{2}", "upperarm_{2}", "lowerarm_{2}", "hand_{2}", "thigh_{2}",
                                        "calf_{2}",     "foot_{2}",     "ball_{2}"};
constexpr Figure::Names unity_names = {"Hips",        "Spine",       "Chest",       "Neck",    "Head",
                                       "{0}Shoulder", "{0}UpperArm", "{0}LowerArm", "{0}Hand", "{0}UpperLeg",
                                       "{0}LowerLeg", "{0}Foot",     "{0}Toes"};
constexpr Figure::Names rigify_names = {"DEF-spine",     "DEF-spine.001",    "DEF-spine.002",     "DEF-spine.004",
                                        "DEF-spine.006", "DEF-shoulder.{1}", "DEF-upper_arm.{1}", "DEF-forearm.{1}",
                                        "DEF-hand.{1}",  "DEF-thigh.{1}",    "DEF-shin.{1}",      "DEF-foot.{1}",
                                        "DEF-toe.{1}"};
constexpr Figure::Names biped_names = {
    "Bip01 Pelvis",       "Bip01 Spine",        "Bip01 Spine1",      "Bip01 Neck",     "Bip01 Head",
    "Bip01 {1} Clavicle", "Bip01 {1} UpperArm", "Bip01 {1} Forearm", "Bip01 {1} Hand", "Bip01 {1} Thigh",
    "Bip01 {1} Calf",     "Bip01 {1} Foot",     "Bip01 {1} Toe0"};
constexpr Figure::Names blank_names = {"a",    "b",    "c",    "d",    "e",    "f{2}", "g{2}",
                                       "h{2}", "i{2}", "j{2}", "k{2}", "m{2}", "n{2}"};

class Retargeted : public Game {
protected:
    /// Converts both, and returns the binding of the clips of `source` to `target`.
    Binding bound(const Figure& source, const Figure& target, const BindOptions& options = {}) {
        name = std::to_string(++pairs);
        convert(name + "source.glb", source.glb());
        convert(name + "target.glb", target.glb());
        id = add(name + "target.glb");
        const Handle<AnimationSet> set = load<AnimationSet>(name + "source.glb.kanim");
        EXPECT_TRUE(scene.animator(id).bind(set, options));
        return kiln::bind(*scene.model(id), *set, options.retarget, options.joint_map).value();
    }

    /// At the end of the clip, each joint must be where the same motion puts it in `target`.
    void expect_moved(const Figure& target, double tolerance = 0.005) {
        ASSERT_TRUE(scene.animator(id).play("Move"));
        scene.update(1);
        for (int index = 0; index < 2 * (Figure::Toe + 1) && !HasFailure(); ++index) {
            const auto joint = static_cast<Figure::Joint>(index / 2);
            const glm::vec3 place = scene.tag_matrix(id, target.name(joint, index % 2)).value()[3];
            EXPECT_TRUE(is_near(place, target.moved_place(joint, index % 2), tolerance))
                << name << " " << target.name(joint, index % 2);
        }
    }

    InstanceId id;
    std::string name;
    int pairs = 0;
};

TEST_F(Retargeted, RigsWhoseAxesAgreeAreCopiedInWhateverPoseTheyWereSaved) {
    for (const Figure& target : {Figure{}, Figure{.arm_degrees = 45}, Figure{.arm_degrees = 85}}) {
        EXPECT_TRUE(bound({}, target).is_direct());
        expect_moved(target);
    }
}

TEST_F(Retargeted, OtherAxesPosesAndRootsAreCorrected) {
    for (const Figure& other : {Figure{.axes = 1}, Figure{.axes = 2, .arm_degrees = 45},
                                Figure{.axes = 3, .has_odd_root = true}, Figure{.has_odd_root = true}}) {
        EXPECT_FALSE(bound({}, other).is_direct());
        expect_moved(other);
        bound(other, {});
        expect_moved({});
    }
}

TEST_F(Retargeted, HumanoidsArePairedByTheirNamesOrTheirShape) {
    for (const Figure::Names& names : {unreal_names, unity_names, rigify_names, biped_names, blank_names}) {
        const Figure other{.names = names, .axes = 4, .arm_degrees = 40, .leg_length = 0.5};
        bound({}, other);
        expect_moved(other);
        bound(other, {});
        expect_moved({});
    }
}

TEST_F(Retargeted, ASpineOfAnotherLengthBendsAsFar) {
    const Figure longer{.names = unreal_names, .axes = 5, .extra_spines = 2};
    bound({}, longer);
    expect_moved(longer, 0.03);
    bound(longer, {});
    expect_moved({}, 0.03);
}

TEST_F(Retargeted, OnRequestTheModelKeepsItsProportions) {
    const Figure dwarf{.leg_length = 0.4};
    EXPECT_NEAR(bound({}, dwarf, {.retarget = Retarget::Full}).travel_scale, 0.5, 1e-4);
    expect_moved(dwarf);
}

TEST_F(Retargeted, ASetThatFitsLittleIsAnErrorUnlessItIsForAPartOrIsMapped) {
    Figure figure;
    figure.names[Figure::Spine] = "Upper";
    figure.names[Figure::Chest] = "Lower";
    convert("figure.glb", figure.glb());
    Arm arm(false);
    convert("arm.fbx", arm.file.binary());
    for (const char* joint : {"Fin", "Tail", "Gill"}) {
        arm.file.animate(arm.bend, arm.file.add_node(joint, arm.lower, "LimbNode"), "Lcl Rotation", 0,
                         {{0, 0}, {1, 9}});
    }
    convert("fish.fbx", arm.file.binary());
    Animator& animator = scene.animator(add("figure.glb"));
    EXPECT_TRUE(animator.bind(load<AnimationSet>("arm.fbx.kanim")));
    const Handle<AnimationSet> fish = load<AnimationSet>("fish.fbx.kanim");
    EXPECT_THAT(animator.bind(fish).error().cause,
                AllOf(HasSubstr("19 of the 21"), HasSubstr("'LeftHand'"), HasSubstr("'Gill'")));
    EXPECT_THAT(animator.bind(fish, {.joint_map = {{"Fin", "Nose"}}}).error().cause, HasSubstr("no node 'Nose'"));
    EXPECT_TRUE(animator.bind(fish, {.joint_map = {{"Fin", "LeftShoulder"}, {"Tail", "Neck"}}}));
}

TEST_F(Retargeted, AModelKeepsTheSizeAndTheTurnOfTheNodesAboveIt) {
    const auto move = [this](const std::string& name_of_model, const std::string& set) {
        const InstanceId own = add(name_of_model);
        EXPECT_TRUE(scene.animator(own).bind(load<AnimationSet>(set + ".kanim")));
        EXPECT_TRUE(scene.animator(own).play("Move"));
        scene.animator(own).set_moves_instance(true);
        scene.update(1);
        return glm::vec3(scene.tag_matrix(own, "LeftHand").value()[3]);
    };
    const std::vector<std::pair<Json, glm::dmat4>> parents = {{{{"rotation", {0, 1, 0, 0}}}, turned(1, 180)},
                                                              {{{"scale", {1.5, 1.5, 1.5}}}, scaled(1.5, 1.5, 1.5)},
                                                              {{{"scale", {-1, 1, 1}}}, scaled(-1, 1, 1)}};
    for (std::size_t index = 0; index < parents.size(); ++index) {
        GltfFile file = GltfFile::parse(Figure().glb());
        Json& nodes = file.json["nodes"];
        nodes.push_back({{"name", "Hero"}, {"children", {nodes.size() - 2}}});
        nodes.back().update(parents[index].first);
        write(fmt::format("art/{}.glb", index), file.glb());
    }
    GltfFile big = GltfFile::parse(Figure().glb());
    big.json["nodes"][21]["scale"] = {1.5, 1.5, 1.5};
    write("art/big.glb", big.glb());
    write("art/clips.glb", Figure().glb());
    write("art/kiln.toml", "[[rule]]\nmatch = 'clips.glb'\nclips = [{ match = '*', root_motion = true }]\n");
    build();
    const glm::dvec4 hand(Figure().moved_place(Figure::Hand), 1);
    for (std::size_t index = 0; index < parents.size(); ++index) {
        EXPECT_TRUE(is_near(move(fmt::format("{}.glb", index), "clips.glb"), parents[index].second * hand, 0.005))
            << index;
    }
    EXPECT_TRUE(is_near(move("big.glb", "clips.glb"), 1.5 * hand, 0.005));
}

TEST_F(Retargeted, ASkinnedBoneUnderAControlRigFollowsTheBody) {
    const Figure figure{.names = rigify_names};
    GltfFile file = GltfFile::parse(figure.glb());
    Json& nodes = file.json["nodes"];
    // The left collar becomes a nose, 0.1 in front of a copy of the head.
    nodes[2]["children"] = {3, 6, 13};
    nodes[5] = {{"name", "DEF-nose"}, {"translation", {0, 0, 0.1}}};
    nodes[6]["translation"] = {0.18, 0.15, 0};
    nodes[21]["children"].push_back(nodes.size());
    nodes.push_back({{"name", "ORG-face"}, {"translation", {0, 1.57, 0}}, {"children", {5}}});
    convert("rigify.glb", file.glb());
    convert("clips.glb", Figure().glb());
    id = add("rigify.glb");
    ASSERT_TRUE(scene.animator(id).bind(load<AnimationSet>("clips.glb.kanim")));
    ASSERT_TRUE(scene.animator(id).play("Move"));
    scene.update(1);
    const glm::dvec3 ahead = turned(1, 30) * turned(0, 10) * turned(1, 5) * glm::dvec4(0, 0, 0.1, 0);
    EXPECT_TRUE(is_near(glm::vec3(scene.tag_matrix(id, "DEF-nose").value()[3]),
                        figure.moved_place(Figure::Head) + ahead, 0.005));
}

TEST_F(Retargeted, AnEntryOfAMapChangesOnlyItsOwnJoint) {
    EXPECT_TRUE(bound({}, {.arm_degrees = 45, .leg_length = 0.7}, {.joint_map = {{"Weapon", "LeftHand"}}}).is_direct());
    EXPECT_THAT(
        kiln({"export", "out/1target.glb.kmodel", "--time", "0", "--pair", "Weapon=LeftHand", "-o", "a.obj"}).err,
        HasSubstr("the joint 'Weapon'"));
}

TEST_F(Retargeted, ASetOfFilesWithOtherAxesNeedsAModelToRetargetTo) {
    write("art/clips/a.glb", Figure().glb());
    write("art/clips/b.glb", replaced(Figure{.axes = 1}.glb(), "Move", "Turn"));
    const std::string set = "[[set]]\nname = 'all'\nmatch = 'clips/*'\n";
    write("art/kiln.toml", set);
    EXPECT_THAT(kiln({"build", "art", "-o", "out"}).err, AllOf(HasSubstr("other bone axes"), HasSubstr("retarget_to")));
    write("art/hero.glb", Figure{.axes = 2}.glb());
    write("art/kiln.toml", set + "retarget_to = 'hero.glb'\n");
    build();
    EXPECT_EQ(open<AnimationSet>("all.kanim").clip_count(), 2U);
}

TEST_F(Retargeted, ARuleRetargetsASetWhenItIsCookedAndAgainWhenTheModelChanges) {
    write("art/bought/clips.glb", Figure().glb());
    write("art/kiln.toml", "[[rule]]\nmatch = 'bought/*'\nretarget_to = 'hero.glb'\n");
    for (const std::uint32_t axes : {6U, 7U}) {
        const Figure hero{.names = unreal_names, .axes = axes, .leg_length = 0.6};
        write("art/hero.glb", hero.glb());
        build();
        EXPECT_EQ(kiln({"verify", "out", "--source", "art"}).status, 0);
        const Model cooked = model("hero.glb");
        EXPECT_TRUE(bind(cooked, open<AnimationSet>("bought/clips.glb.kanim")).value().is_direct());
        const Exported own = posed("hero.glb", "Move", 1);
        for (const auto& corner :
             exported("hero.glb", {"--anim", "out/bought/clips.glb.kanim", "--time", "1"}).corners) {
            EXPECT_TRUE(has_point(own, corner.position, 0.005));
        }
    }
}

} // namespace
} // namespace kiln::test
