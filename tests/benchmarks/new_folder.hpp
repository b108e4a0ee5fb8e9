#pragma once

#include <filesystem>
#include <functional>
#include <random>

#include "base/diagnostics.hpp"

namespace kiln::test {

/// A benchmark's `main`: runs it in a new temporary folder, and says what it throws.
inline int run_in_new_folder(const std::function<void()>& benchmark) {
    namespace fs = std::filesystem;
    pipeline::Diagnostics diagnostics("benchmark");
    diagnostics.guard([&] {
        const fs::path folder = fs::temp_directory_path() / fmt::format("kiln-benchmark-{}", std::random_device()());
        fs::create_directories(folder);
        fs::current_path(folder);
        diagnostics.guard(benchmark);
        fs::remove_all(folder);
    });
    if (diagnostics.failed()) {
        std::puts(to_string(diagnostics.all().front()).c_str());
    }
    return diagnostics.failed() ? 1 : 0;
}

} // namespace kiln::test
