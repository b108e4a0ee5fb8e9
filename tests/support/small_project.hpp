#pragma once

#include <nlohmann/json.hpp>

#include "support/fixtures.hpp"
#include "support/workspace.hpp"

namespace kiln::test {

/// A build's report, and what it printed.
struct Built {
    Outcome outcome;
    nlohmann::json report;

    /// The sources of the assets with that status, in byte order.
    [[nodiscard]] Words with(const std::string& status) const;
};

/// A workspace with four assets in `art/`: `cube.obj`; `props/a.obj` and `props/b.obj`, which share `props/paints.mtl`;
/// and `maps/wood.png`, which that names.
class SmallProject : public Workspace {
protected:
    SmallProject();

    Built rebuild(const Words& flags = {}, const std::string& output = "out") const;
    /// Of `art/` as it now is.
    [[nodiscard]] std::map<std::string, std::string> clean_build(const Words& flags = {}) const;
    /// An OBJ that takes a good part of a second with `effort = "fast"`, and some seconds without.
    [[nodiscard]] static std::string slow_model();
};

} // namespace kiln::test
