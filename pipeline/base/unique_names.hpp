#pragma once

#include <string>
#include <unordered_map>

namespace kiln::pipeline {

/// Hands out names that differ: the second `Arm` is `Arm_2`.
class UniqueNames {
public:
    [[nodiscard]] bool taken(const std::string& name) const { return last_suffixes_.contains(name); }

    /// Returns whether `name` was free.
    bool reserve(const std::string& name) { return last_suffixes_.emplace(name, 1).second; }

    std::string claim(const std::string& name) {
        std::string candidate = name;
        while (!reserve(candidate)) {
            candidate = name + "_" + std::to_string(++last_suffixes_[name]);
        }
        return candidate;
    }

private:
    std::unordered_map<std::string, std::size_t> last_suffixes_;
};

} // namespace kiln::pipeline
