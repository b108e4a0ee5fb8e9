#include "files/overwrite_policy.hpp"

#include <algorithm>

#include "base/cooked_names.hpp"
#include "base/paths.hpp"
#include "files/signature.hpp"
#include "files/source_kinds.hpp"
#include "kiln/pack.hpp"
#include "os/filesystem.hpp"
#include "os/streams.hpp"
#include "os/whole_files.hpp"

namespace kiln::pipeline {
namespace {

/// How much of a file is looked at to tell what kind it is.
constexpr std::size_t sniffed_bytes = 8192;

bool is_earlier_output(const PlannedWrite& write, std::string_view content) {
    const std::string_view first_line = content.substr(0, std::min(content.find('\n'), sniffed_bytes));
    switch (write.kind) {
        case OutputKind::Entry:
            return write.is_recorded || kind_by_name(write.path.string());
        case OutputKind::Pack:
            return is_pack_name(write.path.string()) || Pack::open(write.path.string());
        case OutputKind::JsonReport:
            return content.starts_with("{\n  \"kiln\": ");
        case OutputKind::JunitReport:
            return content.substr(first_line.size()).starts_with("\n<testsuites name=\"kiln\"");
        case OutputKind::Log:
            return first_line.starts_with('[') && first_line.find("] kiln ") != std::string_view::npos;
        case OutputKind::Export:
            return has_signature(content, "export");
        case OutputKind::Render:
            return has_signature(content, "render");
        case OutputKind::Depfile:
        case OutputKind::HtmlReport:
            break;
    }
    return false;
}

/// An MTL may have any name.
bool is_material_library(std::string_view content) {
    return content.starts_with("newmtl ") ||
           content.substr(0, sniffed_bytes).find("\nnewmtl ") != std::string_view::npos;
}

bool has_source_name(const Path& path) {
    const std::string& name = path.string();
    const std::string extension = extension_of(name);
    return is_model_name(name) || is_image_name(name) || extension == "mtl" || extension == "toml" ||
           extension == "bin" || extension == "ma" || extension == "usda";
}

/// Returns what the file is that must not be replaced, or nothing if it may be.
std::string_view objection_to(const PlannedWrite& write, const OverwritePolicy& policy) {
    if (std::any_of(policy.inputs.begin(), policy.inputs.end(),
                    [&](const Path& input) { return os::is_same_file(input, write.path); })) {
        return "an input of this call";
    }
    const Result<Blob> file = Blob::from_file(write.path.string());
    const std::string_view content = file ? as_text(file->bytes()) : "";
    if (is_earlier_output(write, content)) {
        return "";
    }
    const Path real = os::real_path(write.path);
    if (has_source_name(write.path) || has_source_name(real) || is_material_library(content)) {
        return "a source file that this command did not write";
    }
    if (!policy.source_folder.empty() && path_under(os::real_path(policy.source_folder), real)) {
        return "a file in the source folder";
    }
    // What remains may be replaced by text if it is text: an old report or log, which the user has named.
    const bool is_text = file && content.substr(0, sniffed_bytes).find('\0') == std::string_view::npos;
    return !write.is_named                              ? "a file that kiln did not write"
           : !is_text || write.kind == OutputKind::Pack ? "a file of another kind"
                                                        : "";
}

} // namespace

void OverwritePolicy::check(const PlannedWrite& write) const {
    const std::string path = write.path.string();
    if (write.is_named && os::is_folder(write.path)) {
        throw Failure(Code::Overwrite, "it is a folder; name a file to write", {path});
    }
    if (write.is_named && (write.kind == OutputKind::Pack || write.kind == OutputKind::Export) && os::is_stream(path)) {
        throw Failure(Code::Overwrite, "it is a device or a pipe; name a file to write", {path});
    }
    if (!force && write.kind != OutputKind::Entry && kind_by_name(path)) {
        throw Failure(Code::Overwrite, "that is the name of a cooked file; write elsewhere, or pass --force", {path});
    }
    const std::optional<os::Stamp> stamp = os::stamp_of(path);
    if (force || !stamp || stamp->size == 0 || (write.is_named && os::is_stream(path))) {
        return;
    }
    if (const std::string_view objection = objection_to(write, *this); !objection.empty()) {
        throw Failure(
            Code::Overwrite,
            fmt::format("this would replace {}, so nothing was written; write elsewhere, or pass --force", objection),
            {path});
    }
}

} // namespace kiln::pipeline
