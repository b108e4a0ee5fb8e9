// What automatic LODs cost in quality and save in time.
//     kiln_render_benchmark field|trees OUT
// OUT is a build. `field` draws its models in rows, at full detail and with automatic LODs. `trees` measures, for each
// LOD of each model, how much of the full model's silhouette it keeps at the distance at which it is first chosen.

#include <cmath>
#include <numeric>

#include "base/results.hpp"
#include "benchmarks/new_folder.hpp"
#include "benchmarks/turns.hpp"
#include "kiln/offscreen.hpp"
#include "kiln/renderer.hpp"
#include "os/whole_files.hpp"

namespace kiln::test {
namespace {

using pipeline::require;

struct Bench {
    Offscreen context = require(Offscreen::create());
    Renderer renderer = require(Renderer::create());
    Mounts mounts;
    ResourceCache cache{mounts, {.budget = 1 << 30}};
    std::vector<Handle<Model>> models;

    explicit Bench(const std::string& folder) {
        require(mounts.add(folder));
        for (const std::string& name : require(mounts.names())) {
            if (name.ends_with(".kmodel")) {
                models.push_back(require(cache.load<Model>(name)));
            }
        }
        if (models.empty()) {
            pipeline::fail(pipeline::Code::CookedFile, "{} holds no model", folder);
        }
    }

    Picture draw(Scene& scene, const Camera& camera, const Environment& environment) {
        require(renderer.draw(scene, camera, environment));
        return renderer.read_picture();
    }
};

double decibels(const Picture& one, const Picture& other) {
    const double squares =
        std::inner_product(one.rgba.begin(), one.rgba.end(), other.rgba.begin(), 0.0, std::plus(),
                           [](double left, double right) { return (left - right) * (left - right); });
    // Alpha is the same in both, and does not count.
    return 10 * std::log10(255.0 * 255.0 * 0.75 * static_cast<double>(one.rgba.size()) / squares);
}

void measure_field(Bench& bench) {
    constexpr int side = 20;
    constexpr float spacing = 2.5F;
    Scene scene(bench.cache);
    for (int index = 0; index < side * side; ++index) {
        const Handle<Model>& model = bench.models[index % bench.models.size()];
        const Box box = model->bounds();
        const float scale = 2 / std::max({box.size().x, box.size().y, box.size().z});
        const glm::quat turn = glm::angleAxis(static_cast<float>(index), glm::vec3(0, 1, 0));
        const glm::vec3 foot((box.min.x + box.max.x) / 2, box.min.y, (box.min.z + box.max.z) / 2);
        const glm::vec3 place = glm::vec3(glm::ivec3(index % side - side / 2, 0, -index / side)) * spacing;
        scene.add(model, {place - turn * foot * scale, turn, glm::vec3(scale)});
    }
    Camera camera{.position = {0.0F, 4.0F, 7.0F}};
    camera.look_at({0.0F, 0.0F, -10.0F});
    std::array<Picture, 2> pictures;
    std::array<double, 2> triangles{};
    const auto frame = [&](std::size_t automatic) {
        return [&, automatic] {
            scene.settings().pixel_error = static_cast<float>(automatic);
            pictures[automatic] = bench.draw(scene, camera, {});
            triangles[automatic] = static_cast<double>(bench.renderer.stats().triangles);
        };
    };
    const std::vector<double> times = time_in_turns(1, {frame(0), frame(1)}, 5);
    fmt::print(
        "{} instances: {:.0f} of {:.0f} triangles ({:.1f}%), {:.1f} dB, {:.0f} ms against {:.0f} ({:.1f} times as "
        "fast)\n",
        bench.renderer.stats().instances, triangles[1], triangles[0], 100 * triangles[1] / triangles[0],
        decibels(pictures[0], pictures[1]), times[1] / 1000, times[0] / 1000, times[0] / times[1]);
}

/// As shares of the first picture's cover: how much of it the second has in the same pixels, and all that the second
/// has.
glm::dvec2 compare_cover(const Picture& full, const Picture& coarse) {
    double all = 0.0;
    glm::dvec2 sums(0.0);
    for (std::size_t alpha = 3; alpha < full.rgba.size(); alpha += 4) {
        all += full.rgba[alpha];
        sums += glm::dvec2(std::min(full.rgba[alpha], coarse.rgba[alpha]), coarse.rgba[alpha]);
    }
    return sums / all;
}

/// The mean over four sides, in the part of a picture 720 pixels high that the model is in.
glm::dvec2 silhouette_kept(Bench& bench, const Handle<Model>& model, std::size_t lod) {
    const Environment bare{.sun = {.shadows = false}, .backdrop = glm::vec4(0.0F)};
    Scene scene(bench.cache, {.hysteresis = 0.0F});
    const InstanceId id = scene.add(model);
    const glm::vec3 centre = (model->bounds().min + model->bounds().max) / 2.0F;
    const float radius = glm::length(model->bounds().size()) / 2;
    const float pixel = View(Camera()).pixel_growth;
    const float distance = radius + 1.001F * model->lod(lod).error / pixel;
    const auto side = static_cast<std::uint32_t>(std::min(2.2F * radius / (distance * pixel) + 4, 720.0F));
    Camera camera{.field_of_view = 2 * glm::degrees(std::atan(pixel * static_cast<float>(side) / 2)),
                  .near_distance = distance / 100,
                  .far_distance = distance + 2 * radius,
                  .size = {side, side}};
    glm::dvec2 sum(0.0);
    for (const float turn : {0.3F, 1.9F, 3.5F, 5.1F}) {
        camera.position = centre + distance * glm::normalize(glm::vec3(std::sin(turn), 0.15F, std::cos(turn)));
        camera.look_at(centre);
        scene.set_lod(id, 0);
        const Picture full = bench.draw(scene, camera, bare);
        scene.set_lod(id, std::nullopt);
        sum += compare_cover(full, bench.draw(scene, camera, bare));
        if (scene.lod(id) < lod) {
            pipeline::fail(pipeline::Code::Internal, "LOD {} was not chosen", lod);
        }
    }
    return sum / 4.0;
}

void measure_trees(Bench& bench) {
    for (const Handle<Model>& model : bench.models) {
        fmt::print("{}:", bench.cache.name(model.ref()));
        for (std::size_t lod = 1; lod < model->lod_count(); ++lod) {
            const glm::dvec2 shares = 100.0 * silhouette_kept(bench, model, lod);
            fmt::print("\n  {} triangles keep {:.0f}%, and cover {:.0f}%", model->lod(lod).triangles, shares.x,
                       shares.y);
        }
        fmt::print("\n");
    }
}

} // namespace
} // namespace kiln::test

int main(int count, char** arguments) {
    if (count != 3) {
        std::puts("usage: kiln_render_benchmark field|trees OUT");
        return 2;
    }
    const std::string folder = std::filesystem::absolute(arguments[2]).string();
    return kiln::test::run_in_new_folder([&] {
        kiln::test::Bench bench(folder);
        (std::string_view(arguments[1]) == "trees" ? kiln::test::measure_trees : kiln::test::measure_field)(bench);
    });
}
