#include <cstring>
#include <set>

#include "kiln/skinning.hpp"
#include "support/characters.hpp"
#include "support/small_project.hpp"

namespace kiln::test {
namespace {

class Interleaving : public SmallProject {
protected:
    Interleaving() {
        Arm dual = shaped_arm();
        use_dual_quaternions(dual);
        write("art/arm.fbx", Arm().file.binary());
        write("art/dual.fbx", dual.file.binary());
        write("art/far.obj", obj(art::sphere(900, 30, 30)));
        write("art/painted.obj",
              "v 0 0 0 1 0 0\nv 1 0 0 0 1 0\nv 0 1 0 0 0 1\nvt 0 0\nvt 300.25 0\nvt 0 -7\nf 1/1 2/2 3/3\n");
    }

    static std::string layout_of(const Mesh& mesh) {
        std::string text;
        for (std::size_t index = 0; index < mesh.stream_count(); ++index) {
            if (const VertexStream stream = mesh.stream(index); stream.attribute != Attribute::DualQuaternion) {
                text += fmt::format("{}{}@{} ", stream.offset_in_vertex == 0 ? fmt::format("[{}] ", stream.stride) : "",
                                    to_string(stream.format), stream.offset_in_vertex);
            }
        }
        return text;
    }

    const Words rigid = {"cube.obj", "props/a.obj", "far.obj", "painted.obj"};
    const Words skinned = {"arm.fbx", "dual.fbx"};
};

TEST_F(Interleaving, AllRigidMeshesHaveOneLayoutAndAllSkinnedOnesAnother) {
    build({"--layout", "interleaved"});
    const std::string second = "[28] unorm1010102@0 unorm1010102@4 float32x2@8 uint16x2@16 unorm16x4@20 ";
    for (const std::string& name : rigid) {
        EXPECT_EQ(layout_of(mesh(name)), "[12] float32x3@0 " + second) << name;
        EXPECT_EQ(mesh(name).data().size() % 4, 0U);
    }
    for (const std::string& name : skinned) {
        EXPECT_EQ(layout_of(mesh(name)),
                  "[48] float32x3@0 uint16x4@12 unorm16x4@20 uint16x4@28 unorm16x4@36 " + second);
    }
    build({"--layout", "interleaved", "--influences", "4"});
    EXPECT_EQ(layout_of(mesh("dual.fbx")), "[32] float32x3@0 uint16x4@12 unorm16x4@20 " + second);
}

TEST_F(Interleaving, TheBytesAreWhereTheDocsSay) {
    build({"--layout", "interleaved"});
    const Mesh painted = mesh("painted.obj");
    std::set<std::array<float, 4>> found;
    for (std::size_t vertex = 0; vertex < 3; ++vertex) {
        glm::vec3 position;
        glm::vec2 uv;
        std::array<std::uint16_t, 4> color{};
        const std::byte* second = &painted.data()[painted.find_stream(Attribute::Normal)->buffer_start + 28 * vertex];
        std::memcpy(&position, &painted.data()[12 * vertex], sizeof position);
        std::memcpy(&uv, second + 8, sizeof uv);
        std::memcpy(color.data(), second + 20, sizeof color);
        found.insert({position.x, position.y, uv.x, static_cast<float>(color[1])});
    }
    EXPECT_EQ(found, (std::set<std::array<float, 4>>{{0, 0, 0, 0}, {1, 0, 300.25, 65535}, {0, 1, 0, 0}}));
}

TEST_F(Interleaving, MeshesPoseVerifyAndPackAsOthersDo) {
    build();
    const Exported compact = posed("dual.fbx", "Bend", 0.5);
    build({"--layout", "interleaved", "--pack", "art.kpack", "--compress"});
    EXPECT_TRUE(has_point(posed("arm.fbx", "Bend", 0.5), Arm::tip(45)));
    EXPECT_TRUE(has_bounds(posed("dual.fbx", "Bend", 0.5), compact.low(), compact.high()));
    EXPECT_EQ(kiln({"verify", "art.kpack", "--source", "art"}).status, 0);
    EXPECT_EQ(kiln({"unpack", "art.kpack", "-o", "again"}).status, 0);
    for (const std::string name : {"far.obj.0.kmesh", "dual.fbx.0.kmesh", "painted.obj.0.kmesh"}) {
        EXPECT_TRUE(read("again/" + name) == read("out/" + name)) << name;
    }
}

TEST_F(Interleaving, ALoneTriangleOfAnyLayoutFillsWholeWords) {
    build();
    EXPECT_EQ(mesh("painted.obj").data().size() % 4, 0U);
    EXPECT_EQ(mesh("painted.obj").lod(0).triangle_count(), 1U);
}

} // namespace
} // namespace kiln::test
