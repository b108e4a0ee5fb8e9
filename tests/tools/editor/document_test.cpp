#include "editor/document/document.hpp"

#include "editor/document/arranging.hpp"
#include "editor/document/field_text.hpp"
#include "editor/document/property_changes.hpp"
#include "editor/document/scattering.hpp"
#include "support/game.hpp"
#include "support/levels.hpp"

namespace kiln::test {
namespace {

using editing::BrushKind;
using editing::Document;
using editing::EntryId;
using editing::Section;
using editing::SourceLevel;

/// One level, with headings.
constexpr const char* headed = R"(# A yard.

[objects]
cube = "cube.obj"   # the plain one
"größe" = { model = 'cube.obj', solid = false }

# The first.
[[place]]
object   = "cube"
name     = "pôst"   # by the gate
position = [ 1.0,  0, 2 ]

[place.properties]
weight = 3

[[place]]
  object = "größe"
  position = [
    4, 0, 0,  # east
  ]

[[room]]
name = "hall"
size = [8, 4, 8]

[[portal]]
from = "hall"
position = [0, 0, 4]
size = [2, 3]

[[emitter]]
name = "fire"
rate = 20
color = "#ff8000"
on = "pôst"

[[emitter]]
like = "fire"
position = [0, 1, 0]

[sun]
intensity = 2 # noon
)";

/// The same with braces and dotted keys, and no break after its last line.
constexpr const char* braced = R"(objects.cube = "cube.obj"
objects."größe".model = "cube.obj"
objects."größe".solid = false
place = [
  { object = "cube", name = "pôst", position = [1, 0, 2], properties.weight = 3 },  # by the gate
  { object = "größe", position = [4, 0, 0] }
]
room = [{ name = "hall", size = [8, 4, 8] }]
portal = [ {from="hall",position=[0,0,4],size=[2,3]} ]
emitter = [{ name = "fire", rate = 20, color = "#ff8000", on = "pôst" }, { like = "fire", position = [0, 1, 0] }]
light = []
fog = {}
sun.intensity = 2)";

constexpr EntryId post{Section::Placement, 0};
constexpr EntryId second{Section::Placement, 1};

class Editing : public Game {
protected:
    Document open() const { return {path("art").string(), {path("art/a.level.toml").string(), "a.level.toml"}}; }
    Document open(const std::string& text) const {
        write("art/a.level.toml", text);
        return open();
    }

    static void change(Document& document, const std::function<void(SourceLevel&)>& edit) {
        SourceLevel draft = document.level();
        edit(draft);
        document.change("Change", std::move(draft));
    }

    static EntryId place(Document& document, Section section, const glm::vec3& point, const std::string& object = "") {
        SourceLevel draft = document.level();
        editing::add_at(draft, section, {.point = point}, true, object);
        return document.add(std::move(draft), section);
    }

    /// Each value of each entry.
    static Words values_of(SourceLevel level) {
        Words values;
        for (int section = 0; section <= static_cast<int>(Section::Top); ++section) {
            for (EntryId id{static_cast<Section>(section)}; id.index < count_of(level, id.section); ++id.index) {
                for (const pipeline::Field& field : fields_of(level, id)) {
                    values.push_back(fmt::format("{} {} {}", section, field.key, editing::to_text(field)));
                }
            }
        }
        return values;
    }
};

TEST_F(Editing, AChangeTouchesOnlyItsValue) {
    Document document = open(headed);
    change(document, [](SourceLevel& level) {
        editing::move(level, {post}, {0.5F, 0, 0});
        editing::turn(level, {second}, 1, 90);
        level.placements[0].properties[0].numbers = {4};
        level.sun.intensity = 1.5F;
        level.objects[0].shadows = false;
        level.fog.end = 80;
    });
    std::string wanted = replaced(headed, "[ 1.0,  0, 2 ]", "[1.5, 0, 2]");
    wanted = replaced(wanted, "east\n  ]\n", "east\n  ]\n  rotation = 90\n");
    wanted = replaced(replaced(wanted, "weight = 3", "weight = 4"), "2 # noon", "1.5 # noon");
    wanted = replaced(wanted, "cube = \"cube.obj\"", "cube = { model = \"cube.obj\", shadows = false }");
    EXPECT_EQ(document.text(), wanted + "\n[fog]\nend = 80\n");
}

TEST_F(Editing, AListOverSeveralLinesKeepsItsComments) {
    Document document = open(headed);
    change(document, [](SourceLevel& level) { editing::move(level, {second}, {1, 0, -2}); });
    EXPECT_EQ(document.text(), replaced(headed, "4, 0, 0,", "5, 0, -2,"));
}

TEST_F(Editing, PropertiesLeaveTheirBracesAndKeepTheirKinds) {
    const std::string entry = "[[place]]\nproperties = { a = 1, b = 2, c = true, d = 4, e = 5 }\n";
    Document document = open(entry + entry + entry);
    change(document, [](SourceLevel& level) {
        for (pipeline::SourcePlacement& placement : level.placements) {
            placement.properties = {placement.properties[2], editing::to_property("f", "'42'")};
            placement.properties[0].name = "locked";
        }
    });
    const std::string wanted = "[[place]]\nproperties = { locked = true, f = \"42\" }\n";
    EXPECT_EQ(document.text(), wanted + wanted + wanted);
    EXPECT_EQ(editing::to_typed({"f", "42"}), "\"42\"");
    EXPECT_EQ(editing::to_typed({"f", "a key"}), "a key");
}

TEST_F(Editing, ATextureThatIsClearedIsNotInheritedAgain) {
    Document document = open("emitter = [{ name = 'a', texture = 'a.png' }, { like = 'a', texture = 'b.png' }]");
    change(document, [](SourceLevel& level) { level.emitters[1].texture = {}; });
    EXPECT_EQ(document.level().emitters[1].texture.text, "");
}

TEST_F(Editing, APlacementGoesAfterTheOthersOfItsObject) {
    Document document = open(headed);
    EXPECT_EQ(place(document, Section::Placement, {7, 0, -1.25F}, "cube"), second);
    EXPECT_EQ(document.text(), replaced(headed, "weight = 3\n",
                                        "weight = 3\n\n[[place]]\nobject = \"cube\"\nposition = [7, 0, -1.25]\n"));
    document.remove({second});
    EXPECT_EQ(document.text(), headed);

    document = open(braced);
    place(document, Section::Placement, {7, 0, 0}, "größe");
    EXPECT_EQ(document.text(),
              replaced(braced, "[4, 0, 0] }\n", "[4, 0, 0] },\n  { object = \"größe\", position = [7, 0, 0] },\n"));
}

TEST_F(Editing, ACopyHasItsOriginalsKeysAndANameOfItsOwn) {
    Document document = open(headed);
    EXPECT_THAT(document.duplicate({post, second, {Section::Emitter, 0}, {Section::Sun}}, {0, 0, 1}),
                ElementsAre(second, EntryId{Section::Placement, 3}, EntryId{Section::Emitter, 1}));
    EXPECT_THAT(document.text(),
                AllOf(HasSubstr("name = \"pôst_2\"\nposition = [1, 0, 3]\nproperties = { weight = 3 }\n"),
                      HasSubstr("name = \"fire_2\"\non = \"pôst_2\"\nrate = 20\ncolor = \"#ff8000\"\n")));
    document.duplicate({second}, {});
    EXPECT_EQ(document.level().placements[2].name, "pôst_3");
}

TEST_F(Editing, MentionsFollowANewNameAndGoWithWhatTheyName) {
    for (const char* text : {headed, braced}) {
        Document document = open(text);
        change(document, [](SourceLevel& level) {
            level.objects[0].name = "a \"box\"";
            level.objects[1].name = "big";
            level.rooms[0].name = "vault";
            level.placements[0].name = "pole";
            level.emitters[0].name = "flame";
        });
        const SourceLevel& level = document.level();
        EXPECT_EQ(level.placements[0].object.text, "a \"box\"");
        EXPECT_EQ(level.placements[1].object.text, "big");
        EXPECT_FALSE(level.objects[1].solid);
        EXPECT_EQ(level.portals[0].from.text, "vault");
        EXPECT_EQ(level.emitters[0].on.text, "pole");
        EXPECT_EQ(level.emitters[1].like.text, "flame");

        document.remove({{Section::Object, 0}, {Section::Room, 0}});
        ASSERT_EQ(level.placements.size(), 1U);
        EXPECT_THAT(level.portals, IsEmpty());
        ASSERT_EQ(level.emitters.size(), 1U);
        EXPECT_EQ(level.emitters[0].settings.rate, 20) << "it keeps what it had from the other";
    }
}

TEST_F(Editing, ACommandThatWouldLeaveAnErrorChangesNothing) {
    Document document = open(headed);
    EXPECT_THROW(change(document, [](SourceLevel& level) { level.rooms[0].size.x = -1; }), pipeline::Failure);
    EXPECT_THROW(change(document, [](SourceLevel& level) { level.objects[1].name = "cube"; }), pipeline::Failure);
    EXPECT_THROW(change(document, [](SourceLevel& level) { level.placements[0].properties.push_back({"weight"}); }),
                 pipeline::Failure);
    EXPECT_THROW(change(document, [](SourceLevel& level) { level.placements[0].name = ""; }), pipeline::Failure);
    EXPECT_THROW(document.sculpt({}, {}, 1), pipeline::Failure);
    EXPECT_EQ(document.text(), headed);
    EXPECT_FALSE(document.is_modified());
    EXPECT_EQ(document.undo_title(), "");
}

TEST_F(Editing, RandomCommandsDoTheSameInEitherStyleAndAreAllUndone) {
    for (unsigned seed = 1; seed <= 12; ++seed) {
        const std::string windows = "\xEF\xBB\xBF" + replaced(headed, "\n", "\r\n");
        std::vector<Words> results;
        for (const std::string& text : {std::string(headed), std::string(braced), windows}) {
            Document document = open(text);
            Dice dice(seed);
            Words texts = {document.text()};
            for (int step = 0; step < 25; ++step) {
                const auto section = static_cast<Section>(dice.between(1, 5.99));
                const auto count = static_cast<double>(count_of(document.level(), section));
                const editing::Selection ids = {{section, static_cast<std::size_t>(dice.between(0, count))},
                                                {section, static_cast<std::size_t>(dice.between(0, count))}};
                const glm::vec3 point = random_point(dice, 20);
                const int command = count == 0 ? 0 : static_cast<int>(dice.between(0, 5));
                if (command == 0) {
                    place(document, section == Section::Portal ? Section::Room : section, point);
                } else if (command == 1) {
                    document.duplicate(ids, point);
                } else if (command == 2) {
                    document.remove(ids);
                } else {
                    SourceLevel draft = document.level();
                    editing::turn(draft, ids, step % 3, point.x);
                    editing::scale(draft, ids, {1, 1.5F, 1});
                    draft.sky.ambient = std::abs(point.y);
                    draft.fog.start = draft.sun.softness = draft.exposure = std::abs(point.z);
                    draft.properties = {{fmt::format("key {}", step), "text"}};
                    document.change("Change", draft);
                    ASSERT_EQ(values_of(document.level()), values_of(draft)) << document.text();
                }
                texts.push_back(document.text());
            }
            results.push_back(values_of(document.level()));
            document.save();
            EXPECT_EQ(values_of(open().level()), results.back());
            for (std::size_t step = texts.size() - 1; step > 0; --step) {
                ASSERT_EQ(document.text(), texts[step]);
                document.undo();
            }
            document.save();
            EXPECT_EQ(read("art/a.level.toml"), text);
            std::for_each(texts.begin(), texts.end(), [&](const std::string& /*text*/) { document.redo(); });
            EXPECT_EQ(document.text(), texts.back());
            EXPECT_TRUE(text != windows || replaced(document.text(), "\r\n", "").find('\n') == std::string::npos);
        }
        EXPECT_EQ(results[0], results[1]);
        EXPECT_EQ(results[0], results[2]);
    }
}

TEST_F(Editing, OnlyThePropertiesThatChangedAreCarriedOverToAnother) {
    std::vector<pipeline::SourceProperty> other = {{"role", "minion"}, {"health", "", {2}}, {"loot", "key"}, {"old"}};
    editing::PropertyChanges({{"role", "boss"}, {"health", "", {10}}, {"old"}},
                             {{"role", "boss"}, {"health", "", {12}}})
        .apply_to(other);
    EXPECT_EQ(editing::to_text(pipeline::Field{"properties", &other}),
              R"({ role = "minion", health = 12, loot = "key" })");
}

TEST_F(Editing, ATurnIsAboutTheWorldsAxisAndTheMiddleOfAll) {
    Document document = open(headed);
    SourceLevel draft = document.level();
    draft.placements[0].rotation = {10, 20, 30};
    const glm::vec3 before = editing::place_of(draft, post, nullptr)->rotation * glm::vec3(1, 2, 3);
    editing::turn(draft, {post, second}, 1, 90);
    const glm::vec3 after = editing::place_of(draft, post, nullptr)->rotation * glm::vec3(1, 2, 3);
    EXPECT_LT(glm::distance(after, {before.z, before.y, -before.x}), 1e-3F);
    // From (-1.5, 1) about (2.5, 1).
    EXPECT_EQ(draft.placements[0].position, glm::vec3(3.5F, 0, 2.5F));
}

TEST_F(Editing, APortalGoesIntoTheNearestWallAndJoinsItsTwoSides) {
    Document document = open(headed);
    place(document, Section::Room, {8, 0, 0});
    const pipeline::SourcePortal portal =
        document.level().portals[place(document, Section::Portal, {3.5F, 0, 1}).index];
    EXPECT_EQ(portal.position, glm::vec3(4, 0, 1));
    EXPECT_EQ(portal.rotation.y, 90);
    EXPECT_EQ(portal.from.text + " " + portal.to.text, "hall room");
}

TEST_F(Editing, ANewLevelIsFlatAndIsCookedAsItWasSculpted) {
    Document document = open();
    EXPECT_TRUE(document.is_modified());
    EXPECT_NEAR(document.terrain()->height(3, 4), 0, 1e-4);
    for (int step = 0; step < 4; ++step) {
        document.sculpt({BrushKind::Raise, 8, 2}, {10, 0, 10}, 0.5F);
    }
    document.end_stroke();
    document.sculpt({BrushKind::Lower, 4, 1}, {-63, 0, -63}, 1.0F);
    place(document, Section::Placement, {10, 0, 10},
          document.level().objects[document.add_model("props/a.obj").index].name);
    EXPECT_FALSE(std::filesystem::exists(path("art/a_heights.png")));
    document.save();
    EXPECT_FALSE(document.is_modified());

    build();
    World world = load_world(cache, "a.level.toml");
    EXPECT_NEAR(world.terrain()->height(10, 10), 4, 0.01);
    EXPECT_NEAR(world.terrain()->height(14, 10), 2, 0.01) << "half way out it is half as strong";
    EXPECT_NEAR(world.terrain()->height(19, 10), 0, 1e-4);
    EXPECT_NEAR(world.terrain()->height(-63, -63), -1, 0.01);
    EXPECT_NEAR(world.level()->placement(0).transform.translation.y, 4, 0.01);

    for (int step = 0; step < 4; ++step) {
        document.undo();
    }
    EXPECT_EQ(document.undo_title(), "");
    EXPECT_THAT(document.terrain()->values(), testing::Each(65535 / 5));
    document.redo();
    EXPECT_NEAR(document.terrain()->height(10, 10), 4, 0.01);
    EXPECT_NEAR(document.terrain()->height(-63, -63), 0, 1e-4);
}

TEST_F(Editing, AnObjectRestsOnItsBoundsWhereverItsPivotIs) {
    SourceLevel level = open().level();
    const Box bounds{{-3, -1, -1}, {3, 1, 1}};
    editing::add_at(level, Section::Placement, {.point = {0, 5, 0}}, true, "beam", bounds);
    EXPECT_TRUE(level.placements[0].on_ground);
    EXPECT_EQ(level.placements[0].position.y, 1);
    // On end, twice as long, and with no terrain.
    level.placements[0].rotation.z = 90;
    level.placements[0].scale.x = 2;
    level.terrain.reset();
    editing::rest_on(level, post, {.point = {0, 5, 0}}, bounds, nullptr);
    EXPECT_EQ(level.placements[0].position.y, 11);
}

TEST_F(Editing, AnObjectBesideItsPivotStandsOnTheGroundUnderItself) {
    SourceLevel level = open().level();
    const Terrain slope = Terrain::create({2, 2}, {0, 65535, 0, 65535})->placed({{-10, 0, -10}, {10, 10, 10}});
    editing::add_at(level, Section::Placement, {.point = {4, 7, 0}}, true, "far", {{6, 1, -1}, {8, 2, 1}}, &slope);
    EXPECT_LT(glm::distance(editing::place_of(level, post, &slope)->translation, {-3, 6, 0}), 2e-3F);
}

TEST_F(Editing, LayersKeepTheirPaintWhenOneIsAddedOrDeleted) {
    write("art/flat.png", height_png(2, 2, [](int, int) { return 0; }));
    // One texel for each of three layers, of which the last has what is left.
    write("art/mine.png", png(paint(3, 1, [](int x, int) { return texel(x == 0 ? 255 : 0, x == 1 ? 255 : 0, 0); })));
    Document document =
        open("[terrain]\nheightmap = 'flat.png'\nsize = [16, 1, 16]\nsplat = 'mine.png'\nlayer = [{}, {}, {}]\n");
    const auto saved = [&] {
        document.save();
        return pipeline::read_image(pipeline::as_bytes(read("art/mine.png")), {}).texels;
    };
    SourceLevel draft = document.level();
    draft.terrain->layers.emplace_back();
    document.add(draft, Section::Layer);
    EXPECT_THAT(saved(), ElementsAre(red, green, blue));
    document.remove({{Section::Layer, 0}});
    EXPECT_THAT(saved(), ElementsAre(red, red, green));
    document.undo();
    EXPECT_EQ(document.level().terrain->layers.size(), 4U);
    EXPECT_THAT(saved(), ElementsAre(red, green, blue));
    std::filesystem::remove(path("art/mine.png"));
    EXPECT_THAT(saved(), ElementsAre(red, green, blue)) << "a map that has vanished is written again";
}

TEST_F(Editing, PaintingStartsFromTheLayersRulesAndIsSavedAndUndone) {
    Document document = open();
    change(document, [](SourceLevel& level) { level.terrain->layers[1].slope = {20, 90}; });
    document.sculpt({BrushKind::Raise, 8, 10}, {-32, 0, 0}, 1);
    for (int step = 0; step < 100; ++step) {
        document.paint({BrushKind::Paint, 8, 1, 1}, {32, 0, 0}, 0.01F);
    }
    document.save();
    EXPECT_THAT(document.text(), HasSubstr(R"(splat = "a_splat.png")"));
    const Image splat = pipeline::read_image(pipeline::as_bytes(read("art/a_splat.png")), {});
    ASSERT_EQ(splat.width, 512U);
    const auto weights_at = [&splat](int x) { return splat.texels[256 * 512 + 4 * (x + 64)]; };
    EXPECT_EQ(weights_at(0), texel(255, 0, 0));
    EXPECT_EQ(weights_at(-28), texel(0, 255, 0)) << "the hill's side is steep";
    EXPECT_NEAR(weights_at(32)[0], 255 * std::exp(-1), 2);
    EXPECT_NEAR(weights_at(36)[1], 255 * (1 - std::exp(-0.5)), 6);
    EXPECT_EQ(weights_at(41), texel(255, 0, 0));
    build({"--strict"});

    EXPECT_EQ(document.undo_title(), "Paint");
    document.undo();
    EXPECT_EQ(document.splat(document.level())->values()[4 * (256 * 512 + 4 * 96)], 65535);
    document.undo();
    EXPECT_THAT(document.text(), Not(HasSubstr("splat")));
}

TEST_F(Editing, PaintingKeepsTheRestOfASplatMapAndRefusesOneThatIsNoPng) {
    const std::string terrain = "[terrain]\nheightmap = 'flat.png'\nsize = [16, 1, 16]\nlayer = [{}, {}, {}]\n";
    write("art/flat.png", height_png(2, 2, [](int, int) { return 0; }));
    write("art/mine.png", png(paint(16, 16, [](int, int) { return texel(10, 20, 30, 40); })));
    Document document = open(terrain + "splat = 'mine.png'");
    document.paint({BrushKind::Paint, 2, 50, 0}, {0.5F, 0, 0.5F}, 1);
    document.save();
    const Image splat = pipeline::read_image(pipeline::as_bytes(read("art/mine.png")), {});
    EXPECT_EQ(splat.texels[0], texel(10, 20, 30, 40));
    EXPECT_EQ(splat.texels[8 * 16 + 8], texel(255, 0, 0, 40));
    for (const char* name : {"mine.tga", "flat.png", "missing.png"}) {
        EXPECT_THROW(open(terrain + fmt::format("splat = '{}'", name)).paint({BrushKind::Paint}, {}, 1),
                     pipeline::Failure);
    }
}

TEST_F(Editing, ScatteringFillsACircleKeepsItsDistanceAndIsOneStep) {
    for (const std::string text : {headed, braced, "objects.cube = 'cube.obj'"}) {
        Document document = open(text);
        editing::Scattering stroke(document.level(), "cube", {glm::vec3(-1), glm::vec3(1)},
                                   {.spacing = 2, .scale = {1, 2}}, 7);
        for (int dab = 0; dab < 20; ++dab) {
            stroke.dab({0, 0}, 20, [](glm::vec2 place) {
                return Hit{.point = {place.x, 3, place.y},
                           .normal = place.x < 0 ? glm::vec3(0.8, 0.6, 0) : glm::vec3(0, 1, 0)};
            });
        }
        document.add_placements("Scatter", stroke.level());
        const auto& all = document.level().placements;
        // Random discs jam at 55% of the area, which is 109 of them in this half circle.
        EXPECT_THAT(all.size() - stroke.first(), AllOf(testing::Gt(90U), testing::Lt(140U)));
        for (const pipeline::SourcePlacement& one : all) {
            const glm::vec2 place(one.position.x, one.position.z);
            if (one.object.text == "cube" && one.name.empty()) {
                EXPECT_TRUE(place.x >= 0 && glm::length(place) < 20.01 && one.scale.x >= 1 && one.scale.x <= 2);
                EXPECT_NEAR(one.position.y, 3 + one.scale.y, 1e-3);
                EXPECT_EQ(editing::placements_within(document.level(), "cube", place, 1.999F).size(), 1U);
            }
        }
        document.undo();
        EXPECT_EQ(document.text(), text);
    }
}

TEST_F(Editing, ANewTerrainIsFlatWhateverTheLastOneWas) {
    Document document = open();
    document.sculpt({BrushKind::Raise, 8, 2}, {}, 1);
    document.remove({{Section::Terrain}});
    document.add_terrain();
    EXPECT_NEAR(document.terrain()->height(0, 0), 0, 1e-4);
}

TEST_F(Editing, FilesThatAreWrittenAgainAsTheyWereLeaveTheSteps) {
    Document document = open();
    document.sculpt({BrushKind::Raise, 8, 2}, {}, 1);
    document.save();
    write("art/a.level.toml", document.text());
    document.revert();
    EXPECT_FALSE(document.changed_on_disk());
    EXPECT_EQ(document.undo_title(), "Sculpt");

    // Heights from elsewhere are taken in when the level is saved, and not written over.
    write("art/a_heights.png", height_png(2, 2, [](int, int) { return 65535; }));
    document.save();
    EXPECT_FALSE(document.changed_on_disk());
    EXPECT_NEAR(document.terrain()->height(0, 0), 40, 1e-4);
}

TEST_F(Editing, SmoothingAndFlatteningTakeAPeakDown) {
    Document document = open();
    document.sculpt({BrushKind::Raise, 1, 10}, {}, 1);
    document.sculpt({BrushKind::Smooth, 6, 5}, {}, 1);
    EXPECT_THAT(document.terrain()->height(0, 0), AllOf(testing::Gt(1), testing::Lt(5)));
    EXPECT_GT(document.terrain()->height(1, 0), 0.2);
    document.sculpt({BrushKind::Flatten, 20, 20}, {0, 1, 0}, 1);
    EXPECT_NEAR(document.terrain()->height(0, 0), 1, 0.01);
    EXPECT_NEAR(document.terrain()->height(5, 0), 1, 0.01);
}

TEST_F(Editing, SavingKeepsLinksAndPermissionsAndReplacesNothingUnlessAllIsWritten) {
    KILN_NEEDS_POSIX("symbolic links")
    namespace fs = std::filesystem;
    write("art/real.toml", "");
    fs::permissions(path("art/real.toml"), fs::perms::owner_read | fs::perms::owner_write);
    fs::create_symlink("real.toml", path("art/a.level.toml"));
    Document document = open();
    document.add_terrain();
    fs::create_directory(path("art/a_heights.png"));
    EXPECT_THROW(document.save(), pipeline::Failure);
    EXPECT_EQ(read("art/real.toml"), "");
    EXPECT_TRUE(document.is_modified());

    fs::remove(path("art/a_heights.png"));
    document.save();
    EXPECT_THAT(read("art/real.toml"), HasSubstr("a_heights.png"));
    EXPECT_EQ(fs::status(path("art/real.toml")).permissions(), fs::perms::owner_read | fs::perms::owner_write);
    EXPECT_FALSE(document.changed_on_disk());
    write("art/real.toml", "exposure = 2");
    EXPECT_TRUE(document.changed_on_disk());
    document.revert();
    EXPECT_EQ(document.level().exposure, 2);
}

} // namespace
} // namespace kiln::test
