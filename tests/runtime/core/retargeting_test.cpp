#include "support/characters.hpp"
#include "support/game.hpp"

namespace kiln::test {
namespace {

const Words unreal_names = {"pelvis",       "spine_01",     "spine_05",     "neck_01",  "head",
                            "clavicle_{2}", "upperarm_{2}", "lowerarm_{2}", "hand_{2}", "thigh_{2}",
                            "calf_{2}",     "foot_{2}",     "ball_{2}"};
const Words unity_names = {"Hips",        "Spine",       "Chest",       "Neck",    "Head",
                           "{0}Shoulder", "{0}UpperArm", "{0}LowerArm", "{0}Hand", "{0}UpperLeg",
                           "{0}LowerLeg", "{0}Foot",     "{0}Toes"};
const Words rigify_names = {"DEF-spine",     "DEF-spine.001",    "DEF-spine.002",     "DEF-spine.004",
                            "DEF-spine.006", "DEF-shoulder.{1}", "DEF-upper_arm.{1}", "DEF-forearm.{1}",
                            "DEF-hand.{1}",  "DEF-thigh.{1}",    "DEF-shin.{1}",      "DEF-foot.{1}",
                            "DEF-toe.{1}"};
const Words biped_names = {"Bip01 Pelvis",   "Bip01 Spine",        "Bip01 Spine1",       "Bip01 Neck",
                           "Bip01 Head",     "Bip01 {1} Clavicle", "Bip01 {1} UpperArm", "Bip01 {1} Forearm",
                           "Bip01 {1} Hand", "Bip01 {1} Thigh",    "Bip01 {1} Calf",     "Bip01 {1} Foot",
                           "Bip01 {1} Toe0"};
const Words blank_names = {"a", "b", "c", "d", "e", "f{2}", "g{2}", "h{2}", "i{2}", "j{2}", "k{2}", "m{2}", "n{2}"};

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
    for (const Words& names : {unreal_names, unity_names, rigify_names, biped_names, blank_names}) {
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
