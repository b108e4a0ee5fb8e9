#include "os/file.hpp"

#include <atomic>

#include <fmt/core.h>

#include "os/process.hpp"

namespace kiln::pipeline::os {
namespace {

constexpr std::string_view temporary_prefix = ".kiln-";

} // namespace

std::string temporary_path_in(const std::string& folder, std::string_view suffix) {
    static std::atomic<unsigned> serial = 0;
    return (Path(folder) / fmt::format("{}{}-{}{}", temporary_prefix, own_id(), serial++, suffix)).string();
}

bool is_temporary(std::string_view name, std::string_view suffix) {
    return name.starts_with(temporary_prefix) && name.ends_with(suffix);
}

std::pair<File, std::string> File::open_temporary(const std::string& folder) {
    while (true) {
        std::string path = temporary_path_in(folder);
        if (File file = create(path); file.is_open()) {
            return {std::move(file), std::move(path)};
        }
    }
}

} // namespace kiln::pipeline::os
