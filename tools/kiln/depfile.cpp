#include "depfile.hpp"

#include "base/files.hpp"

namespace kiln::tool {
namespace {

namespace fs = std::filesystem;

/// As both Make and Ninja read it.
std::string escaped(const std::string& path) {
    if (path.find_first_of("\n\r\t;|=") != std::string::npos || path.ends_with('\\')) {
        pipeline::fail(pipeline::Code::WriteFailed, "a depfile has no way to name {}; rename it", path);
    }
    std::string text;
    std::size_t backslashes = 0;
    for (const char letter : path) {
        if (letter == ' ' || letter == '#' || letter == ':') {
            text.append(backslashes + 1, '\\');
        }
        text.append(letter == '$' ? 2 : 1, letter);
        backslashes = letter == '\\' ? backslashes + 1 : 0;
    }
    return text;
}

} // namespace

Depfile::Depfile(const pipeline::Plan& plan, fs::path output) : plan_(plan), output_(std::move(output)) {
    for (const pipeline::Source& model : plan.sources) {
        named_.insert(model.file.path);
    }
    for (const pipeline::PlannedImage& image : plan.images) {
        named_.insert(image.file.path);
    }
}

void Depfile::add(const pipeline::AssetReport& asset) {
    // Ninja refuses a target that its own rule does not declare, and how many meshes there are is not known ahead.
    if (named_.erase(asset.path) != 0 && !asset.outputs.empty()) {
        targets_.push_back((output_ / asset.outputs.back().name).lexically_normal().string());
    }
    inputs_.insert(asset.inputs.begin(), asset.inputs.end());
    if (asset.searched_widely) {
        lacking_.insert(asset.path);
    }
}

/// A folder's time changes when a file appears in it. Those that the build itself writes in would never be at rest.
void Depfile::add_searched_folders(const pipeline::Source& model, std::set<std::string>& inputs) const {
    for (const std::string_view folder : model.search->tree().listing().folders) {
        if (const fs::path path = pipeline::normal_path(folder);
            !pipeline::path_under(pipeline::normal_path(output_), path) && path != pipeline::normal_path(".")) {
            inputs.emplace(folder.substr(0, std::max<std::size_t>(folder.size(), 2) - 1));
        }
    }
}

std::string Depfile::text() const {
    std::set<std::string> inputs = inputs_;
    for (const pipeline::Source& model : plan_.sources) {
        if (lacking_.contains(model.file.path)) {
            add_searched_folders(model, inputs);
        }
    }
    std::string rule;
    for (const std::string& target : targets_) {
        rule += (rule.empty() ? "" : " ") + escaped(target);
    }
    rule += ":";
    // A rule with nothing to do for each input keeps Make going when one has been removed.
    std::string stand_ins;
    for (const std::string& input : inputs) {
        rule += " \\\n  " + escaped(input);
        stand_ins += escaped(input) + ":\n";
    }
    return rule + "\n" + stand_ins;
}

} // namespace kiln::tool
