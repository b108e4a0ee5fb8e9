#include "support/workspace.hpp"

#include <cstdlib>
#include <fstream>
#include <regex>
#include <sstream>

#include "os/filesystem.hpp"

namespace kiln::test {

namespace fs = std::filesystem;

Workspace::Workspace() : root_(pipeline::os::make_private_folder().string()) {
    // A sanitizer's usual status is 1, which could pass for a refusal.
    set_variable("ASAN_OPTIONS", "exitcode=99");
    set_variable("UBSAN_OPTIONS", "exitcode=99");
}

Workspace::~Workspace() {
    pipeline::os::remove_all(root_.string());
}

void Workspace::write(const std::string& name, const std::string& content) const {
    fs::create_directories(path(name).parent_path());
    // A new file, since the old one may still be mapped.
    std::ignore = pipeline::os::remove(path(name).string());
    std::ofstream(path(name), std::ios::binary) << content;
}

std::string Workspace::read(const std::string& name) const {
    std::ostringstream content;
    content << std::ifstream(path(name), std::ios::binary).rdbuf();
    return content.str();
}

std::map<std::string, std::string> Workspace::files_in(const std::string& folder) const {
    std::map<std::string, std::string> files;
    std::error_code missing;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path(folder), missing)) {
        const std::string name = entry.path().lexically_relative(path(folder)).generic_string();
        if (!entry.is_directory() && (!name.starts_with(".kiln/") || name.ends_with(".tmp"))) {
            files[name] = read(entry.path().string());
        }
    }
    return files;
}

Words Workspace::names_in(const std::string& folder) const {
    Words names;
    for (const auto& file : files_in(folder)) {
        names.push_back(file.first);
    }
    return names;
}

Outcome Workspace::run(const Words& command, const std::string& stderr_path) const {
    const int status = Background(root_, command, "stdout.txt", stderr_path).wait();
    return {status, read("stdout.txt"), read("stderr.txt")};
}

Outcome Workspace::kiln(Words arguments) const {
    arguments.insert(arguments.begin(), KILN_PROGRAM);
    return run(arguments);
}

std::string Workspace::succeed(Words arguments, const Words& flags) const {
    arguments.insert(arguments.end(), flags.begin(), flags.end());
    const Outcome outcome = kiln(arguments);
    if (outcome.status != 0) {
        throw std::runtime_error("kiln " + arguments[0] + " exits with " + std::to_string(outcome.status) + ": " +
                                 outcome.err);
    }
    return outcome.err;
}

std::string Workspace::build(const Words& flags) const {
    return succeed({"build", "art", "-o", "out"}, flags);
}

std::string Workspace::convert(const std::string& name, const std::string& content, const Words& flags) const {
    write("art/" + name, content);
    return succeed({"convert", "art/" + name, "-o", "out"}, flags);
}

std::string Workspace::refusal(const std::string& name, const std::string& content, const Words& flags) const {
    write("art/" + name, content);
    Words arguments = {"convert", "art/" + name, "-o", "refused"};
    arguments.insert(arguments.end(), flags.begin(), flags.end());
    const Outcome outcome = kiln(arguments);
    EXPECT_EQ(outcome.status, 1) << outcome.err;
    EXPECT_THAT(outcome.err, AllOf(HasSubstr(name), HasSubstr(": error: "), Not(HasSubstr("[internal]"))));
    EXPECT_THAT(names_in("refused"), IsEmpty());
    return outcome.err;
}

Exported Workspace::exported(const std::string& name, const Words& flags) const {
    succeed({"export", "out/" + name + ".kmodel", "-o", "export/model.obj"}, flags);
    Exported result = Exported::parse(read("export/model.obj"));
    result.library = read("export/model.mtl");
    return result;
}

Exported Workspace::posed(const std::string& name, const std::string& clip, double seconds) const {
    return exported(name, {"--anim", "out/" + name + ".kanim", "--clip", clip, "--time=" + std::to_string(seconds)});
}

Words node_names(const Model& model) {
    Words names;
    for (std::size_t node = 0; node < model.node_count(); ++node) {
        names.emplace_back(model.node_name(node));
    }
    return names;
}

testing::Matcher<std::string> has_pattern(const std::string& pattern) {
    return testing::ResultOf(
        "fits " + pattern,
        [compiled = std::regex(pattern)](const std::string& text) { return std::regex_search(text, compiled); }, true);
}

std::string replaced(std::string text, const std::string& old, const std::string& with) {
    std::size_t at = text.find(old);
    if (at == std::string::npos) {
        throw std::runtime_error("the text has no '" + old + "'");
    }
    for (; at != std::string::npos; at = text.find(old, at + with.size())) {
        text.replace(at, old.size(), with);
    }
    return text;
}

} // namespace kiln::test
