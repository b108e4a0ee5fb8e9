#include "kiln-gl/view/model_preview.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "kiln-gl/preview/root_motion.hpp"

namespace kiln::tool {

void ModelPreview::add_error(const Error& error) {
    const std::string message = pipeline::printable(assets_.in_users_terms(error).message());
    if (std::find(errors_.begin(), errors_.end(), message) == errors_.end()) {
        errors_.push_back(message);
    }
}

void ModelPreview::bind(const std::string& set) {
    const std::string alias = std::to_string(aliases_++);
    const Result<void> bound =
        assets_.cache().load<AnimationSet>(set).and_then([&](const Handle<AnimationSet>& handle) {
            // Equal files are one set to the animator, which knows it by its latest alias.
            const BindOptions options{alias, retarget_ ? Retarget::Full : Retarget::Auto,
                                      set == own_set() ? std::vector<JointPair>() : joint_map_};
            return animator().bind(handle, options).map([&] {
                bound_[set].handle = handle;
                for (auto& [name, other] : bound_) {
                    other.alias = other.handle == handle ? alias : other.alias;
                }
            });
        });
    if (!bound && (set != own_set() || bound.error().code != ErrorCode::NotFound)) {
        add_error(bound.error());
    }
}

void ModelPreview::list_clips() {
    clips_.clear();
    for (const auto& [set, bound] : bound_) {
        clips_.reserve(clips_.size() + bound.handle->clip_count());
        for (std::size_t index = 0; index < bound.handle->clip_count(); ++index) {
            clips_.push_back({set, std::string(bound.handle->clip(index).name)});
        }
    }
    if (playing_ && std::find(clips_.begin(), clips_.end(), *playing_) == clips_.end()) {
        play(std::nullopt);
    }
}

void ModelPreview::show(const std::string& model) {
    const std::optional<Playback> before = animator().playback();
    name_ = model;
    errors_.clear();
    bound_.clear();
    scene_.remove(std::exchange(id_, {}));
    if (const Result<Handle<Model>> handle = assets_.cache().load<Model>(name_)) {
        id_ = scene_.add(*handle);
        set_lod(lod_);
        bind(own_set());
        std::for_each(chosen_.begin(), chosen_.end(), [this](const std::string& set) { bind(set); });
    } else {
        add_error(handle.error());
    }
    list_clips();
    play(playing_);
    if (before) {
        animator().seek(before->time);
        animator().set_speed(before->speed);
        animator().set_paused(before->paused);
    }
    update(0.0F);
}

void ModelPreview::update(float seconds) {
    update_in_place(scene_, id_, in_place ? root_velocity_ : glm::vec3(0.0F), seconds);
}

void ModelPreview::refresh() {
    show(std::string(name_));
}

void ModelPreview::set_bound(const std::string& set, bool bound) {
    if (bound) {
        bind(set);
    } else if (const auto found = bound_.extract(set)) {
        const Handle<AnimationSet>& handle = found.mapped().handle;
        if (std::none_of(bound_.begin(), bound_.end(),
                         [&](const auto& other) { return other.second.handle == handle; })) {
            animator().unbind(handle);
        }
    }
    if (is_bound(set)) {
        chosen_.insert(set);
    } else {
        chosen_.erase(set);
    }
    list_clips();
}

void ModelPreview::set_retarget(bool retarget) {
    retarget_ = retarget;
    refresh();
}

void ModelPreview::play(const std::optional<ClipName>& clip) {
    const float speed = animator().playback().value_or(Playback()).speed;
    playing_ = clip;
    if (!clip) {
        animator().stop();
    } else if (const Result<void> played =
                   animator().play(bound_.at(clip->set).alias + "/" + clip->clip, {.loop = true, .speed = speed});
               !played) {
        add_error(played.error());
    }
    root_velocity_ = root_velocity(animator());
}

void ModelPreview::set_lod(std::optional<std::size_t> lod) {
    lod_ = lod;
    scene_.set_lod(id_, lod);
}

} // namespace kiln::tool
