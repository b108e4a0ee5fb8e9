// Times `kiln build` on 1,000 and on 10,000 generated sources: cooking, from a warm cache, and with nothing to do,
// the last beside Ninja on as many files.
//     kiln_build_benchmark

#include <algorithm>
#include <chrono>
#include <fstream>

#include "benchmarks/costs.hpp"
#include "benchmarks/new_folder.hpp"
#include "benchmarks/turns.hpp"
#include "image/image.hpp"
#include "make_art/obj_text.hpp"
#include "os/whole_files.hpp"

namespace kiln::test {
namespace {

namespace fs = std::filesystem;

/// Props of about 1,000 triangles, a hundred to a folder, which share a material library and an image there. Ninja
/// gets the same inputs, and as many outputs.
void write_sources(int count) {
    constexpr int a_folder = 100;
    std::ofstream ninja("build.ninja");
    ninja << "rule make\n  command = touch $out\n";
    for (int index = 0; index < count; ++index) {
        const std::string folder = fmt::format("props/set{}", index / a_folder);
        if (index % a_folder == 0) {
            const pipeline::Texel color = {static_cast<std::uint8_t>(index / a_folder), 100, 50, 255};
            fs::create_directories("art/" + folder);
            std::ofstream("art/" + folder + "/paints.mtl") << "newmtl paint\nmap_Kd paint.png\n";
            std::ofstream("art/" + folder + "/paint.png")
                << pipeline::as_text(pipeline::write_png({64, 64, std::vector(64 * 64, color), {}}));
            ninja << fmt::format("build made/{0}/paint.png.ktex: make art/{0}/paint.png\n", folder);
        }
        const std::string name = fmt::format("{}/prop{}.obj", folder, index);
        std::ofstream("art/" + name) << art::obj_text({{"Prop", art::sphere(1 + index * 1e-4, 21, 25), "paint"}},
                                                      "paints.mtl");
        ninja << fmt::format(
            "build made/{0}.kmodel made/{0}.0.kmesh: make art/{0} | art/{1}/paints.mtl art/{1}/paint.png\n", name,
            folder);
    }
}

double median(std::vector<double> values) {
    std::sort(values.begin(), values.end());
    return values[values.size() / 2];
}

struct Figures {
    Cost cooking;
    Cost cached;
    Cost idle;
    double ninja = 0.0;
};

Figures measure(int count) {
    constexpr int rounds = 9;
    write_sources(count);
    run({KILN_NINJA});
    ::sync();
    Figures figures{.cooking = run({KILN_PROGRAM, "build", "art", "-o", "out"})};
    run({KILN_PROGRAM, "build", "art", "-o", "out", "--cache", "cache"});
    std::vector<double> fetching;
    for (const char* folder : {"first", "second", "third"}) {
        ::sync();
        figures.cached = run({KILN_PROGRAM, "build", "art", "-o", folder, "--cache", "cache"});
        fetching.push_back(figures.cached.seconds);
    }
    figures.cached.seconds = median(fetching);
    ::sync();
    std::vector<double> own;
    std::vector<double> ninja;
    for (int round = 0; round < rounds; ++round) {
        figures.idle = run({KILN_PROGRAM, "build", "art", "-o", "out"});
        own.push_back(figures.idle.seconds);
        ninja.push_back(run({KILN_NINJA}).seconds);
    }
    figures.idle.seconds = median(own);
    figures.ninja = median(ninja);
    return figures;
}

void report(const Figures& few, const Figures& many) {
    fmt::print("{:<16}{:>22}{:>22}{:>22}\n", "", "1,000 sources", "10,000 sources", "ratio");
    for (const auto& [name, cost] : {std::pair("cooking", &Figures::cooking), std::pair("warm cache", &Figures::cached),
                                     std::pair("nothing to do", &Figures::idle)}) {
        const Cost& small = few.*cost;
        const Cost& large = many.*cost;
        fmt::print("{:<16}{:>11.3f} s{:>6.0f} MB{:>11.3f} s{:>6.0f} MB{:>13.1f}{:>9.1f}\n", name, small.seconds,
                   small.megabytes, large.seconds, large.megabytes, large.seconds / small.seconds,
                   large.megabytes / small.megabytes);
    }
    fmt::print(
        "Of 10,000: nothing to do takes {:.2f} times Ninja's {:.3f} s, and a warm cache is {:.1f} times as fast as "
        "cooking.\n",
        many.idle.seconds / many.ninja, many.ninja, many.cooking.seconds / many.cached.seconds);
}

} // namespace
} // namespace kiln::test

int main() {
    namespace fs = std::filesystem;
    return kiln::test::run_in_new_folder([] {
        const auto measure_in = [top = fs::current_path()](const char* name, int count) {
            fs::create_directories(top / name);
            fs::current_path(top / name);
            return kiln::test::measure(count);
        };
        const kiln::test::Figures few = measure_in("few", 1'000);
        kiln::test::report(few, measure_in("many", 10'000));
    });
}
