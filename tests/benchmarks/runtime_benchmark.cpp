// Loading, the cache's policy and memory, and collecting a scene, each beside the least that such work can cost.
//     kiln_runtime_benchmark

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <fstream>

#include <benchmark/benchmark.h>
#include <assimp/Exporter.hpp>
#include <assimp/Importer.hpp>

#include "base/results.hpp"
#include "benchmarks/new_folder.hpp"
#include "benchmarks/turns.hpp"
#include "files/cooked_tree.hpp"
#include "kiln/scene.hpp"
#include "make_art/obj_text.hpp"
#include "os/whole_files.hpp"
#include "pack/pack_file.hpp"
#include "pack/packing.hpp"
#include "support/allocations.hpp"
#include "support/importing.hpp"
#include "support/traces.hpp"

namespace kiln::test {
namespace {

namespace fs = std::filesystem;
using benchmark::DoNotOptimize;
using pipeline::require;

/// Into `out/`, and as glTF beside that.
void cook_ball(const std::string& name, int rings, int sides) {
    const std::string text = art::obj_text({{"Ball", art::sphere(1, rings, sides).triangulated()}}, "");
    const pipeline::CookedModel cooked = LoneFile(name).cook(text);
    for (const pipeline::OutputFile& file : cooked.files) {
        pipeline::StagedFile("out/" + file.name, file.bytes).commit();
    }
    Assimp::Importer importer;
    constexpr unsigned weld_and_add_normals = 0x2 | 0x40;
    Assimp::Exporter().Export(importer.ReadFileFromMemory(text.data(), text.size(), weld_and_add_normals, "obj"),
                              "glb2", name + ".glb");
}

void time_loads() {
    pipeline::Diagnostics diagnostics("pack");
    pack_folder("out", pipeline::packable_files("out", {}), {"game.kpack"}, diagnostics).value();
    ::sync();
    Mounts trusted;
    Mounts checked;
    require(trusted.add("game.kpack", Trust::Trusted));
    require(checked.add("game.kpack"));
    // With no budget, each load is a miss, and its pages are given back.
    ResourceCache trusting(trusted, {0});
    ResourceCache checking(checked, {0});
    fmt::print("Microseconds  {:>9}{:>9}{:>7}{:>10}{:>10}{:>7}{:>12}{:>7}{:>10}\n", "trusted", "bare map", "ratio",
               "checked", "read()", "ratio", "new memory", "ratio", "Assimp");
    for (const std::string name : {"10k.obj", "1m.obj"}) {
        const std::string mesh = name + ".0.kmesh";
        const std::string path = "out/" + mesh;
        std::vector<char> buffer(fs::file_size(path));
        const auto map = [&] {
            const int file = ::open(path.c_str(), O_RDONLY);
            void* bytes = ::mmap(nullptr, buffer.size(), PROT_READ, MAP_PRIVATE, file, 0);
            DoNotOptimize(*static_cast<const volatile char*>(bytes) + 0);
            ::munmap(bytes, buffer.size());
            ::close(file);
        };
        const auto read_into = [&](void* bytes) {
            const int file = ::open(path.c_str(), O_RDONLY);
            DoNotOptimize(::read(file, bytes, buffer.size()));
            ::close(file);
        };
        // As a load must: into memory that it takes for the file, and gives back.
        const auto read_anew = [&] {
            void* bytes = ::mmap(nullptr, buffer.size(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
            read_into(bytes);
            ::munmap(bytes, buffer.size());
        };
        const auto quick = time_in_turns(200, {[&] { require(trusting.load<Mesh>(mesh)); }, map});
        const auto whole = time_in_turns(
            5, {[&] { require(checking.load<Mesh>(mesh)); }, [&] { read_into(buffer.data()); }, read_anew});
        const auto assimp =
            time_in_turns(1, {[&] { DoNotOptimize(Assimp::Importer().ReadFile(name + ".glb", 0)); }}, 5);
        fmt::print("{:<14}{:>9.1f}{:>9.1f}{:>7.2f}{:>10.0f}{:>10.0f}{:>7.2f}{:>12.0f}{:>7.2f}{:>10.0f}\n", name,
                   quick[0], quick[1], quick[0] / quick[1], whole[0], whole[1], whole[0] / whole[1], whole[2],
                   whole[0] / whole[2], assimp[0]);
    }
}

void time_opening() {
    Blob mesh = require(Blob::from_file("out/10k.obj.0.kmesh"));
    std::vector<std::function<void()>> works;
    for (const int count : {100, 100'000}) {
        std::vector<pipeline::PackItem> items(count, {"", mesh.bytes().size(), hash_bytes(mesh.bytes())});
        for (int index = 0; index < count; ++index) {
            items[index].name = fmt::format("props/set{:04}/prop{:06}.fbx.0.kmesh", index / 100, index);
        }
        const std::string path = fmt::format("{}.kpack", count);
        pipeline::write_pack_file(path, items, {}, [&mesh](const std::string& /*name*/) { return mesh; });
        works.emplace_back([path, items, next = std::size_t{0}]() mutable {
            Mounts mounts;
            require(mounts.add(path, Trust::Trusted));
            next = (next + 7919) % items.size();
            require(ResourceCache(mounts).load<Mesh>(items[next].name));
        });
    }
    const auto times = time_in_turns(100, works);
    fmt::print("Opening a pack and loading one: {:.0f} us with 100 entries, {:.0f} with 100,000; ratio {:.1f}\n",
               times[0], times[1], times[1] / times[0]);
}

void compare_policies() {
    for (const auto& [name, trace] :
         {std::pair("Zipf", zipf(false)), {"Zipf with scans", zipf(true)}, {"loop", loop()}, {"walk", walk()}}) {
        fmt::print("Hits on {:<16}{:>5.1f}%, and LRU {:>5.1f}%\n", name, cache_hit_rate(trace), lru_hit_rate(trace));
    }
}

double resident_bytes() {
    double mapped = 0;
    double resident = 0;
    std::ifstream("/proc/self/statm") >> mapped >> resident;
    return resident * static_cast<double>(::sysconf(_SC_PAGESIZE));
}

void measure_streaming() {
    constexpr std::uint64_t budget = 32 << 20;
    Dice dice;
    std::vector<std::string> names;
    fs::create_directory("stream");
    for (std::uint64_t bytes = 0; bytes < 10 * budget; bytes += fs::file_size("stream/" + names.back())) {
        DynamicMesh mesh = require(DynamicMesh::create({static_cast<std::uint32_t>(dice.between(100, 20'000)), 3}));
        mesh.edit_positions()[0].x = static_cast<float>(names.size());
        require(mesh.save("stream/" + names.emplace_back(fmt::format("{}.kmesh", names.size()))));
    }
    for (const bool compress : {false, true}) {
        pipeline::Diagnostics diagnostics("pack");
        pack_folder("stream", names, {"stream.kpack", compress}, diagnostics).value();
        Mounts mounts;
        require(mounts.add("stream.kpack"));
        ResourceCache cache(mounts, {budget});
        const double before = resident_bytes();
        double most = 0;
        for (const std::string& name : names) {
            const Handle<Mesh> mesh = require(cache.load<Mesh>(name));
            most = std::max(most, resident_bytes() - before);
        }
        fmt::print("Streaming ten budgets from a {} pack grows memory by {:.2f} budgets\n",
                   compress ? "compressed" : "plain", most / budget);
    }
}

void time_collecting() {
    constexpr int count = 100'000;
    Mounts mounts;
    require(mounts.add("out"));
    ResourceCache cache(mounts);
    Scene scene(cache);
    std::vector<Handle<Model>> models;
    for (int index = 0; index < 20; ++index) {
        const std::string name = fmt::format("prop{}.obj", index);
        cook_ball(name, 20 + index, 30);
        models.push_back(require(cache.load<Model>(name + ".kmodel")));
    }
    Dice dice;
    for (int index = 0; index < count; ++index) {
        scene.add(models[dice.below(models.size())], {{dice.between(-300, 300), 0, dice.between(-300, 300)}});
    }
    // It sees a quarter of the field all round it.
    const Camera camera{.position = {0, 2, 0}, .field_of_view = 58.44F};
    DrawList list;
    scene.collect(camera, list);
    const std::vector<glm::mat4> matrices(count, glm::mat4(1.0F));
    const auto pass = [&matrices] {
        glm::mat4 sum(0.0F);
        for (const glm::mat4& matrix : matrices) {
            sum += matrix;
        }
        DoNotOptimize(sum);
    };
    const auto times = time_in_turns(10, {[&] { scene.collect(camera, list); }, pass});
    const std::size_t before = allocations().value_or(0);
    scene.collect(camera, list);
    const std::size_t allocated = allocations().value_or(0) - before;
    fmt::print(
        "Collecting {} of {} into {} batches: {:.0f} us and {} allocations; summing as many matrices {:.0f} us; ratio "
        "{:.2f}\n",
        list.visible(), count, list.batches().size(), times[0], allocated, times[1], times[0] / times[1]);
}

} // namespace
} // namespace kiln::test

int main() {
    using namespace kiln::test;
    return run_in_new_folder([] {
        cook_ball("10k.obj", 51, 100);
        cook_ball("1m.obj", 501, 1000);
        time_loads();
        time_opening();
        compare_policies();
        measure_streaming();
        time_collecting();
    });
}
