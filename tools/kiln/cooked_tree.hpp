#pragma once

#include <string>
#include <vector>

#include "kiln/blob.hpp"

namespace kiln::tool {

/// The cooked files that an argument stands for: a folder's, or one file and those beside it that it may refer to.
class CookedTree {
public:
    /// Fails if there is nothing at that path.
    explicit CookedTree(const std::string& argument);

    /// Whether the argument was one file.
    [[nodiscard]] bool is_single() const { return single_; }
    /// In byte order.
    [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

    /// Takes one of the names, or what a reference in such a file leads to. The blob's name is for messages.
    [[nodiscard]] Result<Blob> open(const std::string& name) const;

private:
    std::string prefix_;
    std::vector<std::string> names_;
    bool single_ = false;
};

} // namespace kiln::tool
