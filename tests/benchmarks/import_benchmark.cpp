// Times kiln's readers beside Assimp's ReadFile, with no post-processing, from the file on disk to a scene in memory.
//     kiln_import_benchmark [FILE.fbx ...]
// The OBJ and GLB files, of a million triangles, are made here. The FBX files that are named are timed together.

#include <chrono>
#include <filesystem>
#include <random>

#include <benchmark/benchmark.h>
#include <assimp/Importer.hpp>

#include "make_art/raw_bytes.hpp"
#include "make_art/shape.hpp"
#include "os/whole_files.hpp"
#include "support/importing.hpp"

namespace kiln::test {
namespace {

using Paths = std::vector<std::filesystem::path>;

std::string sphere_text(bool with_uvs_and_normals) {
    const art::Shape ball = art::sphere(1, 501, 1000).triangulated();
    std::string text;
    for (const glm::dvec3& point : ball.positions) {
        text += fmt::format("v {:.6f} {:.6f} {:.6f}\n", point.x, point.y, point.z);
        text += with_uvs_and_normals
                    ? fmt::format("vt {0:.6f} {1:.6f}\nvn {0:.4f} {1:.4f} {2:.4f}\n", point.x, point.y, point.z)
                    : "";
    }
    for (const std::vector<int>& face : ball.faces) {
        text +=
            fmt::format(fmt::runtime(with_uvs_and_normals ? "f {0}/{0}/{0} {1}/{1}/{1} {2}/{2}/{2}\n" : "f {} {} {}\n"),
                        face[0] + 1, face[1] + 1, face[2] + 1);
    }
    return text;
}

/// With normals, UVs and 32-bit indices.
std::string sphere_glb() {
    const art::Shape ball = art::sphere(1, 501, 1000).triangulated();
    std::string points;
    std::string uvs;
    std::string indices;
    for (const glm::dvec3& point : ball.positions) {
        points += art::raw(glm::vec3(point));
        uvs += art::raw(glm::vec2(point));
    }
    for (const std::vector<int>& face : ball.faces) {
        indices += art::raw(face[0], face[1], face[2]);
    }
    const std::string buffer = points + points + uvs + indices;
    std::string json = fmt::format(
        R"({{"asset": {{"version": "2.0"}}, "scene": 0, "scenes": [{{"nodes": [0]}}], "nodes": [{{"mesh": 0}}],
        "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2}}, "indices": 3}}]}}],
        "buffers": [{{"byteLength": {0}}}], "bufferViews": [{{"buffer": 0, "byteLength": {0}}}], "accessors": [
        {{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": {1}, "min": [-1, -1, -1], "max": [1, 1, 1]}},
        {{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": {1}, "byteOffset": {2}}},
        {{"bufferView": 0, "componentType": 5126, "type": "VEC2", "count": {1}, "byteOffset": {3}}},
        {{"bufferView": 0, "componentType": 5125, "type": "SCALAR", "count": {4}, "byteOffset": {5}}}]}})",
        buffer.size(), ball.positions.size(), points.size(), 2 * points.size(), 3 * ball.faces.size(),
        buffer.size() - indices.size());
    json.resize((json.size() + 3) / 4 * 4, ' ');
    const auto word = [](std::size_t size) { return art::raw(static_cast<std::uint32_t>(size)); };
    const std::string chunks =
        word(json.size()) + "JSON" + json + word(buffer.size()) + std::string("BIN\0", 4) + buffer;
    return "glTF" + word(2) + word(12 + chunks.size()) + chunks;
}

double seconds_of(const std::function<void()>& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// The two take turns, so that a busy moment of the machine falls on both. Neither is timed freeing its scene.
void compare(benchmark::State& state, const Paths& files) {
    double own = 0.0;
    double assimp = 0.0;
    while (state.KeepRunning()) {
        for (const std::filesystem::path& path : files) {
            LoneFile file(path.filename().string());
            pipeline::SourceScene scene;
            own += seconds_of([&] { scene = import_file(path.string(), file.context()); });
            Assimp::Importer importer;
            assimp += seconds_of([&] {
                if (importer.ReadFile(path.string(), 0) == nullptr) {
                    state.SkipWithError(importer.GetErrorString());
                }
            });
        }
    }
    state.counters["kiln_ms"] = 1000 * own / static_cast<double>(state.iterations());
    state.counters["assimp_ms"] = 1000 * assimp / static_cast<double>(state.iterations());
    state.counters["times_as_fast"] = assimp / own;
}

void run(const Paths& fbx_files) {
    constexpr int rounds = 5;
    const std::filesystem::path folder =
        std::filesystem::temp_directory_path() / fmt::format("kiln-benchmark-{}", std::random_device()());
    std::vector<std::pair<std::string, Paths>> cases = {{"obj_positions", {folder / "plain.obj"}},
                                                        {"obj_uvs_normals", {folder / "full.obj"}},
                                                        {"glb", {folder / "full.glb"}}};
    pipeline::StagedFile(cases[2].second[0].string(), pipeline::as_bytes(sphere_glb())).commit();
    pipeline::StagedFile(cases[0].second[0].string(), pipeline::as_bytes(sphere_text(false))).commit();
    pipeline::StagedFile(cases[1].second[0].string(), pipeline::as_bytes(sphere_text(true))).commit();
    if (!fbx_files.empty()) {
        cases.emplace_back("fbx", fbx_files);
    }
    for (const auto& [name, files] : cases) {
        const char* const label = name.c_str(); // Older versions of the library take no std::string.
        benchmark::RegisterBenchmark(label, compare, files)->Iterations(rounds)->Unit(benchmark::kMillisecond);
    }
    benchmark::RunSpecifiedBenchmarks();
    std::filesystem::remove_all(folder);
}

} // namespace
} // namespace kiln::test

int main(int count, char** arguments) {
    benchmark::Initialize(&count, arguments);
    kiln::pipeline::Diagnostics diagnostics("kiln_import_benchmark");
    if (!diagnostics.guard([&] { kiln::test::run({arguments + 1, arguments + count}); })) {
        std::puts(to_string(diagnostics.all().front()).c_str());
    }
    return diagnostics.failed() ? 1 : 0;
}
