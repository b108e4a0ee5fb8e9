#include "support/small_project.hpp"

#include <algorithm>

namespace kiln::test {

Words Built::with(const std::string& status) const {
    Words sources;
    for (const nlohmann::json& asset : report.at("assets")) {
        if (asset.at("status") == status) {
            sources.push_back(asset.at("source"));
        }
    }
    EXPECT_EQ(report.at(status), sources.size());
    std::sort(sources.begin(), sources.end());
    return sources;
}

SmallProject::SmallProject() {
    write("art/cube.obj", obj(cube()));
    write("art/props/a.obj", painted_quad("paints.mtl"));
    write("art/props/b.obj", painted_quad("paints.mtl") + "# another\n");
    write("art/props/paints.mtl", "newmtl paint\nKd 1 1 1\nmap_Kd wood.png\n");
    write("art/maps/wood.png", plain_png(red));
}

Built SmallProject::rebuild(const Words& flags, const std::string& output) const {
    Words arguments = {"build", "art", "-o", output, "--report", "report.json"};
    arguments.insert(arguments.end(), flags.begin(), flags.end());
    std::filesystem::remove(path("report.json"));
    const Outcome outcome = kiln(arguments);
    EXPECT_THAT(outcome.status, testing::AnyOf(0, 1)) << outcome.err;
    return {outcome, nlohmann::json::parse(read("report.json"))};
}

std::map<std::string, std::string> SmallProject::clean_build(const Words& flags) const {
    std::filesystem::remove_all(path("clean"));
    rebuild(flags, "clean");
    return files_in("clean");
}

std::string SmallProject::slow_model() {
    return obj(art::sphere(1, 250, 400));
}

} // namespace kiln::test
