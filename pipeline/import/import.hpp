#pragma once

#include <string_view>

#include "base/bytes.hpp"
#include "files/sources.hpp"
#include "settings/settings.hpp"
#include "source/source_scene.hpp"

namespace kiln::pipeline {

namespace obj {
class LibraryCache;
}

/// What an importer works with, beside the model's bytes.
struct ImportContext {
    /// In the source tree.
    const std::string& name;
    /// For the files that the model names: material libraries, buffers.
    Sources& sources;
    const ImportSettings& settings;
    const Limits& limits;
    Diagnostics& diagnostics;
    /// Material libraries that earlier models have read, or null.
    obj::LibraryCache* libraries = nullptr;
    /// Is told, on any thread, of large parts of the bytes that are not likely to be read again.
    std::function<void(ByteSpan)> done_with = [](ByteSpan) {};
};

/// Reads a model by its extension, or by its content if the extension is unknown.
[[nodiscard]] SourceScene import_scene(ByteSpan file, const ImportContext& context);
/// The same of a file, which is not all in memory at once if it is a large OBJ.
[[nodiscard]] SourceScene import_file(const std::string& path, ImportContext context);

} // namespace kiln::pipeline
