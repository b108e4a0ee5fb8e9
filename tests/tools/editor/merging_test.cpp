#include "editor/document/merging.hpp"

#include <fmt/core.h>

#include "editor/document/recovery.hpp"
#include "support/levels.hpp"
#include "support/small_project.hpp"

namespace kiln::test {
namespace {

using editing::merge_texts;

constexpr const char* manifest = "[objects]\ncube = 'cube.obj'\n";

std::string place_at(int x, const std::string& more = "") {
    return fmt::format("\n[[place]]\nobject = 'cube'\nposition = [{}, 0, 0]\n{}", x, more);
}

TEST(Merging, ChangesToNeighbouringLinesAndAdditionsAtOnePlaceAreBothKept) {
    EXPECT_EQ(merge_texts(manifest + place_at(1, "scale = 1\n"), manifest + place_at(2, "scale = 1\n") + place_at(7),
                          manifest + place_at(1, "scale = 3\n") + place_at(8)),
              manifest + place_at(2, "scale = 3\n") + place_at(7) + place_at(8));
}

TEST(Merging, OneKeyWithTwoValuesOrAChangeToWhatIsRemovedOverlaps) {
    const std::string base = manifest + place_at(1) + place_at(2);
    EXPECT_FALSE(merge_texts(base, manifest + place_at(1) + place_at(3), manifest + place_at(1) + place_at(4)));
    EXPECT_FALSE(merge_texts(base, base + "scale = 2\n", manifest + place_at(1)));
    // They have removed one and moved the other, and nothing says which.
    EXPECT_FALSE(merge_texts(base, base + "scale = 2\n", manifest + place_at(9)));
}

TEST(Merging, AnEditDoesNotMoveToTheEntryThatReplacedItsOwn) {
    const std::string chest = "\n[[place]]\nname = 'chest'\nobject = 'cube'\nposition = [1, 0, 0]\n";
    const std::string lamp = "\n[[place]]\nname = 'lamp'\nobject = 'light'\nposition = [1, 0, 0]\n";
    const std::string renamed = replaced(chest, "chest", "box");
    EXPECT_FALSE(merge_texts(manifest + chest, manifest + chest + "rotation = 9\n", manifest + lamp));
    EXPECT_EQ(merge_texts(manifest + chest, manifest + chest + "rotation = 9\n", manifest + renamed),
              manifest + renamed + "rotation = 9\n");
}

/// Each placement is edited by one side at most, so the right result is known. A merge may give up, but not err.
TEST(Merging, RandomEditsOfDifferentPlacementsGiveBothOrNothing) {
    Dice dice(11);
    int merged_count = 0;
    for (int round = 0; round < 300; ++round) {
        std::array<std::string, 4> texts = {manifest, manifest, manifest, manifest};
        auto& [base, mine, theirs, both] = texts;
        for (int x = 0; x < 12; ++x) {
            const std::array<std::string, 4> edits = {"", place_at(x + 100), place_at(x, "scale = 2\n"),
                                                      place_at(x) + place_at(x + 200)};
            const int editor = dice.below(8);
            const std::string edited = editor < 2 ? edits[dice.below(edits.size())] : place_at(x);
            base += place_at(x);
            mine += editor == 0 ? edited : place_at(x);
            theirs += editor == 1 ? edited : place_at(x);
            both += edited;
        }
        if (const std::optional<std::string> merged = merge_texts(base, mine, theirs)) {
            ASSERT_TRUE(std::ranges::is_permutation(*merged, both)) << mine << "----" << theirs << "----" << *merged;
            ++merged_count;
        }
    }
    EXPECT_GT(merged_count, 290);
}

class SharedLevel : public SmallProject {
protected:
    SharedLevel() {
        write("art/a.level.toml", base);
        editing::Document document = open_level();
        document.add_terrain();
        document.save();
        base = document.text();
    }

    [[nodiscard]] editing::Document open_level() const { return {path("art").string(), {level, "a.level.toml"}}; }

    static void move_to(editing::Document& document, std::size_t placement, float x) {
        editing::SourceLevel draft = document.level();
        draft.placements[placement].position.x = x;
        document.change("Move", draft);
    }

    std::string base = manifest + place_at(1) + place_at(2);
    std::string level = path("art/a.level.toml").string();
};

TEST_F(SharedLevel, SavingMergesWhatAnotherEditorHasSaved) {
    editing::Document mine = open_level();
    editing::Document theirs = open_level();
    move_to(mine, 0, 10);
    mine.sculpt({editing::BrushKind::Raise, 4, 2}, {-20, 0, 0}, 1);
    move_to(theirs, 1, 20);
    theirs.sculpt({editing::BrushKind::Raise, 4, 2}, {20, 0, 0}, 1);
    EXPECT_THAT(theirs.save(), IsEmpty());
    EXPECT_THAT(mine.save(), IsEmpty());
    EXPECT_EQ(read("art/a.level.toml"), replaced(replaced(base, "[1, 0, 0]", "[10, 0, 0]"), "[2, 0, 0]", "[20, 0, 0]"));
    for (const float x : {-20.0F, 20.0F}) {
        EXPECT_NEAR(open_level().terrain()->height(x, 0), 2, 0.01);
    }
}

TEST_F(SharedLevel, PaintIsRecoveredAndMergedUnlessItOverlaps) {
    const auto painted = [this](float x) {
        editing::Document document = open_level();
        document.paint({editing::BrushKind::Paint, 4, 2, 1}, {x, 0, 0}, 1);
        return document;
    };
    painted(0).save();
    editing::Document overlapping = painted(21);
    editing::Recovery(level).keep(painted(-20).unsaved_work());
    painted(20).save();
    EXPECT_FALSE(overlapping.merge_from_disk());
    editing::Document document = open_level();
    document.recover(editing::Recovery(level).found().value());
    EXPECT_THAT(document.save(), IsEmpty());
    const Image splat = pipeline::read_image(pipeline::as_bytes(read("art/a_splat.png")), {});
    for (const int x : {-20, 0, 20}) {
        EXPECT_NEAR(splat.texels[256 * 512 + 4 * (x + 64)][1], 255 * (1 - std::exp(-2)), 2);
    }
}

TEST_F(SharedLevel, MergedWorkIsOneStepAndAReplacedMapIsAConflict) {
    editing::Document mine = open_level();
    move_to(mine, 0, 10);
    mine.sculpt({editing::BrushKind::Raise, 4, 2}, {}, 1);
    write("art/other.png", read("art/a_heights.png"));
    write("art/a.level.toml", replaced(base, "a_heights.png", "other.png"));
    EXPECT_FALSE(mine.merge_from_disk());
    write("art/a.level.toml", base + place_at(3));
    EXPECT_TRUE(mine.merge_from_disk());
    mine.undo();
    EXPECT_FALSE(mine.is_modified());
    EXPECT_NEAR(mine.terrain()->height(0, 0), 0, 1e-4);
}

TEST_F(SharedLevel, OverlappingEditsKeepBothVersions) {
    editing::Document mine = open_level();
    move_to(mine, 0, 10);
    const std::string theirs = replaced(base, "[1, 0, 0]", "[30, 0, 0]");
    write("art/a.level.toml", theirs);
    EXPECT_FALSE(mine.merge_from_disk());
    EXPECT_THAT(mine.set_aside(), ElementsAre(level + ".conflict"));
    EXPECT_THAT(mine.save(), ElementsAre(level + ".conflict_2"));
    EXPECT_EQ(read("art/a.level.toml"), read("art/a.level.toml.conflict"));
    EXPECT_EQ(read("art/a.level.toml.conflict_2"), theirs);
}

TEST_F(SharedLevel, RecoveredWorkIsMergedWithWhatHasBeenSavedSince) {
    const Words files = names_in("art");
    {
        editing::Document document = open_level();
        move_to(document, 0, 10);
        document.sculpt({editing::BrushKind::Raise, 4, 2}, {}, 1);
        editing::Recovery recovery(level);
        recovery.keep(document.unsaved_work());
        recovery.flush();
        EXPECT_EQ(read("art/a.level.toml.unsaved"), document.text());
        EXPECT_THAT(read("art/a_heights.png.unsaved"), testing::StartsWith("\x89PNG"));
        EXPECT_FALSE(editing::Recovery(level).found()) << "a second editor leaves a running one's work alone";
    }
    write("art/a.level.toml", base + place_at(3));
    {
        editing::Recovery recovery(level);
        editing::Document document = open_level();
        document.recover(recovery.found().value());
        EXPECT_TRUE(document.is_modified());
        EXPECT_EQ(document.text(), replaced(base, "[1, 0, 0]", "[10, 0, 0]") + place_at(3));
        EXPECT_NEAR(document.terrain()->height(0, 0), 2, 0.01);
        recovery.keep(std::nullopt);
    }
    EXPECT_EQ(names_in("art"), files);
}

} // namespace
} // namespace kiln::test
