// Writes the models, the images and the level in samples/art:
//     build/bin/make_art samples/art

#include <algorithm>
#include <cmath>
#include <numbers>

#include "image/image.hpp"
#include "make_art/3ds_file.hpp"
#include "make_art/barrow/barrow.hpp"
#include "make_art/fbx_file.hpp"
#include "make_art/obj_text.hpp"
#include "make_art/school.hpp"
#include "os/whole_files.hpp"

namespace kiln::art {
namespace {

constexpr double pi = std::numbers::pi;

/// Planks inside a darker frame, with a brace across them.
pipeline::Image crate_image() {
    constexpr int side = 128;
    constexpr int frame = 14;
    constexpr int plank = 20;
    pipeline::Image image{side, side, {}, {}};
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            const int from_edge = std::min({x, y, side - 1 - x, side - 1 - y});
            const int from_brace = std::abs(x - y);
            const bool raised = from_edge < frame || from_brace < frame * 2 / 3;
            const bool groove =
                raised ? from_edge == frame - 1 : (x - frame) % plank == 0 || from_brace == frame * 2 / 3;
            const int board = (x - frame) / plank;
            const double grain = std::sin(x * 1.3 + 2.0 * std::sin(y * 0.07 + board * 2.0));
            const double light = (groove ? 0.55 : raised ? 0.8 : 1.0) + 0.04 * grain;
            const glm::vec<3, std::uint8_t> color = glm::dvec3(205, 150, 88) * light;
            image.texels.push_back({color.r, color.g, color.b, 255});
        }
    }
    return image;
}

/// Its sails turn once in 60 frames, and then rock in a gust for 30.
File3ds windmill() {
    constexpr int sides = 20;
    const glm::dmat4 z_up = turned(pi / 2, {1, 0, 0});
    const Shape tower =
        lathe({{0, 0}, {1.5, 0}, {1.3, 1.5}, {1.15, 3}, {1.05, 4.5}, {0, 4.5}}, sides).transformed(z_up);
    const Shape roof = lathe({{0, 4.5}, {1.3, 4.5}, {1.0, 5.2}, {0.5, 5.8}, {0, 6.1}}, sides).transformed(z_up);
    const glm::dvec3 hub(0, -1.5, 4.7);
    Shape sails = box({-0.12, -0.15, -0.12}, {0.12, 0.6, 0.12});
    for (int sail = 0; sail < 4; ++sail) {
        sails.add(box({-0.05, -0.05, 0}, {0.05, 0.05, 3.2}).transformed(turned(sail * pi / 2, {0, 1, 0})));
        sails.add(box({0.05, -0.01, 0.7}, {0.75, 0.01, 3.1}).transformed(turned(sail * pi / 2, {0, 1, 0})));
    }
    sails.uvs.clear();
    // The underside is flat, and the wall smooth.
    const auto smooth_wall = [](const Shape& shape, bool flat_top) {
        std::vector<std::uint32_t> groups(shape.faces.size(), 1);
        std::fill_n(groups.begin(), sides, 0);
        std::fill_n(groups.rbegin(), flat_top ? sides : 0, 0);
        return groups;
    };
    File3ds::Node turning{.object = "Sails", .parent = 0, .positions = {{.value = hub}}};
    for (int frame = 10; frame <= 90; frame += 10) {
        const double degrees = frame <= 60 ? 60 : frame == 80 ? -20 : 10;
        turning.rotations.push_back({frame, {0, 1, 0}, static_cast<float>(degrees * pi / 180)});
    }
    return {.materials = {{"Plaster", {0.85F, 0.8F, 0.7F}},
                          {"Thatch", {0.45F, 0.12F, 0.06F}},
                          {"Canvas", {0.6F, 0.45F, 0.25F}}},
            .objects = {{"Tower", tower, "Plaster", smooth_wall(tower, true)},
                        {"Roof", roof, "Thatch", smooth_wall(roof, false)},
                        {"Sails", sails.transformed(moved(hub)), "Canvas", {}, moved(hub)}},
            .nodes = {{.object = "Tower"}, {.object = "Roof", .parent = 0}, turning},
            .last_frame = 90};
}

Shape sprout_body() {
    constexpr int rings = 32;
    std::vector<glm::dvec2> profile = {{0, 0}};
    for (int ring = 0; ring < rings; ++ring) {
        const double height = static_cast<double>(ring) / rings;
        const double head = std::sqrt(std::max(0.0, 0.0225 - (height - 0.85) * (height - 0.85)));
        profile.emplace_back(std::max(head, 0.05 + 0.12 * std::exp(-8 * height)), height);
    }
    profile.emplace_back(0, 1);
    return lathe(profile, 20);
}

/// A stalk with a head, a metre high, on a chain of four bones.
FbxFile sprout() {
    constexpr int bones = 4;
    constexpr double bone_length = 0.22;
    const Shape body = sprout_body();
    FbxFile file;
    const FbxFile::Id mesh = file.add_mesh("Body", body);
    file.add_material(mesh, "Leaf", {0.2, 0.55, 0.12});
    const FbxFile::Id skin = file.add_skin(FbxFile::geometry_of(mesh));
    const FbxFile::Id sway = file.add_take("Sway", 0, 2);
    const FbxFile::Id bow = file.add_take("Bow", 0, 1);
    FbxFile::Id bone = FbxFile::scene_root;
    for (int index = 0; index < bones; ++index) {
        bone = file.add_node(fmt::format("Stalk{}", index), bone, "LimbNode");
        file.set(bone, "Lcl Translation", 0, index == 0 ? 0 : bone_length, 0);
        std::vector<std::int32_t> positions;
        std::vector<double> weights;
        for (std::size_t position = 0; position < body.positions.size(); ++position) {
            const double place = std::min(body.positions[position].y / bone_length, bones - 1.0);
            if (const double weight = 1.0 - std::abs(place - index); weight > 0.0) {
                positions.push_back(static_cast<std::int32_t>(position));
                weights.push_back(weight);
            }
        }
        file.add_cluster(skin, bone, positions, weights, moved({0, index * bone_length, 0}));
        std::vector<FbxFile::Key> swaying;
        std::vector<FbxFile::Key> bowing;
        for (int key = 0; key <= 30 && index > 0; ++key) {
            swaying.push_back({key / 15.0, static_cast<float>(12 * std::sin(2 * pi * key / 30 - 0.7 * index))});
            bowing.push_back({key / 30.0, static_cast<float>(15 - 15 * std::cos(2 * pi * key / 30))});
        }
        if (index > 0) {
            file.animate(sway, bone, "Lcl Rotation", 2, swaying);
            file.animate(bow, bone, "Lcl Rotation", 0, bowing);
        }
    }
    return file;
}

void write_all(const pipeline::Path& folder) {
    const auto write = [&folder](const std::string& name, std::string_view content) {
        pipeline::StagedFile((folder / name).string(), pipeline::as_bytes(content)).commit();
    };
    write("props/crate.obj", obj_text({{"Crate", box({-0.5, 0, -0.5}, {0.5, 1, 0.5}), "Planks"}}, "crate.mtl"));
    write("props/crate.mtl", "newmtl Planks\nKd 1 1 1\nNs 8\nmap_Kd ../textures/crate.png\n");
    write("textures/crate.png", pipeline::as_text(pipeline::write_png(crate_image())));
    write("props/windmill.3ds", windmill().bytes());
    for (const auto& [name, content] : school_files()) {
        write("school/" + name, content);
    }
    write("creatures/sprout.fbx", sprout().binary());
    for (const Files& files : {barrow_actors(), barrow_props(), barrow_textures(), barrow_level()}) {
        for (const auto& [name, content] : files) {
            write("barrow/" + name, content);
        }
    }
}

} // namespace
} // namespace kiln::art

int main(int count, char** arguments) {
    kiln::pipeline::Diagnostics diagnostics("make_art");
    diagnostics.guard([&] { kiln::art::write_all(count > 1 ? arguments[1] : "samples/art"); });
    for (const kiln::pipeline::Diagnostic& diagnostic : diagnostics.all()) {
        std::puts(to_string(diagnostic).c_str());
    }
    return diagnostics.failed() ? 1 : 0;
}
