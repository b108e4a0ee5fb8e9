#pragma once

#include <set>
#include <string>

#include "cli/options.hpp"

namespace kiln::tool {

/// A rule for Make and Ninja, with the files that a conversion read.
class Depfile {
public:
    Depfile(const pipeline::Plan& plan, pipeline::Path output);

    void add(const pipeline::AssetReport& asset);
    [[nodiscard]] std::string text() const;

private:
    void add_searched_folders(const pipeline::Source& model, std::set<std::string>& inputs) const;
    /// Returns a path that Make and Ninja both read as that file, for which it may make a link.
    [[nodiscard]] std::string portable_path(const std::string& input) const;

    const pipeline::Plan& plan_;
    pipeline::Path output_;
    /// The paths of the files that the call named.
    std::set<std::string> named_;
    std::set<std::string> lacking_;
    std::vector<std::string> targets_;
    std::set<std::string> inputs_;
};

} // namespace kiln::tool
