#pragma once

#include <map>
#include <string>

#include "settings/settings.hpp"
#include "source/source_scene.hpp"

namespace kiln::pipeline {

/// Puts the clips of many files into one scene of joints alone. Joints are the same where their bare names are, and
/// rest as in the first file that has them.
class SetMerger {
public:
    /// Takes the settings of the set itself.
    explicit SetMerger(const Settings& settings) : settings_(settings), animation_(settings.animation) {}

    /// Takes a scene that has been through `prepare_source`. Fails if a joint has another parent than before, a
    /// humanoid has other bone axes, or a clip has a name that is taken.
    void add(SourceScene scene, const std::string& name, const Settings& own);

    /// The set's, with the strictest tolerance of its files if it has none itself.
    [[nodiscard]] const AnimationSettings& settings() const { return animation_; }
    /// Returns the merged scene, with the set's own rules for clips applied.
    [[nodiscard]] SourceScene finish(Diagnostics& diagnostics) &&;

private:
    [[nodiscard]] std::vector<std::uint32_t> add_joints(const SourceScene& scene, const std::string& name);

    const Settings& settings_;
    AnimationSettings animation_;
    SourceScene merged_;
    std::map<std::string, std::uint32_t, std::less<>> joints_;
    /// The file that each joint, and each clip by its name, came from.
    std::vector<std::string> joint_files_;
    std::map<std::string, std::string> clip_files_;
    std::uint64_t bytes_ = 0;
};

} // namespace kiln::pipeline
