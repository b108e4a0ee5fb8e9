#pragma once

#include <string>

#include "import/import.hpp"

namespace kiln::test {

/// What an importer needs, for a model in no folder.
struct LoneFile {
    explicit LoneFile(const std::string& name) : file{name, name}, diagnostics(name) {}

    pipeline::SourceFile file;
    pipeline::FileSearch search{{.root = "/no/such/folder", .searched = {}}};
    pipeline::Settings settings;
    pipeline::Diagnostics diagnostics;

    [[nodiscard]] pipeline::ImportContext context() {
        return {file, search, settings.import, settings.limits, diagnostics};
    }
    [[nodiscard]] pipeline::SourceScene import(std::string_view content) {
        return import_scene(pipeline::as_bytes(content), context());
    }
};

} // namespace kiln::test
