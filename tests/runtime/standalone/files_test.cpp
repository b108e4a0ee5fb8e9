#include <filesystem>
#include <fstream>
#include <random>

#include <gmock/gmock.h>

#include "kiln/dynamic_texture.hpp"
#include "kiln/world.hpp"

namespace kiln::test {
namespace {

namespace fs = std::filesystem;

std::string kept(const std::string& name) {
    return KILN_SOURCE_DIR "/tests/formats/" + name;
}

/// A fresh folder whose name is not ASCII.
class Files : public testing::Test {
protected:
    Files() { fs::create_directory(root); }
    ~Files() override {
        std::error_code ignored;
        fs::remove_all(root, ignored);
    }

    [[nodiscard]] fs::path path(const std::string& name) const {
        return root / std::u8string(name.begin(), name.end());
    }
    [[nodiscard]] std::string text(const std::string& name) const {
        const std::u8string own = path(name).u8string();
        return {own.begin(), own.end()};
    }

    /// A texture that is large enough to be mapped, with that value in each byte.
    static Result<void> save_texture(const std::string& file, std::uint8_t value) {
        DynamicTexture texture = DynamicTexture::create(128, 128).value();
        return texture.set_texels(std::vector<std::uint8_t>(128 * 128 * 4, value)).and_then([&] {
            return texture.save(file);
        });
    }
    static int value_of(const Handle<Texture>& texture) { return std::to_integer<int>(texture->mip(0).data.back()); }

    fs::path root =
        fs::temp_directory_path() / fs::path(u8"kiln-größe-模型-").concat(std::to_string(std::random_device()()));
    Mounts mounts;
    ResourceCache cache{mounts};
};

TEST_F(Files, AFolderIsListedWithSlashesAndNamesThatAreNotAscii) {
    fs::create_directories(path("été/.hidden"));
    std::ofstream(path("été/日本.txt")) << "sun";
    std::ofstream(path("été/.hidden/a.txt")) << "a";
    std::ofstream(path("empty.txt")).flush();
    ASSERT_TRUE(mounts.add(text("")));
    EXPECT_THAT(mounts.names().value(), testing::ElementsAre("empty.txt", "été/日本.txt"));
    EXPECT_EQ(mounts.open("été/日本.txt")->blob.bytes().size(), 3U);
    EXPECT_EQ(mounts.open("empty.txt")->blob.bytes().size(), 0U);
    EXPECT_EQ(mounts.open("none/none.txt").error().code, ErrorCode::NotFound);
    EXPECT_EQ(mounts.open("été").error().cause, "it is a folder");
    EXPECT_EQ(mounts.open("..\\other").error().code, ErrorCode::WrongName);
    EXPECT_FALSE(mounts.open("CON"));
}

TEST_F(Files, APathMayBeLongerThanWindowsOnceAllowed) {
    const std::string name = std::string(245, 'n') + ".ktex";
    ASSERT_TRUE(save_texture(text(name), 7));
    ASSERT_TRUE(mounts.add(text("")));
    EXPECT_EQ(value_of(cache.load<Texture>(name).value()), 7);
    EXPECT_THAT(mounts.names().value(), testing::ElementsAre(name));
}

TEST_F(Files, AFileThatIsInUseCanBeReplacedAndReloaded) {
    ASSERT_TRUE(save_texture(text("a.ktex"), 1));
    ASSERT_TRUE(mounts.add(text("")));
    const Handle<Texture> old = cache.load<Texture>("a.ktex").value();
    EXPECT_THAT(cache.reload().changed, testing::IsEmpty());
    ASSERT_TRUE(save_texture(text("a.ktex"), 2));
    EXPECT_THAT(cache.reload().changed, testing::ElementsAre("a.ktex"));
    EXPECT_EQ(value_of(old), 1);
    EXPECT_EQ(value_of(cache.load<Texture>("a.ktex").value()), 2);
    EXPECT_EQ(save_texture(text("none/a.ktex"), 3).error().code, ErrorCode::Unwritable);
}

TEST_F(Files, AMountedPackCanBeMovedAsideAndReplaced) {
    fs::copy_file(kept("v1/plain.kpack"), path("game.kpack"));
    ASSERT_TRUE(mounts.add(text("game.kpack")));
    const Handle<Mesh> old = cache.load<Mesh>("sprout.fbx.0.kmesh").value();
    fs::rename(path("game.kpack"), path("old.kpack"));
    fs::copy_file(kept("v2/compressed.kpack"), path("game.kpack"));
    EXPECT_THAT(cache.reload().errors, testing::IsEmpty());
    EXPECT_TRUE(cache.load<Model>("arm.fbx.kmodel"));
    EXPECT_TRUE(std::ranges::equal(old->data(), open_file<Mesh>(kept("v1/files/sprout.fbx.0.kmesh"))->data()));
}

TEST_F(Files, AModelFindsItsMeshBesideItWhateverSeparatesItsPath) {
    const Model tile = open_file<Model>(fs::path(kept("v1/files/tile.obj.kmodel")).make_preferred().string()).value();
    EXPECT_EQ(open_mesh(tile, 0).value().vertex_count(), 25U);
}

// Each entry's hash is checked, so every codec gives the bytes that it gave where the pack was made.
TEST(KeptPacks, EveryEntryUnpacksToItsHash) {
    for (const char* name :
         {"v1/plain.kpack", "v1/compressed.kpack", "v2/compressed.kpack", "v2/recoded.kpack", "v2/interleaved.kpack"}) {
        const Pack pack = Pack::open(kept(name)).value();
        EXPECT_GT(pack.entry_count(), 2U);
        for (std::size_t index = 0; index < pack.entry_count(); ++index) {
            const PackEntry entry = pack.entry(index).value();
            EXPECT_EQ(hash_bytes(pack.read(entry).value().bytes()), entry.hash) << name << " " << entry.name;
        }
    }
}

TEST(KeptPacks, ALevelLoadsAndARayHitsAPosedCharacter) {
    Mounts mounts;
    ASSERT_TRUE(mounts.add(kept("v1/compressed.kpack")));
    ResourceCache cache(mounts);
    World yard = World::load(cache, "yard.level.toml.klevel").value();
    EXPECT_TRUE(yard.terrain() != nullptr && yard.room_at({20, 1, 0}));

    World world(cache);
    Animator& animator = world.scene().animator(world.scene().add(cache.load<Model>("sprout.fbx.kmodel").value()));
    ASSERT_TRUE(animator.bind(cache.load<AnimationSet>("sprout.fbx.kanim").value()) && animator.play("Bow"));
    world.update(0.5F);
    // Bones of 0.22 m, of which each after the first is then bent by 30 degrees. The last is level, and the top is at 1
    // m.
    const glm::vec3 neck(0, 0.22 * (1 + std::sqrt(0.75) + 0.5), 0.22 * (0.5 + std::sqrt(0.75)));
    EXPECT_NEAR(world.raycast({neck + glm::vec3(0, 0, 5), {0, 0, -1}}).value().distance, 5 - 0.34, 0.01);
}

} // namespace
} // namespace kiln::test
