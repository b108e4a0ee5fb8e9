#include "cook/mesh/weld.hpp"

#include <algorithm>
#include <functional>
#include <memory>

#include "base/parallel.hpp"
#include "cook/mesh/distinct.hpp"

namespace kiln::pipeline {
namespace {

/// Splits vertices by one attribute after another. An attribute that has one value at each vertex so far, as most do,
/// costs one pass and no hashing of corners.
class Welder {
public:
    explicit Welder(std::size_t corner_count) : vertices_{std::vector<std::uint32_t>(corner_count), 0} {}

    /// Adds an attribute, the positions first. `make_values()` gives its values, `value_of(corner)` is an index into
    /// them, and `finish` fills `output`.
    template <class MakeValues, class ValueOf, class Value>
    void add(MakeValues make_values, ValueOf value_of, std::vector<Value>& output) {
        const auto values = std::make_shared<std::vector<Value>>();
        const auto distinct = std::make_shared<Distinct>();
        const auto number_of = [distinct, value_of](std::size_t corner) { return distinct->numbers[value_of(corner)]; };
        attributes_.push_back({[=] { *distinct = number_distinct(*values = make_values()); },
                               [=, this, is_first = attributes_.empty()] {
                                   if (is_first) {
                                       start(distinct->count, number_of);
                                   } else if (distinct->count > 1) {
                                       split(number_of);
                                   }
                                   *distinct = {};
                               },
                               [=, &output](const std::vector<std::uint32_t>& corners) {
                                   output.resize(corners.size());
                                   std::transform(corners.begin(), corners.end(), output.begin(),
                                                  [&](std::uint32_t corner) { return (*values)[value_of(corner)]; });
                               }});
    }

    /// Returns each corner's vertex.
    std::vector<std::uint32_t> finish() && {
        parallel_for(attributes_.size(), [this](std::size_t index) { attributes_[index].number_values(); });
        for (const Steps& attribute : attributes_) {
            attribute.split();
        }
        const std::vector<std::uint32_t> corners = vertices_.firsts();
        parallel_for(attributes_.size(), [&](std::size_t index) { attributes_[index].fill(corners); });
        return std::move(vertices_.numbers);
    }

private:
    struct Steps {
        std::function<void()> number_values;
        std::function<void()> split;
        std::function<void(const std::vector<std::uint32_t>&)> fill;
    };

    /// Makes a vertex of each number that is in use.
    template <class NumberOf>
    void start(std::size_t count, const NumberOf& number_of) {
        std::vector<std::uint32_t> vertex_of_number(count, no_index);
        for (std::size_t corner = 0; corner < vertices_.numbers.size(); ++corner) {
            std::uint32_t& vertex = vertex_of_number[number_of(corner)];
            vertex = vertex == no_index ? static_cast<std::uint32_t>(vertices_.count++) : vertex;
            vertices_.numbers[corner] = vertex;
        }
    }

    /// A vertex keeps the corners that agree with its first. The others get new vertices.
    template <class NumberOf>
    void split(const NumberOf& number_of) {
        std::vector<std::uint32_t> first_numbers(vertices_.count, no_index);
        std::vector<std::uint32_t> leavers;
        std::vector<std::array<std::uint32_t, 2>> keys;
        for (std::uint32_t corner = 0; corner < vertices_.numbers.size(); ++corner) {
            const std::uint32_t vertex = vertices_.numbers[corner];
            const std::uint32_t number = number_of(corner);
            if (first_numbers[vertex] == no_index) {
                first_numbers[vertex] = number;
            } else if (first_numbers[vertex] != number) {
                leavers.push_back(corner);
                keys.push_back({vertex, number});
            }
        }
        const Distinct added = number_distinct(keys);
        for (std::size_t leaver = 0; leaver < leavers.size(); ++leaver) {
            vertices_.numbers[leavers[leaver]] = static_cast<std::uint32_t>(vertices_.count) + added.numbers[leaver];
        }
        vertices_.count += added.count;
    }

    Distinct vertices_;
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

IndexedMesh weld(const SourceMesh& mesh, const Triangles& triangles, const SkinWeights& weights,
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
            std::vector<Value> values(attribute.values.size() + 1, convert(fallback) + 0.0F);
            std::transform(attribute.values.begin(), attribute.values.end(), values.begin(),
                           [&](const Value& value) { return convert(finite_or_zero(value)) + 0.0F; });
            return values;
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
        std::vector<glm::vec3> positions(mesh.positions.size());
        std::transform(mesh.positions.begin(), mesh.positions.end(), positions.begin(),
                       [](const glm::dvec3& position) { return glm::vec3(position) + 0.0F; });
        return positions;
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
