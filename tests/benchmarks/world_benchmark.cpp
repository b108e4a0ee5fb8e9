// The quadtree against looking at each box, particles against a pass over their memory, and levels of two sizes.

#include <fstream>

#include <benchmark/benchmark.h>

#include "base/results.hpp"
#include "benchmarks/new_folder.hpp"
#include "benchmarks/turns.hpp"
#include "image/image.hpp"
#include "kiln/quadtree.hpp"
#include "kiln/world.hpp"
#include "make_art/obj_text.hpp"
#include "os/process.hpp"
#include "os/whole_files.hpp"
#include "support/dice.hpp"

namespace kiln::test {
namespace {

using pipeline::require;

void measure_quadtree() {
    constexpr std::uint32_t count = 100'000;
    Dice dice;
    const auto box_of = [&dice](double half) {
        const glm::vec3 centre{dice.between(-1000, 1000), dice.between(0, 10), dice.between(-1000, 1000)};
        return Box{centre, centre}.grown(glm::vec3(static_cast<float>(half)));
    };
    std::vector<Box> boxes(count);
    std::vector<Box> areas(1000);
    std::generate(boxes.begin(), boxes.end(), [&] { return box_of(dice.between(0.3, 2)); });
    std::generate(areas.begin(), areas.end(), [&] { return box_of(10); });
    Quadtree tree;
    for (std::uint32_t id = 0; id < count; ++id) {
        tree.set(id, boxes[id]);
    }
    std::vector<std::uint32_t> found;
    std::array<std::size_t, 2> totals{};
    const auto with_tree = [&] {
        for (std::uint32_t id = 0; id < count; id += 10) {
            const glm::vec3 step{dice.between(-1, 1), 0, dice.between(-1, 1)};
            tree.set(id, boxes[id] = {boxes[id].min + step, boxes[id].max + step});
        }
        for (const Box& area : areas) {
            tree.find(area, found);
            totals[0] += found.size();
        }
    };
    const auto by_force = [&] {
        for (const Box& area : areas) {
            totals[1] +=
                std::count_if(boxes.begin(), boxes.end(), [&area](const Box& box) { return box.overlaps(area); });
        }
    };
    const std::vector<double> times = time_in_turns(1, {with_tree, by_force}, 7);
    if (totals[0] != totals[1]) {
        throw std::runtime_error("the quadtree and brute force find different boxes");
    }
    fmt::print(
        "100,000 boxes, 10,000 moves and 1,000 queries: {:.2f} ms; brute force, queries alone: {:.0f} ms; {:.0f} times "
        "as fast\n",
        times[0] / 1000, times[1] / 1000, times[1] / times[0]);
}

void measure_particles() {
    Emitter emitter({.rate = 20'000, .life = {4, 6}, .gravity = {0, -9, 0}, .drag = 0.5F, .capacity = 200'000});
    const auto update = [&emitter] { emitter.update(1.0F / 60, glm::mat4(1.0F)); };
    for (int step = 0; step < 600; ++step) {
        update();
    }
    std::vector<std::array<float, 16>> memory(emitter.size() / detail::ParticleBlock::width *
                                              sizeof(detail::ParticleBlock) / 64);
    const auto pass = [&memory] {
        for (std::array<float, 16>& line : memory) {
            std::for_each(line.begin(), line.end(), [](float& value) { value += 1.0F; });
        }
        benchmark::DoNotOptimize(memory.data());
        benchmark::ClobberMemory();
    };
    const std::vector<double> times = time_in_turns(50, {update, pass});
    fmt::print("{} particles, with births and deaths: {:.0f} µs; adding 1 to as many floats: {:.0f} µs; {:.2f} times\n",
               emitter.size(), times[0], times[1], times[0] / times[1]);
}

void write_level(const std::string& folder, int count) {
    std::filesystem::create_directory(folder);
    std::ofstream(folder + "/rock.obj") << art::obj_text({{"Rock", art::sphere(0.5, 8, 12)}});
    pipeline::Image heights{65, 65, std::vector<pipeline::Texel>(std::size_t{65} * 65)};
    Dice dice;
    std::generate(heights.texels.begin(), heights.texels.end(),
                  [&dice] { return pipeline::Texel{static_cast<std::uint8_t>(dice.below(256)), 0, 0, 255}; });
    std::ofstream(folder + "/land.png") << pipeline::as_text(write_png(heights));
    std::ofstream level(folder + "/a.level.toml");
    level << "objects.rock = 'rock.obj'\nterrain = { heightmap = 'land.png', size = [2000, 9, 2000], shadow_size = 256 "
             "}\n";
    for (int index = 0; index < count; ++index) {
        const glm::dvec3 values{dice.between(-999, 999), dice.between(-999, 999), dice.between(0, 360)};
        level << fmt::format(
            "[[place]]\nobject = 'rock'\nposition = [{:.2f}, 0, {:.2f}]\nrotation = {:.0f}\non_ground = true\n",
            values.x, values.y, values.z);
    }
}

void measure_levels() {
    const auto cook = [](const std::string& folder) {
        return [folder] {
            std::filesystem::remove_all(folder + "-out");
            if (!pipeline::os::succeeds({KILN_PROGRAM, "build", folder, "-o", folder + "-out"})) {
                throw std::runtime_error("the build failed");
            }
        };
    };
    const auto load = [](const std::string& folder) {
        return [folder] {
            Mounts mounts;
            require(mounts.add(folder + "-out"));
            ResourceCache cache(mounts);
            require(World::load(cache, "a.level.toml.klevel"));
        };
    };
    write_level("small", 10'000);
    write_level("large", 100'000);
    const auto print = [](const char* what, const std::vector<double>& times) {
        fmt::print("{} 10,000 placements: {:.1f} ms; 100,000: {:.1f} ms; {:.1f} times\n", what, times[0] / 1000,
                   times[1] / 1000, times[1] / times[0]);
    };
    print("Cooking", time_in_turns(1, {cook("small"), cook("large")}, 5));
    print("Loading", time_in_turns(1, {load("small"), load("large")}));
}

} // namespace
} // namespace kiln::test

int main() {
    return kiln::test::run_in_new_folder([] {
        kiln::test::measure_quadtree();
        kiln::test::measure_particles();
        kiln::test::measure_levels();
    });
}
