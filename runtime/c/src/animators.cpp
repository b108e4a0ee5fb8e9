#include "handles.hpp"

using namespace kiln;
using namespace kiln::c;

static_assert(static_cast<int>(Sync::Off) == KILN_SYNC_OFF);

namespace {

constexpr kiln_play_options default_play_options{.speed = 1.0F, .start = -1.0F};
constexpr std::size_t layer_count = 16;

/// Runs the body of a function on an instance's animator.
template <class Body>
kiln_status with_animator(const char* function, kiln_scene* scene, kiln_instance instance, Body body) {
    return guarded(function, [&] {
        const InstanceId id = id_of(scene, instance);
        if (!scene->scene.model(id)) {
            fail(KILN_WRONG_KIND, {}, "the instance has no model");
        }
        body(scene->scene.animator(id));
    });
}

std::size_t layer_of(std::uint32_t layer) {
    return below(layer, layer_count, "the layer");
}

PlayOptions own_options(const kiln_play_options* options) {
    const kiln_play_options& plain = options == nullptr ? default_play_options : *options;
    below(plain.loop, KILN_ONCE + 1, "the loop mode");
    return {.fade = plain.fade,
            .loop = plain.loop == KILN_LOOP_AS_MARKED ? std::nullopt : std::optional(plain.loop == KILN_LOOP),
            .speed = plain.speed,
            .start = plain.start >= 0.0F ? std::optional(plain.start) : std::nullopt,
            .layer = layer_of(plain.layer),
            .resume = plain.resume,
            .sync = static_cast<Sync>(below(plain.sync, KILN_SYNC_OFF + 1, "the sync mode"))};
}

std::vector<std::string_view> names_of(const char* const* names, std::uint32_t count) {
    std::vector<std::string_view> views(count);
    for (std::size_t index = 0; index < count; ++index) {
        views[index] = given(given(names)[index]);
    }
    return views;
}

void check_playing(bool plays) {
    if (!plays) {
        fail(KILN_NOT_FOUND, {}, "the layer plays nothing");
    }
}

} // namespace

kiln_status kiln_default_play_options(kiln_play_options* options) {
    return guarded(__func__, [&] { *given(options) = default_play_options; });
}

kiln_status kiln_animator_bind(kiln_scene* scene, kiln_instance instance, const kiln_resource* set, const char* alias,
                               uint32_t retarget) {
    return with_animator(__func__, scene, instance, [&](Animator& animator) {
        constexpr std::array modes = {Retarget::Auto, Retarget::Off, Retarget::Rotations, Retarget::Full};
        checked(animator.bind(handle_of<AnimationSet>(set, scene),
                              {or_empty(alias), modes[below(retarget, modes.size(), "the retarget mode")]}));
    });
}

kiln_status kiln_animator_unbind(kiln_scene* scene, kiln_instance instance, const kiln_resource* set) {
    return with_animator(__func__, scene, instance, [&](Animator& animator) {
        if (!animator.unbind(handle_of<AnimationSet>(set, scene))) {
            fail(KILN_NOT_FOUND, {}, "the set is not bound");
        }
    });
}

kiln_status kiln_animator_play(kiln_scene* scene, kiln_instance instance, const char* clip,
                               const kiln_play_options* options) {
    return with_animator(__func__, scene, instance,
                         [&](Animator& animator) { checked(animator.play(given(clip), own_options(options))); });
}

kiln_status kiln_animator_play_mix(kiln_scene* scene, kiln_instance instance, const kiln_mixed_clip* clips,
                                   uint32_t count, const kiln_play_options* options) {
    return with_animator(__func__, scene, instance, [&](Animator& animator) {
        scene->mix.clear();
        for (const kiln_mixed_clip& plain : std::span(given(clips), count)) {
            scene->mix.push_back({checked(animator.clip_id(given(plain.clip))), plain.weight, plain.speed});
        }
        checked(animator.play_mix(scene->mix, own_options(options)));
    });
}

kiln_status kiln_animator_set_mix_weights(kiln_scene* scene, kiln_instance instance, uint32_t layer,
                                          const float* weights, uint32_t count) {
    return with_animator(__func__, scene, instance, [&](Animator& animator) {
        if (!animator.set_mix_weights({given(weights), count}, layer_of(layer))) {
            fail(KILN_OUT_OF_RANGE, {}, "there must be one weight for each clip of the layer's mix");
        }
    });
}

kiln_status kiln_animator_stop(kiln_scene* scene, kiln_instance instance, uint32_t layer, float fade) {
    return with_animator(__func__, scene, instance, [&](Animator& animator) { animator.stop(fade, layer_of(layer)); });
}

kiln_status kiln_animator_set_layer(kiln_scene* scene, kiln_instance instance, uint32_t layer,
                                    const kiln_layer_options* options) {
    return with_animator(__func__, scene, instance, [&](Animator& animator) {
        const kiln_layer_options& plain = *given(options);
        checked(animator.set_layer(layer_of(layer),
                                   {plain.weight, plain.additive, names_of(plain.joints, plain.joint_count),
                                    names_of(plain.except, plain.except_count), !plain.without_curves}));
    });
}

kiln_status kiln_animator_set_layer_weight(kiln_scene* scene, kiln_instance instance, uint32_t layer, float weight) {
    return with_animator(__func__, scene, instance,
                         [&](Animator& animator) { checked(animator.set_layer_weight(layer_of(layer), weight)); });
}

kiln_status kiln_animator_set_speed(kiln_scene* scene, kiln_instance instance, uint32_t layer, float speed) {
    return with_animator(__func__, scene, instance,
                         [&](Animator& animator) { check_playing(animator.set_speed(speed, layer_of(layer))); });
}

kiln_status kiln_animator_set_paused(kiln_scene* scene, kiln_instance instance, uint32_t layer, bool paused) {
    return with_animator(__func__, scene, instance,
                         [&](Animator& animator) { check_playing(animator.set_paused(paused, layer_of(layer))); });
}

kiln_status kiln_animator_seek(kiln_scene* scene, kiln_instance instance, uint32_t layer, float seconds) {
    return with_animator(__func__, scene, instance,
                         [&](Animator& animator) { check_playing(animator.seek(seconds, layer_of(layer))); });
}

kiln_status kiln_animator_set_moves_instance(kiln_scene* scene, kiln_instance instance, bool moves) {
    return with_animator(__func__, scene, instance, [&](Animator& animator) { animator.set_moves_instance(moves); });
}

kiln_status kiln_animator_set_shape_weight(kiln_scene* scene, kiln_instance instance, const char* name,
                                           const float* weight) {
    return with_animator(__func__, scene, instance, [&](Animator& animator) {
        checked(animator.set_shape_weight(std::string_view(given(name)),
                                          weight == nullptr ? std::nullopt : std::optional(*weight)));
    });
}

kiln_status kiln_animator_hold_pose(kiln_scene* scene, kiln_instance instance, const kiln_transform* pose,
                                    uint32_t count, float weight) {
    return with_animator(__func__, scene, instance, [&](Animator& animator) {
        if (!animator.hold_pose({reinterpret_cast<const Transform*>(given(pose)), count}, weight)) {
            fail(KILN_OUT_OF_RANGE, {}, "there must be one transform for each node of the model");
        }
    });
}

kiln_status kiln_animator_release_pose(kiln_scene* scene, kiln_instance instance, float fade) {
    return with_animator(__func__, scene, instance, [&](Animator& animator) { animator.release_pose(fade); });
}

kiln_status kiln_animator_get_playback(kiln_scene* scene, kiln_instance instance, uint32_t layer,
                                       kiln_playback* playback) {
    return with_animator(__func__, scene, instance, [&](const Animator& animator) {
        const std::optional<Playback> own = animator.playback(layer_of(layer));
        *given(playback) = own ? kiln_playback{c_string(own->clip), own->time,   own->duration, own->speed,
                                               own->loop,           own->paused, own->finished}
                               : kiln_playback{};
    });
}

kiln_status kiln_animator_get_pose(kiln_scene* scene, kiln_instance instance, kiln_pose* pose) {
    return with_animator(__func__, scene, instance, [&](const Animator& animator) {
        *given(pose) = {array_of<kiln_transform>(animator.pose()),
                        array_of<kiln_mat4>(animator.matrices()),
                        array_of<float>(animator.shape_weights()),
                        count_of(animator.pose()),
                        count_of(animator.shape_weights()),
                        count_of(animator.events()),
                        std::bit_cast<kiln_transform>(animator.root_motion())};
    });
}

kiln_status kiln_animator_get_event(kiln_scene* scene, kiln_instance instance, uint32_t index,
                                    kiln_passed_event* event) {
    return with_animator(__func__, scene, instance, [&](const Animator& animator) {
        const PassedEvent& own = animator.events()[below(index, animator.events().size(), "the event")];
        *given(event) = {c_string(own.name), c_string(own.clip), number_of(own.layer), own.weight};
    });
}

kiln_status kiln_animator_get_property(kiln_scene* scene, kiln_instance instance, const char* name, float* value) {
    return with_animator(__func__, scene, instance, [&](const Animator& animator) {
        const std::optional<float> own = animator.property(given(name));
        if (!own) {
            fail(KILN_NOT_FOUND, name, "no bound set animates such a property");
        }
        *given(value) = *own;
    });
}
