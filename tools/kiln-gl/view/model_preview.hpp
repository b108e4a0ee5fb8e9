#pragma once

#include <set>

#include "export/posing.hpp"
#include "kiln-gl/preview/open_assets.hpp"
#include "kiln/scene.hpp"

namespace kiln::tool {

/// The model that the viewer shows, with the animation sets that are bound to it. It does not depend on the window.
class ModelPreview {
public:
    struct ClipName {
        std::string set;
        std::string clip;

        friend bool operator==(const ClipName&, const ClipName&) = default;
    };

    /// `joint_map` pairs joints for the sets that the user binds.
    ModelPreview(OpenAssets& assets, std::vector<JointPair> joint_map)
        : assets_(assets), scene_(assets.cache()), joint_map_(std::move(joint_map)) {}

    /// Shows a model and binds its own set. Sets that the user bound stay, and their clip goes on, if they fit the
    /// model.
    void show(const std::string& model);
    /// After the cache has reloaded something.
    void refresh();

    /// Moves the clip on.
    void update(float seconds);

    void set_bound(const std::string& set, bool bound);
    void set_retarget(bool retarget);
    /// Plays a clip, or with none shows the rest pose.
    void play(const std::optional<ClipName>& clip);
    /// Fixes the LOD, or with none lets the distance choose it.
    void set_lod(std::optional<std::size_t> lod);

    [[nodiscard]] Scene& scene() { return scene_; }
    [[nodiscard]] InstanceId id() const { return id_; }
    /// Returns the model, or an empty handle if it could not be loaded.
    [[nodiscard]] Handle<Model> model() const { return scene_.model(id_); }
    [[nodiscard]] Animator& animator() { return scene_.animator(id_); }
    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] std::string own_set() const { return pipeline::own_set_of(name_); }
    [[nodiscard]] bool is_bound(const std::string& set) const { return bound_.contains(set); }
    [[nodiscard]] bool retargets() const { return retarget_; }
    [[nodiscard]] std::optional<std::size_t> fixed_lod() const { return lod_; }
    /// Returns the clips of all bound sets.
    [[nodiscard]] const std::vector<ClipName>& clips() const { return clips_; }
    [[nodiscard]] const std::optional<ClipName>& playing() const { return playing_; }

    /// What went wrong since the model was chosen.
    [[nodiscard]] const std::vector<std::string>& errors() const { return errors_; }
    void add_error(const Error& error);

    /// Whether a clip that travels is played on the spot.
    bool in_place = true;

private:
    struct Bound {
        Handle<AnimationSet> handle;
        std::string alias;
    };

    void bind(const std::string& set);
    void list_clips();

    OpenAssets& assets_;
    Scene scene_;
    std::vector<JointPair> joint_map_;
    InstanceId id_;
    std::string name_;
    std::set<std::string> chosen_;
    std::map<std::string, Bound> bound_;
    std::size_t aliases_ = 0;
    std::vector<ClipName> clips_;
    std::optional<ClipName> playing_;
    std::optional<std::size_t> lod_ = 0;
    glm::vec3 root_velocity_{0.0F};
    bool retarget_ = false;
    std::vector<std::string> errors_;
};

} // namespace kiln::tool
