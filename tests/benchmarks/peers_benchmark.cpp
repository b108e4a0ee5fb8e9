// Runs kiln beside gltfpack and Assimp's command, which must be on the PATH, on the same files.
//     kiln_peers_benchmark [FOLDER]
// The OBJ files are made here. FOLDER is of FBX files, which are converted together.

#include <cmath>
#include <fstream>
#include <numbers>
#include <random>

#include "base/parallel.hpp"
#include "base/paths.hpp"
#include "base/results.hpp"
#include "benchmarks/costs.hpp"
#include "benchmarks/new_folder.hpp"
#include "benchmarks/turns.hpp"
#include "kiln/model.hpp"
#include "os/whole_files.hpp"

namespace kiln::test {
namespace {

namespace fs = std::filesystem;
using Work = std::function<Cost()>;

/// A lumpy ring of twice as many triangles as cells, with a seam in its UVs if it has any.
void write_ring(const std::string& path, int columns, int rows, bool has_uvs_and_normals) {
    const auto point = [=](double column, double row) {
        const glm::dvec2 angles = glm::dvec2(column / columns, row / rows) * (2 * std::numbers::pi);
        const double radius = 0.4 + 0.05 * std::sin(9 * angles.x) * std::cos(5 * angles.y) +
                              0.006 * std::sin(61 * angles.x + 3 * std::sin(23 * angles.y));
        const double out = 1 + radius * std::cos(angles.y);
        return glm::dvec3(out * std::cos(angles.x), radius * std::sin(angles.y), -out * std::sin(angles.x));
    };
    std::ofstream file(path);
    for (int index = 0; index < columns * rows; ++index) {
        const glm::dvec2 cell(glm::ivec2(index % columns, index / columns));
        const glm::dvec3 here = point(cell.x, cell.y);
        file << fmt::format("v {:.6f} {:.6f} {:.6f}\n", here.x, here.y, here.z);
        if (has_uvs_and_normals) {
            const glm::dvec3 normal =
                glm::normalize(glm::cross(point(cell.x + 0.1, cell.y) - here, point(cell.x, cell.y + 0.1) - here));
            file << fmt::format("vn {:.4f} {:.4f} {:.4f}\n", normal.x, normal.y, normal.z);
        }
    }
    for (int index = 0; has_uvs_and_normals && index < (columns + 1) * (rows + 1); ++index) {
        const glm::dvec2 uv =
            glm::dvec2(glm::ivec2(index % (columns + 1), index / (columns + 1))) / glm::dvec2(columns, rows);
        file << fmt::format("vt {:.6f} {:.6f}\n", uv.x, uv.y);
    }
    const auto corner = [=](int column, int row) {
        const int vertex = row % rows * columns + column % columns + 1;
        return has_uvs_and_normals ? fmt::format("{0}/{1}/{0}", vertex, row * (columns + 1) + column + 1)
                                   : std::to_string(vertex);
    };
    for (int index = 0; index < columns * rows; ++index) {
        const int column = index % columns;
        const int row = index / columns;
        file << fmt::format("f {0} {1} {2}\nf {0} {2} {3}\n", corner(column, row), corner(column + 1, row),
                            corner(column + 1, row + 1), corner(column, row + 1));
    }
}

/// Writes triangles that all cut through one another in a cube. They use `points` in all, and then repeat.
void write_heap(const std::string& path, int triangles, int points) {
    std::mt19937 random(static_cast<unsigned>(points));
    std::ofstream file(path);
    for (int point = 0; point < points; ++point) {
        const std::array place = {random() % 100'000, random() % 100'000, random() % 100'000};
        file << fmt::format("v 0.{:05} 0.{:05} 0.{:05}\n", place[0], place[1], place[2]);
    }
    for (int first = 0; first < 3 * triangles; first += 3) {
        file << fmt::format("f {} {} {}\n", first % points + 1, first % points + 2, first % points + 3);
    }
}

/// Prints a row for each of `own`. All take turns, and each gets the median of its times and the largest of its peaks.
void compare(const std::vector<std::pair<std::string, Work>>& own, const Work& other, int rounds) {
    std::vector<double> megabytes(own.size() + 1);
    std::vector<std::function<void()>> works;
    for (std::size_t index = 0; index <= own.size(); ++index) {
        works.emplace_back([&, index] {
            megabytes[index] = std::max(megabytes[index], (index < own.size() ? own[index].second : other)().megabytes);
        });
    }
    const std::vector<double> times = time_in_turns(1, works, rounds);
    for (std::size_t index = 0; index < own.size(); ++index) {
        fmt::print("| {} | {:.2f} s, {:.0f} MB | {:.2f} s, {:.0f} MB | {:.2f} | {:.2f} |\n", own[index].first,
                   times[index] / 1e6, megabytes[index], times.back() / 1e6, megabytes.back(),
                   times.back() / times[index], megabytes.back() / megabytes[index]);
    }
    std::fflush(stdout);
}

void compare(const std::string& title, const Work& own, const Work& other, int rounds) {
    compare({{title, own}}, other, rounds);
}

Work converting(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {KILN_PROGRAM, "convert", "-o", "out"});
    return [arguments] {
        fs::remove_all("out");
        return run(arguments);
    };
}

void compare_efforts(const std::string& title, const std::vector<std::string>& files, const Work& other, int rounds) {
    std::vector<std::string> fast = files;
    fast.emplace_back("--effort=fast");
    compare({{title, converting(files)}, {title + "; --effort fast", converting(fast)}}, other, rounds);
}

void compare_with_gltfpack(const std::string& title, const std::string& file) {
    compare(
        title + ", one LOD; gltfpack", converting({file, "--lods", "1"}),
        [&file] { return run({"gltfpack", "-i", file, "-o", "other.glb"}); }, 7);
    converting({file})();
    const Model model = pipeline::require(open_file<Model>("out/" + file + ".kmodel"));
    const auto each_lod = [&] {
        Cost largest;
        for (std::size_t lod = 0; lod < model.lod_count(); ++lod) {
            const double share =
                static_cast<double>(model.lod(lod).triangles) / static_cast<double>(model.lod(0).triangles);
            largest.megabytes =
                std::max(largest.megabytes,
                         run({"gltfpack", "-i", file, "-o", "other.glb", "-si", fmt::format("{:f}", share)}).megabytes);
        }
        return largest;
    };
    compare_efforts(fmt::format("{}, {} LODs; gltfpack -si for each", title, model.lod_count()), {file}, each_lod, 3);
}

void compare_with_assimp(const fs::path& folder) {
    std::vector<std::string> files;
    std::ofstream list("files");
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        if (pipeline::extension_of(entry.path().string()) == "fbx") {
            files.push_back(entry.path().string());
            list << files.back() << '\0' << "other/" << entry.path().stem().string() << ".glb" << '\0';
        }
    }
    list.close();
    const auto exporting = [] {
        fs::remove_all("other");
        fs::create_directory("other");
        return run({"xargs", "-0", "-a", "files", "-n", "2", "-P", std::to_string(pipeline::core_count()), "assimp",
                    "export"});
    };
    compare_efforts(fmt::format("{} FBX files, all LODs and textures; assimp export", files.size()), files, exporting,
                    7);
}

void measure(const fs::path& fbx_folder) {
    fmt::print("| Input; the other | kiln | The other | Times as long | Times the memory |\n|---|---|---|---|---|\n");
    if (!fbx_folder.empty()) {
        compare_with_assimp(fbx_folder);
    }
    write_ring("full.obj", 1000, 500, true);
    write_ring("bare.obj", 1000, 500, false);
    compare_with_gltfpack("A million triangles with UVs and normals", "full.obj");
    compare_with_gltfpack("A million with only positions", "bare.obj");
    for (const bool repeats : {false, true}) {
        write_heap("heap.obj", 30'000, repeats ? 3000 : 90'000);
        write_heap("large.obj", 300'000, repeats ? 3000 : 900'000);
        compare(fmt::format("30,000 {} triangles; kiln on 300,000", repeats ? "repeated" : "intersecting"),
                converting({"heap.obj"}), converting({"large.obj"}), 1);
    }
    write_ring("large.obj", 3200, 1563, true);
    compare("A million, one LOD; kiln on ten million", converting({"full.obj", "--lods", "1"}),
            converting({"large.obj", "--lods", "1"}), 3);
    compare("A million, all LODs; kiln on ten million", converting({"full.obj"}), converting({"large.obj"}), 1);
}

} // namespace
} // namespace kiln::test

int main(int count, char** arguments) {
    const std::filesystem::path folder = count > 1 ? std::filesystem::absolute(arguments[1]) : "";
    return kiln::test::run_in_new_folder([&folder] { kiln::test::measure(folder); });
}
