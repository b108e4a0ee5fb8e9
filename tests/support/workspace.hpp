#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "base/path.hpp"
#include "kiln/cooked_file.hpp"
#include "kiln/model.hpp"
#include "support/background.hpp"
#include "support/exported.hpp"

namespace kiln::test {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using Words = std::vector<std::string>;

struct Outcome {
    int status = 0;
    std::string out;
    std::string err;
};

/// A fresh folder, in which the real program is run: sources go in `art/`, results in `out/`.
class Workspace : public testing::Test {
protected:
    Workspace();
    ~Workspace() override;

    [[nodiscard]] std::filesystem::path path(const std::string& name) const {
        return root_ / std::u8string(name.begin(), name.end());
    }
    void write(const std::string& name, const std::string& content) const;
    [[nodiscard]] std::string read(const std::string& name) const;
    /// Every file under a folder, hidden ones too but not a build's state, by its name there.
    [[nodiscard]] std::map<std::string, std::string> files_in(const std::string& folder) const;
    [[nodiscard]] Words names_in(const std::string& folder) const;

    /// Runs a program in the folder. `stderr_path` replaces the file that stderr is collected in.
    Outcome run(const Words& command, const std::string& stderr_path = "stderr.txt") const;
    Outcome kiln(Words arguments) const;

    // These throw, and so fail the test, unless the program succeeds. They return what it said on stderr.
    std::string build(const Words& flags = {}) const;
    /// Writes `art/name` and converts it.
    std::string convert(const std::string& name, const std::string& content, const Words& flags = {}) const;

    /// Converts a file that must be refused, naming it and leaving no output, and returns the message.
    std::string refusal(const std::string& name, const std::string& content, const Words& flags = {}) const;

    /// These take a source's name in `out/`.
    [[nodiscard]] Exported exported(const std::string& name, const Words& flags = {}) const;
    [[nodiscard]] Exported posed(const std::string& name, const std::string& clip, double seconds) const;
    [[nodiscard]] Model model(const std::string& name) const { return open<Model>(name + ".kmodel"); }
    [[nodiscard]] Mesh mesh(const std::string& name) const { return open<Mesh>(name + ".0.kmesh"); }

    template <class Resource>
    [[nodiscard]] Resource open(const std::string& file) const {
        Result<Resource> resource = open_file<Resource>(path("out/" + file).string());
        if (!resource) {
            throw std::runtime_error(resource.error().message());
        }
        return *std::move(resource);
    }

private:
    std::string succeed(Words arguments, const Words& flags) const;

    std::filesystem::path root_;
};

[[nodiscard]] Words node_names(const Model& model);

/// Whether some part of a text fits an ECMAScript pattern. GoogleTest's own patterns have no groups or classes on
/// Windows.
[[nodiscard]] testing::Matcher<std::string> has_pattern(const std::string& pattern);

/// `text` with each `old` replaced. There must be one at least.
[[nodiscard]] std::string replaced(std::string text, const std::string& old, const std::string& with);

} // namespace kiln::test
