#pragma once

#include <string>

#include "cli/options.hpp"

namespace kiln::tool {

/// The source's name, with the use for a texture that is not of colours.
[[nodiscard]] std::string title_of(const pipeline::ActionId& id);

/// The files of `--report` and `--junit`.
class Reports {
public:
    explicit Reports(const CookOptions& options) : options_(options) {}

    void add(const pipeline::AssetReport& asset);
    /// Returns false, having said why, if one cannot be written.
    [[nodiscard]] bool write(const pipeline::Summary& summary, double seconds) const;

private:
    [[nodiscard]] std::string json(const pipeline::Summary& summary, double seconds) const;
    [[nodiscard]] std::string junit(const pipeline::Summary& summary, double seconds) const;

    const CookOptions& options_;
    /// Already as text, a line an asset.
    std::string json_assets_;
    std::string test_cases_;
};

} // namespace kiln::tool
