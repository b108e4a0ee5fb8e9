#pragma once

#include <filesystem>

#include "kiln-gl/preview/termination.hpp"

namespace kiln::tool {

/// A private temporary folder. It goes with this object, or when Ctrl-C or the like ends the program.
class Scratch {
public:
    Scratch();
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch() { remove(); }

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
    void remove() const;

    std::filesystem::path path_;
    TerminationHook hook_{[this] { remove(); }};
};

} // namespace kiln::tool
