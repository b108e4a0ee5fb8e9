#include "depfile.hpp"

#include "base/hashing.hpp"
#include "base/paths.hpp"
#include "base/text.hpp"
#include "os/filesystem.hpp"
#include "os/whole_files.hpp"

namespace kiln::tool {
namespace {

/// Whether one spelling of the path means that file to both Make and Ninja. Make takes `[`, `*` and `%` for patterns
/// unless they follow a backslash, which Ninja keeps; and Ninja ends a name at `'`, `&`, `^` and others. To Make, a
/// leading `~` is a home folder, and a closing `)` ends a member of an archive.
bool is_portable(std::string_view path) {
    return !path.starts_with('~') && !path.ends_with(')') && std::all_of(path.begin(), path.end(), [](char letter) {
        const char lower = pipeline::ascii_lower(letter);
        return (lower >= 'a' && lower <= 'z') || (letter >= '0' && letter <= '9') || (letter & 0x80) != 0 ||
               std::string_view("+,/_.-@! #$:()~").find(letter) != std::string_view::npos;
    });
}

/// As Make reads it; and Ninja too if it is portable. Ninja's `deps = gcc` does not look at the target.
std::string escaped(const std::string& path) {
    if (path.find_first_of("\n\r\t;|=") != std::string::npos || path.ends_with('\\')) {
        pipeline::fail(pipeline::Code::WriteFailed, "a depfile has no way to name {}; rename it", path);
    }
    std::string text;
    std::size_t backslashes = 0;
    for (const char letter : path) {
        if (std::string_view(" #:[*?%").find(letter) != std::string_view::npos) {
            text.append(backslashes + 1, '\\');
        }
        text.append(letter == '$' ? 2 : 1, letter);
        backslashes = letter == '\\' ? backslashes + 1 : 0;
    }
    return text;
}

} // namespace

Depfile::Depfile(const pipeline::Plan& plan, pipeline::Path output) : plan_(plan), output_(std::move(output)) {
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
    for (const std::string_view folder : model.search->searched_folders()) {
        if (const pipeline::Path path = pipeline::normal_path(folder);
            !pipeline::path_under(pipeline::normal_path(output_), path) && path != pipeline::normal_path(".")) {
            inputs.emplace(folder.substr(0, std::max<std::size_t>(folder.size(), 2) - 1));
        }
    }
}

std::string Depfile::portable_path(const std::string& input) const {
    if (is_portable(input)) {
        return input;
    }
    // Both programs go by the time of the file that a link leads to.
    const pipeline::Path links = output_ / ".kiln" / "inputs";
    try {
        pipeline::os::make_folders(links);
        const pipeline::Path path = pipeline::normal_path(input);
        const pipeline::Path link =
            links / pipeline::to_hex(pipeline::hash_text(
                        (pipeline::os::relative_path(path.parent_path(), links) / path.filename()).string()));
        pipeline::os::make_link(path, link);
        return link.lexically_normal().string();
    } catch (const std::system_error& error) {
        pipeline::fail_writing(links.string(), error.code());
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
        const std::string name = escaped(portable_path(input));
        rule += " \\\n  " + name;
        stand_ins += name + ":\n";
    }
    return rule + "\n" + stand_ins;
}

} // namespace kiln::tool
