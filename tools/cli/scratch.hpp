#pragma once

#include "base/path.hpp"
#include "os/termination.hpp"

namespace kiln::tool {

/// A private temporary folder. It goes with this object, or when Ctrl-C or the like ends the program.
class Scratch {
public:
    Scratch();
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch() { remove(); }

    [[nodiscard]] const pipeline::Path& path() const { return path_; }

private:
    void remove() const;

    pipeline::Path path_;
    pipeline::os::TerminationHook hook_{[this] { remove(); }};
};

} // namespace kiln::tool
