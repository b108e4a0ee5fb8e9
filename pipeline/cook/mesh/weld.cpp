#include "cook/mesh/weld.hpp"

#include <algorithm>
#include <functional>
#include <memory>
#include <numeric>
#include <utility>

#include "base/parallel.hpp"
#include "cook/mesh/distinct.hpp"
#include "cook/mesh/patches.hpp"

namespace kiln::pipeline {
namespace {

/// Splits vertices by one attribute after another. An attribute that has one value at each vertex so far, as most do,
/// costs one pass and no hashing of corners.
class Welder {
public:
    explicit Welder(std::size_t corner_count) : corner_count_(corner_count) {}

    /// Adds an attribute, the positions first. `make_values()` gives its values, `value_of(corner)` is an index into
    /// them, and `finish` fills `output`.
    template <class MakeValues, class ValueOf, class Value>
    void add(const MakeValues& make_values, ValueOf value_of, std::vector<Value>& output) {
        const auto values = std::make_shared<std::vector<Value>>();
        const auto distinct = std::make_shared<Distinct>();
        const auto number_of = [distinct, value_of](std::size_t corner) { return distinct->numbers[value_of(corner)]; };
        const bool is_first = attributes_.empty();
        attributes_.push_back({[=, this] {
                                   *distinct = number_distinct(*values = make_values());
                                   if (is_first) {
                                       start(distinct->count, number_of);
                                   }
                               },
                               [=, this] {
                                   if (!is_first && distinct->count > 1) {
                                       split(number_of);
                                   }
                                   *distinct = {};
                               },
                               [=, &output, this] {
                                   output = parallel_values(first_corners_.size(), [&](std::size_t vertex) {
                                       return (*values)[value_of(first_corners_[vertex])];
                                   });
                               }});
    }

    /// Returns each corner's vertex.
    std::vector<std::uint32_t> finish() && {
        parallel_for(attributes_.size(), [this](std::size_t index) { attributes_[index].number_values(); });
        for (const Steps& attribute : attributes_) {
            attribute.split();
        }
        parallel_for(attributes_.size(), [this](std::size_t index) { attributes_[index].fill(); });
        return std::move(vertices_);
    }

private:
    struct Steps {
        std::function<void()> number_values;
        std::function<void()> split;
        std::function<void()> fill;
    };

    /// Makes a vertex of each number that is in use.
    template <class NumberOf>
    void start(std::size_t count, const NumberOf& number_of) {
        std::vector<std::uint32_t> vertex_of_number(count, no_index);
        vertices_ = parallel_values(corner_count_, number_of);
        first_corners_.reserve(count);
        for (std::uint32_t corner = 0; corner < corner_count_; ++corner) {
            std::uint32_t& vertex = vertex_of_number[vertices_[corner]];
            if (vertex == no_index) {
                vertex = static_cast<std::uint32_t>(first_corners_.size());
                first_corners_.push_back(corner);
            }
            vertices_[corner] = vertex;
        }
    }

    /// A vertex keeps the corners that agree with its first. The others get new vertices.
    template <class NumberOf>
    void split(const NumberOf& number_of) {
        const std::vector<std::uint32_t> first_numbers = parallel_values(
            first_corners_.size(), [&](std::size_t vertex) { return number_of(first_corners_[vertex]); });
        std::vector<Indices> of_runs(corner_count_ / light_run + 1);
        parallel_runs(corner_count_, light_run, [&](std::size_t first, std::size_t end) {
            Indices own;
            for (std::size_t corner = first; corner < end; ++corner) {
                if (first_numbers[vertices_[corner]] != number_of(corner)) {
                    own.push_back(static_cast<std::uint32_t>(corner));
                }
            }
            of_runs[first / light_run] = std::move(own);
        });
        const Indices leavers = joined(std::exchange(of_runs, {}));
        const Distinct added = number_distinct(parallel_values(leavers.size(), [&](std::size_t leaver) {
            return std::array{vertices_[leavers[leaver]], number_of(leavers[leaver])};
        }));
        const auto old_count = static_cast<std::uint32_t>(first_corners_.size());
        for (std::size_t leaver = 0; leaver < leavers.size(); ++leaver) {
            vertices_[leavers[leaver]] = old_count + added.numbers[leaver];
            if (vertices_[leavers[leaver]] == first_corners_.size()) {
                first_corners_.push_back(leavers[leaver]);
            }
        }
    }

    std::size_t corner_count_;
    /// For each corner.
    std::vector<std::uint32_t> vertices_;
    /// For each vertex.
    std::vector<std::uint32_t> first_corners_;
    std::vector<Steps> attributes_;
};

std::vector<std::uint32_t> used_slots(const Triangles& triangles) {
    std::vector<std::uint32_t> slots;
    std::unique_copy(triangles.slots.begin(), triangles.slots.end(), std::back_inserter(slots));
    std::sort(slots.begin(), slots.end());
    slots.erase(std::unique(slots.begin(), slots.end()), slots.end());
    return slots;
}

template <class Vector>
Vector finite_or_zero(Vector vector) {
    return glm::mix(vector, Vector(0.0F), glm::isnan(vector * 0.0F));
}

} // namespace

IndexedMesh weld(const SourceMesh& mesh, const Triangles& triangles, const SkinWeights& weights, MorphRows morphs,
                 float direction_steps) {
    IndexedMesh result{.source_slots = used_slots(triangles), .source_joints = weights.source_joints};
    Welder welder(triangles.corners.size());
    const auto position_of = [&](std::size_t corner) { return mesh.corners[triangles.corners[corner]]; };
    // Adding zero turns -0 into 0, since values are compared by their bytes.
    const auto add = [&]<class Value>(const CornerValues<Value>& attribute, Value fallback, auto convert,
                                      std::vector<Value>& output) {
        if (attribute.empty()) {
            return;
        }
        const auto make_values = [&attribute, fallback, convert] {
            const std::vector<Value>& values = attribute.values;
            return parallel_values(values.size() + 1, [&](std::size_t index) -> Value {
                return convert(index < values.size() ? finite_or_zero(values[index]) : fallback) + 0.0F;
            });
        };
        const auto last = static_cast<std::uint32_t>(attribute.values.size());
        welder.add(
            make_values,
            [&, last](std::size_t corner) { return std::min(attribute.indices[triangles.corners[corner]], last); },
            output);
    };
    const auto rounded = [direction_steps](auto direction) {
        return glm::floor(direction * direction_steps + 0.5F) / direction_steps;
    };

    const auto make_positions = [&mesh] {
        return parallel_values(mesh.positions.size(),
                               [&](std::size_t index) { return glm::vec3(mesh.positions[index]) + 0.0F; });
    };
    welder.add(make_positions, position_of, result.positions);
    add(mesh.normals, glm::vec3(0.0F), rounded, result.normals);
    add(mesh.tangents, glm::vec4(0.0F), rounded, result.tangents);
    for (std::size_t set = 0; set < uv_set_count; ++set) {
        add(mesh.uvs[set], glm::vec2(0.0F), [](glm::vec2 uv) { return glm::vec2(uv.x, 1.0F - uv.y); }, result.uvs[set]);
    }
    add(mesh.colors, glm::vec4(1.0F), std::identity(), result.colors);
    if (!weights.skins.empty()) {
        welder.add([&weights] { return weights.skins; }, position_of, result.skins);
    }
    if (!morphs.corners.empty()) {
        std::vector<std::uint32_t> rows(morphs.table.motions.size());
        std::iota(rows.begin(), rows.end(), 0U);
        welder.add([rows] { return rows; }, [&](std::size_t corner) { return morphs.corners[corner]; }, result.morphs);
        result.morph_table = std::move(morphs.table);
    }
    std::vector<std::uint32_t> slots(result.source_slots.empty() ? 0 : result.source_slots.back() + 1);
    for (std::uint32_t slot = 0; slot < result.source_slots.size(); ++slot) {
        slots[result.source_slots[slot]] = slot;
    }
    welder.add([&slots] { return slots; }, [&](std::size_t corner) { return triangles.slots[corner / 3]; },
               result.slots);
    result.indices = std::move(welder).finish();
    return result;
}

} // namespace kiln::pipeline
