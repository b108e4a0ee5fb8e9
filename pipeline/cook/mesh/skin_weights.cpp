#include "cook/mesh/skin_weights.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <tuple>

namespace kiln::pipeline {
namespace {

/// By position, then heaviest first, with the weights that one position has on one joint added up.
std::vector<Influence> sorted_influences(std::vector<Influence> influences) {
    std::sort(influences.begin(), influences.end(), [](const Influence& a, const Influence& b) {
        return std::tie(a.position, a.joint, a.weight) < std::tie(b.position, b.joint, b.weight);
    });
    std::vector<Influence> joined;
    for (const Influence& influence : influences) {
        if (!joined.empty() && joined.back().position == influence.position && joined.back().joint == influence.joint) {
            joined.back().weight += influence.weight;
        } else {
            joined.push_back(influence);
        }
    }
    std::sort(joined.begin(), joined.end(), [](const Influence& a, const Influence& b) {
        return std::tie(a.position, b.weight, a.joint) < std::tie(b.position, a.weight, b.joint);
    });
    return joined;
}

double total_weight(std::span<const Influence> influences) {
    return std::accumulate(influences.begin(), influences.end(), 0.0,
                           [](double sum, const Influence& influence) { return sum + influence.weight; });
}

VertexSkin to_skin(std::span<const Influence> influences) {
    const double total = total_weight(influences);
    VertexSkin skin;
    int left = whole_weight;
    for (std::size_t place = influences.size(); place-- > 0;) {
        // The heaviest takes what rounding leaves.
        const int weight =
            place == 0 ? left : static_cast<int>(std::lround(influences[place].weight / total * whole_weight));
        left -= weight;
        skin.weights[place] = static_cast<std::uint16_t>(weight);
        skin.joints[place] = weight == 0 ? 0 : static_cast<std::uint16_t>(influences[place].joint);
    }
    return skin;
}

/// Numbers the joints that have weight from zero, in the source's order.
void close_gaps(SkinWeights& weights) {
    const auto each_joint = [&weights](auto visit) {
        for (VertexSkin& skin : weights.skins) {
            for (std::size_t place = 0; place < max_influences && skin.weights[place] > 0; ++place) {
                visit(skin.joints[place]);
            }
        }
    };
    std::vector<std::uint32_t> numbers;
    each_joint([&](std::uint16_t joint) {
        numbers.resize(std::max<std::size_t>(numbers.size(), joint + 1), no_index);
        numbers[joint] = 0;
    });
    for (std::uint32_t joint = 0; joint < numbers.size(); ++joint) {
        if (numbers[joint] != no_index) {
            numbers[joint] = static_cast<std::uint32_t>(weights.source_joints.size());
            weights.source_joints.push_back(joint);
        }
    }
    each_joint([&](std::uint16_t& joint) { joint = static_cast<std::uint16_t>(numbers[joint]); });
}

} // namespace

SkinWeights gather_skin_weights(const SourceMesh& mesh, std::size_t most) {
    SkinWeights weights;
    const std::vector<Influence> influences = sorted_influences(mesh.influences);
    weights.skins.resize(influences.empty() ? 0 : mesh.positions.size());
    for (auto first = influences.begin(); first != influences.end();) {
        const auto end = std::find_if(first, influences.end(),
                                      [&](const Influence& one) { return one.position != first->position; });
        const std::span all(first, end);
        const std::span kept = all.first(std::min(all.size(), most));
        VertexSkin& skin = weights.skins[first->position] = to_skin(kept);
        if (!mesh.dual_quaternion_shares.empty() && kept.size() > 1) {
            skin.dual_quaternion =
                static_cast<std::uint32_t>(std::lround(mesh.dual_quaternion_shares[first->position] * whole_weight));
        }
        weights.dropped_weight =
            std::max(weights.dropped_weight, static_cast<float>(1.0 - total_weight(kept) / total_weight(all)));
        first = end;
    }
    close_gaps(weights);
    return weights;
}

} // namespace kiln::pipeline
