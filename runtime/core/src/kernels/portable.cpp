#include <algorithm>
#include <cmath>
#include <cstring>

#include "format/components.hpp"
#include "io/os.hpp"
#include "kernels/simd_kernels.hpp"

namespace kiln {
namespace {

using format::components_per_joint;
using format::group_size;

std::size_t cull(const Spheres& spheres, const std::array<glm::vec4, 6>& planes, std::uint32_t* inside) {
    std::size_t count = 0;
    for (std::size_t first = 0; first < spheres.x.size(); first += group_size) {
        // In this form the compiler takes several spheres at a time.
        std::array<int, group_size> sides{};
        for (const glm::vec4& plane : planes) {
            for (std::size_t lane = 0; lane < group_size; ++lane) {
                const std::size_t at = first + lane;
                sides[lane] += plane.x * spheres.x[at] + plane.y * spheres.y[at] + plane.z * spheres.z[at] + plane.w +
                                           spheres.radius[at] >=
                                       0.0F
                                   ? 1
                                   : 0;
            }
        }
        for (std::size_t lane = 0; lane < group_size; ++lane) {
            inside[count] = static_cast<std::uint32_t>(first + lane);
            count += sides[lane] == std::ssize(planes) ? 1 : 0;
        }
    }
    return count;
}

void write_moving_components(const ClipData& data, std::size_t frame, std::span<float> components) {
    const std::uint8_t* bits = data.packed_frames.data() + frame * data.frame_size;
    for (std::size_t group = 0; group < data.group_widths.size(); ++group) {
        const unsigned width = data.group_widths[group];
        for (std::size_t index = group * group_size, bit = 0; index < (group + 1) * group_size; ++index, bit += width) {
            std::uint32_t word = 0;
            std::memcpy(&word, bits + bit / 8, sizeof word);
            const auto number = static_cast<float>(word >> (bit % 8) & ((1U << width) - 1));
            components[data.packed_targets[index]] =
                data.packed_minimums[index] + format::step_from(data.packed_steps[index]) * number;
        }
        bits += width;
    }
    for (std::size_t index = 0; index < data.float_targets.size(); ++index) {
        components[data.float_targets[index]] = data.float_frames[frame * data.float_targets.size() + index];
    }
}

void sample(const Clip& clip, const FramePair& frames, std::span<float> scratch, std::span<Transform> pose) {
    const std::size_t count = clip.rest_components.size();
    const std::span<float> before = scratch.first(count);
    const std::span<float> after = scratch.subspan(count, count);
    std::copy(clip.rest_components.begin(), clip.rest_components.end(), before.begin());
    for (std::size_t index = 0; index < clip.data.constant_targets.size(); ++index) {
        before[clip.data.constant_targets[index]] = clip.data.constant_values[index];
    }
    std::copy(before.begin(), before.end(), after.begin());
    write_moving_components(clip.data, frames.before, before);
    write_moving_components(clip.data, frames.after, after);
    const auto transform_in = [](std::span<const float> frame, std::size_t joint) {
        std::array<float, components_per_joint> components{};
        for (std::size_t component = 0; component < components_per_joint; ++component) {
            components[component] = frame[format::target_of(joint, component)];
        }
        return format::from_components(components.data());
    };
    for (std::size_t joint = 0; joint < clip.joint_count; ++joint) {
        pose[joint] = format::interpolate(transform_in(before, joint), transform_in(after, joint), frames.share);
    }
}

void model_matrices(std::span<const std::int32_t> parents, std::span<const Transform> pose,
                    std::span<glm::mat4> matrices) {
    for (std::size_t node = 0; node < parents.size(); ++node) {
        const glm::mat4 local = to_matrix(pose[node]);
        matrices[node] = parents[node] < 0 ? local : matrices[parents[node]] * local;
    }
}

void blend(std::span<Transform> pose, std::span<const Transform> target, float weight, std::span<const float> mask) {
    for (std::size_t node = 0; node < pose.size(); ++node) {
        if (const float share = mask.empty() ? weight : weight * mask[node]; share >= 1.0F) {
            pose[node] = target[node];
        } else if (share > 0.0F) {
            pose[node] = format::interpolate(pose[node], target[node], share);
        }
    }
}

void map_joints(std::span<const JointMap> maps, const Transform* joints, Transform* nodes) {
    for (const JointMap& map : maps) {
        const Transform& joint = joints[map.joint];
        const auto times = [&map](std::size_t half, const glm::vec4& by) {
            return map.columns[0][half] * by.x + map.columns[1][half] * by.y + map.columns[2][half] * by.z +
                   map.columns[3][half] * by.w;
        };
        const glm::vec4 turn = times(1, {joint.rotation.x, joint.rotation.y, joint.rotation.z, joint.rotation.w});
        Transform node{times(0, {joint.translation, 1.0F}), glm::quat(turn.w, turn.x, turn.y, turn.z)};
        for (int place = 1; place < 4; ++place) {
            node.scale[place - 1] =
                joint.scale[map.scale_axes[place] - 1] * map.scale_factors[place] + map.scale_offsets[place];
        }
        nodes[map.node] = node;
    }
}

Box bounds(std::span<const Box> boxes, std::span<const glm::mat4> matrices, float margin) {
    Box all;
    for (std::size_t node = 0; node < boxes.size(); ++node) {
        if (!boxes[node].empty()) {
            all.add(transformed(boxes[node].grown(glm::vec3(margin)), matrices[node]));
        }
    }
    return all;
}

template <class Number>
std::uint32_t largest_of(std::span<const std::byte> numbers) {
    Number most = 0;
    for (std::size_t offset = 0; offset + sizeof most <= numbers.size(); offset += sizeof most) {
        Number number = 0;
        std::memcpy(&number, &numbers[offset], sizeof number);
        most = std::max(most, number);
    }
    return most;
}

std::uint32_t largest(std::span<const std::byte> numbers, std::size_t size) {
    return (size == 1   ? largest_of<std::uint8_t>
            : size == 2 ? largest_of<std::uint16_t>
                        : largest_of<std::uint32_t>)(numbers);
}

void add_influences(const glm::vec4& joints, const glm::vec4& weights, std::span<const glm::mat4> bones,
                    glm::mat4& blend) {
    for (int influence = 0; influence < 4; ++influence) {
        if (weights[influence] > 0.0F) {
            blend += bones[static_cast<std::size_t>(joints[influence])] * weights[influence];
        }
    }
}

/// A joint scaled to nothing leaves no direction; the unskinned one then stands in.
glm::vec3 turn_direction(const glm::mat3& matrix, const glm::vec3& direction) {
    const glm::vec3 turned = matrix * direction;
    const float squared = glm::dot(turned, turned);
    return std::isnormal(squared) ? turned / std::sqrt(squared) : direction;
}

void skin(const SkinStreams& streams, std::span<const glm::mat4> bones, const SkinnedVertices& output,
          std::size_t first) {
    for (std::size_t vertex = first; vertex < output.positions.size(); ++vertex) {
        glm::mat4 blend(0.0F);
        for (std::size_t half = 0; half < streams.halves; ++half) {
            add_influences(streams.joints[half][vertex], streams.weights[half][vertex], bones, blend);
        }
        move_vertex(streams, blend, vertex, output);
    }
}

} // namespace

void move_vertex(const SkinStreams& streams, const glm::mat4& matrix, std::size_t vertex,
                 const SkinnedVertices& output) {
    output.positions[vertex] = glm::vec3(matrix * glm::vec4(glm::vec3(streams.positions[vertex]), 1.0F));
    if (!output.normals.empty()) {
        output.normals[vertex] = turn_direction(normal_matrix(matrix), glm::vec3(streams.normals[vertex]));
    }
    if (!streams.tangents.data.empty() && !output.tangents.empty()) {
        const glm::vec4 tangent = streams.tangents[vertex];
        output.tangents[vertex] = {turn_direction(glm::mat3(matrix), glm::vec3(tangent)), tangent.w};
    }
}

SkinStreams::SkinStreams(const Mesh& mesh) {
    for (std::size_t index = 0; index < mesh.stream_count(); ++index) {
        const VertexStream stream = mesh.stream(index);
        const std::array<VertexStream*, 11> by_attribute = {&positions, &normals,    &tangents,       nullptr,
                                                            nullptr,    nullptr,     joints.data(),   weights.data(),
                                                            &joints[1], &weights[1], &dual_quaternion};
        if (VertexStream* own = by_attribute[static_cast<std::size_t>(stream.attribute)]) {
            *own = stream;
        }
    }
    halves = joints[1].data.empty() ? 1 : 2;
}

const Kernels portable_kernels = {cull, sample, model_matrices, blend, map_joints, bounds, largest, skin};

const Kernels& best_kernels() {
#ifdef KILN_SIMD_KERNELS
    static constexpr Kernels simd_kernels = {lanes::cull,       lanes::sample, lanes::model_matrices, lanes::blend,
                                             lanes::map_joints, lanes::bounds, lanes::largest,        lanes::skin};
    if (os::use_simd()) {
        return simd_kernels;
    }
#endif
    return portable_kernels;
}

} // namespace kiln
