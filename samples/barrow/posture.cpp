#include "barrow/posture.hpp"

#include <algorithm>

#include <kiln/ik.hpp>
#include <kiln/pose.hpp>

namespace barrow {
namespace {

constexpr glm::vec3 up(0.0F, 1.0F, 0.0F);
/// How far above or below its origin a figure feels for the ground, in the model's metres.
constexpr float longest_step = 0.35F;

} // namespace

kiln::Result<Posture> Posture::create(const kiln::Model& model) {
    Posture posture;
    auto& [left, right] = posture.legs_;
    const auto wanted = std::to_array<std::pair<const char*, std::size_t*>>({{"Hips", &posture.hips_},
                                                                             {"Spine", &posture.spine_},
                                                                             {"Head", &posture.head_},
                                                                             {"Thigh.L", &left.thigh},
                                                                             {"Shin.L", &left.shin},
                                                                             {"Foot.L", &left.foot},
                                                                             {"Thigh.R", &right.thigh},
                                                                             {"Shin.R", &right.shin},
                                                                             {"Foot.R", &right.foot}});
    for (const auto& [name, node] : wanted) {
        const std::optional<std::size_t> found = model.find_node(name);
        if (!found) {
            return tl::unexpected(kiln::Error{kiln::ErrorCode::Mismatch, model.file().name(),
                                              std::string("a fighter needs the joint ") + name});
        }
        *node = *found;
    }
    return posture;
}

void Posture::plant_feet(std::span<const std::int32_t> parents, std::span<kiln::Transform> pose) const {
    // The clips were made for level ground. The hips sink until the lower foot can reach.
    const float sinking = std::min(legs_[0].rise, legs_[1].rise);
    pose[hips_].translation.y += sinking;
    for (const Leg& leg : legs_) {
        const glm::mat4 foot = kiln::node_matrix(parents, pose, leg.foot);
        const glm::vec3 knee = kiln::node_matrix(parents, pose, leg.shin)[3];
        kiln::solve_two_bone_ik(parents, pose,
                                {.upper = leg.thigh,
                                 .lower = leg.shin,
                                 .end = leg.foot,
                                 .target = glm::vec3(foot[3]) + up * (leg.rise - sinking),
                                 .pole = knee + glm::vec3(0.0F, 0.0F, 0.5F)});
        kiln::place_node(parents, pose, leg.foot, kiln::node_matrix(parents, pose, leg.foot)[3],
                         glm::quat(up, leg.normal) * glm::quat_cast(foot));
    }
}

void Posture::apply(kiln::World& world, kiln::InstanceId id, const std::optional<glm::vec3>& watched, float seconds) {
    // Easing keeps a stair or a new enemy from jerking the pose.
    const float feet_easing = std::min(20 * seconds, 1.0F);
    const float head_easing = std::min(6 * seconds, 1.0F);
    kiln::Animator& animator = world.scene().animator(id);
    const kiln::Transform place = *world.scene().transform(id);
    const glm::mat4 to_world = kiln::to_matrix(place);
    for (Leg& leg : legs_) {
        glm::vec4 start = animator.matrices()[leg.foot][3];
        start.y = longest_step;
        const std::optional<kiln::Hit> hit = world.raycast({to_world * start, -up, 2 * longest_step * place.scale.y});
        leg.rise = glm::mix(leg.rise, hit ? (hit->point - place.translation).y / place.scale.y : 0.0F, feet_easing);
        leg.normal =
            glm::normalize(glm::mix(leg.normal, hit ? glm::conjugate(place.rotation) * hit->normal : up, feet_easing));
    }
    watched_ = watched ? glm::mix(*watched, watched_, attention_ * (1 - head_easing)) : watched_;
    attention_ = glm::mix(attention_, watched ? 1.0F : 0.0F, head_easing);

    const std::span<const std::int32_t> parents = world.scene().model(id)->parents();
    const std::array<kiln::AimJoint, 2> chain = {{{spine_, 0.25F}, {head_, 1.0F}}};
    animator.edit_pose([&](std::span<kiln::Transform> pose) {
        plant_feet(parents, pose);
        kiln::solve_aim_ik(parents, pose,
                           {.node = head_,
                            .offset = 0.2F * up,
                            .target = glm::inverse(to_world) * glm::vec4(watched_, 1.0F),
                            .chain = chain,
                            .most_degrees = 70.0F,
                            .weight = attention_});
    });
}

} // namespace barrow
