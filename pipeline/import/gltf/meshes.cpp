#include "import/gltf/meshes.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "base/unique_names.hpp"
#include "import/dropped_features.hpp"
#include "import/gltf/accessor.hpp"
#include "os/codec_module.hpp"

namespace kiln::pipeline::gltf {
namespace {

enum PrimitiveMode : std::size_t { TriangleList = 4, TriangleStrip = 5, TriangleFan = 6 };

/// Returns the triangles of a strip or a fan, three indices each.
std::vector<std::uint32_t> unrolled(std::span<const std::uint32_t> indices, std::size_t mode) {
    std::vector<std::uint32_t> triangles;
    for (std::size_t first = 0; first + 2 < indices.size(); ++first) {
        if (mode == TriangleFan) {
            triangles.insert(triangles.end(), {indices[first + 1], indices[first + 2], indices[0]});
        } else {
            triangles.insert(triangles.end(),
                             {indices[first], indices[first + 1 + first % 2], indices[first + 2 - first % 2]});
        }
    }
    return triangles;
}

/// In glTF all attributes share one index, so each attribute has a value for every position.
class MeshReader {
public:
    MeshReader(Document& document, std::size_t joint_count, SourceMesh& mesh)
        : document_(document), joint_count_(joint_count), mesh_(mesh) {}

    void add(const Value& primitive, std::uint32_t slot) {
        const std::size_t mode = primitive["mode"].whole(TriangleList);
        if (mode > TriangleFan) {
            primitive["mode"].fail_here("is not a known mode");
        }
        if (mode < TriangleList) {
            warn_lines_and_points(document_.context().diagnostics);
        }
        if (mode < TriangleList || !primitive["attributes"]["POSITION"]) {
            return;
        }
        primitive_ = primitive;
        draco_.reset();
        if (const Value compression = primitive.extension("KHR_draco_mesh_compression")) {
            KILN_CODEC(kiln_decode_draco)(document_.bytes_of(document_.at("bufferViews", compression["bufferView"])),
                                          draco_.emplace());
        }
        const Vertices vertices = find_vertices();
        std::vector<std::uint32_t> indices = draco_ ? std::move(draco_->indices) : read_indices(vertices.count);
        add_faces(mode == TriangleList || draco_ ? std::move(indices) : unrolled(indices, mode), vertices, slot);
    }

    void finish() {
        const std::size_t count = mesh_.positions.size();
        std::vector<std::function<void()>> tasks;
        const auto complete = [&]<class Vector>(CornerValues<Vector>& attribute, const Vector& fallback) {
            if (!attribute.values.empty()) {
                document_.charge(count * sizeof(Vector) + mesh_.corners.size() * sizeof(std::uint32_t));
                attribute.values.resize(count, fallback);
                tasks.emplace_back([&] { attribute.indices = mesh_.corners; });
            }
        };
        complete(mesh_.normals, glm::vec3(0.0F));
        complete(mesh_.tangents, glm::vec4(0.0F));
        complete(mesh_.colors, glm::vec4(1.0F));
        for (NamedUvSet& set : mesh_.named_uv_sets) {
            complete(set.uvs, glm::vec2(0.0F));
        }
        tasks.emplace_back([this] {
            mesh_.face_starts.resize(mesh_.face_count() + 1);
            for (std::uint32_t face = 0; face < mesh_.face_starts.size(); ++face) {
                mesh_.face_starts[face] = 3 * face;
            }
        });
        parallel_for(tasks.size(), [&tasks](std::size_t index) { tasks[index](); });
        if (lacks_normals_) {
            // glTF asks for flat shading then.
            mesh_.smoothing = Smoothing::Groups;
            mesh_.smoothing_numbers.resize(mesh_.corners.size());
        }
    }

private:
    struct Vertices {
        std::uint32_t first = 0;
        std::size_t count = 0;
    };

    [[nodiscard]] std::optional<Accessor> attribute(std::string_view name) const {
        const Value index = primitive_["attributes"][name];
        const Value id = primitive_.extension("KHR_draco_mesh_compression")["attributes"][name];
        if (id && !draco_->attributes.contains(id.whole())) {
            id.fail_here("is not in the Draco data");
        }
        return index ? std::make_optional<Accessor>(document_, index, id ? &draco_->attributes.at(id.whole()) : nullptr)
                     : std::nullopt;
    }

    /// Primitives often share their vertices, and differ only in their indices.
    Vertices find_vertices() {
        std::vector<std::pair<std::string_view, std::size_t>> key;
        std::vector<Value> lists = primitive_["targets"].elements();
        lists.push_back(primitive_["attributes"]);
        for (const Value& list : lists) {
            for (const std::string_view name : list.keys()) {
                key.emplace_back(name, list[name].whole());
            }
        }
        const auto known = known_vertices_.find(key);
        return known != known_vertices_.end() && !draco_ ? known->second : known_vertices_[key] = read_vertices();
    }

    /// Appends the attribute, if the primitive has it. Earlier vertices that lack it get `fallback`.
    template <int Size, class Number>
    void read_attribute(std::string_view name, const Vertices& vertices, std::vector<glm::vec<Size, Number>>& values,
                        const glm::vec<Size, Number>& fallback, std::size_t least = Size) {
        if (const std::optional<Accessor> accessor = attribute(name); accessor && vertices.count > 0) {
            accessor->require(vertices.count, least, Size, primitive_["attributes"][name]);
            document_.charge((vertices.first + vertices.count - values.size()) * sizeof fallback);
            values.resize(vertices.first + vertices.count, fallback);
            accessor->read(&values[vertices.first].x, Size);
        }
    }

    Vertices read_vertices() {
        const Vertices vertices{static_cast<std::uint32_t>(mesh_.positions.size()), attribute("POSITION")->count()};
        Limit{"vertices in a mesh", no_index - 1}.check(vertices.first + vertices.count, "vertices");
        read_attribute("POSITION", vertices, mesh_.positions, {});
        read_attribute("NORMAL", vertices, mesh_.normals.values, {});
        if (attribute("NORMAL")) {
            read_attribute("TANGENT", vertices, mesh_.tangents.values, {});
        } else {
            lacks_normals_ = true;
        }
        read_attribute("COLOR_0", vertices, mesh_.colors.values, glm::vec4(1.0F), 3);
        if (primitive_["attributes"]["COLOR_1"]) {
            document_.context().diagnostics.warn(
                Code::AttributeDropped,
                fmt::format("mesh '{}' has several sets of vertex colours; all but the first are dropped", mesh_.name));
        }
        for (const std::string_view name : primitive_["attributes"].keys()) {
            if (name.starts_with("TEXCOORD_")) {
                read_uvs(name, vertices);
            } else if (name.starts_with("JOINTS_") && joint_count_ > 0) {
                read_influences(name, vertices);
            }
        }
        read_targets(vertices);
        return vertices;
    }

    void read_uvs(std::string_view name, const Vertices& vertices) {
        constexpr std::uint64_t most_sets = 64;
        auto set = std::ranges::lower_bound(mesh_.named_uv_sets, name, {}, &NamedUvSet::name);
        if (set == mesh_.named_uv_sets.end() || set->name != name) {
            Limit{"UV sets in a mesh", most_sets}.check(mesh_.named_uv_sets.size() + 1, "UV sets");
            set = mesh_.named_uv_sets.insert(set, {std::string(name)});
        }
        std::vector<glm::vec2>& uvs = set->uvs.values;
        read_attribute(name, vertices, uvs, {});
        for (std::size_t vertex = vertices.first; vertex < uvs.size(); ++vertex) {
            uvs[vertex].y = 1.0F - uvs[vertex].y;
        }
    }

    void read_influences(std::string_view name, const Vertices& vertices) {
        const std::string weights_name = fmt::format("WEIGHTS_{}", name.substr(name.find('_') + 1));
        const std::optional<Accessor> stored_joints = attribute(name);
        const std::optional<Accessor> stored_weights = attribute(weights_name);
        if (!stored_joints || !stored_weights) {
            primitive_["attributes"][name].fail_here("has no weights");
        }
        stored_joints->require(vertices.count, 4, 4, primitive_["attributes"][name]);
        stored_weights->require(vertices.count, 4, 4, primitive_["attributes"][weights_name]);
        const std::vector<std::uint32_t> joints = stored_joints->numbers<std::uint32_t>(4);
        const std::vector<float> weights = stored_weights->numbers<float>(4);
        for (std::size_t index = 0; index < joints.size(); ++index) {
            if (weights[index] == 0.0F) {
                continue;
            }
            if (joints[index] >= joint_count_) {
                primitive_["attributes"][name].fail_here(fmt::format(
                    "has an index out of range: it uses joint {}, but the skin has {}", joints[index], joint_count_));
            }
            mesh_.influences.push_back(
                {vertices.first + static_cast<std::uint32_t>(index / 4), joints[index], weights[index]});
        }
    }

    void read_targets(const Vertices& vertices) {
        const Value targets = primitive_["targets"];
        document_.charge(targets.size() * sizeof(SourceBlendShape));
        mesh_.shapes.resize(std::max(mesh_.shapes.size(), targets.size()), {.targets = {{}}});
        for (std::size_t number = 0; number < targets.size(); ++number) {
            const Value json = targets.element(number);
            const auto read = [&](std::string_view name) {
                std::vector<glm::vec3> values(json[name] ? vertices.count : 0);
                if (!values.empty()) {
                    const Accessor accessor(document_, json[name]);
                    accessor.require(vertices.count, 3, 3, json[name]);
                    // The work counts as memory does, since targets without data can be many.
                    document_.charge(vertices.count);
                    accessor.read(&values[0].x, 3);
                }
                return values;
            };
            const std::vector<glm::vec3> moves = read("POSITION");
            const std::vector<glm::vec3> turns = read("NORMAL");
            SourceMorphTarget& target = mesh_.shapes[number].targets[0];
            target.has_normals = target.has_normals || !turns.empty();
            for (std::uint32_t vertex = 0; vertex < std::max(moves.size(), turns.size()); ++vertex) {
                const SourceDelta delta{vertices.first + vertex, moves.empty() ? glm::vec3(0.0F) : moves[vertex],
                                        turns.empty() ? glm::vec3(0.0F) : turns[vertex]};
                if (delta.move != glm::dvec3(0.0) || delta.normal != glm::vec3(0.0F)) {
                    document_.charge(sizeof delta);
                    target.deltas.push_back(delta);
                }
            }
            if (json["COLOR_0"] || json["TEXCOORD_0"] || json["TEXCOORD_1"]) {
                warn_feature_dropped(document_.context().diagnostics,
                                     fmt::format("what the blend shapes of mesh '{}' do to colours or UVs", mesh_.name),
                                     "they move only positions and normals");
            }
        }
    }

    [[nodiscard]] std::vector<std::uint32_t> read_indices(std::size_t vertex_count) const {
        if (primitive_["indices"]) {
            return Accessor(document_, primitive_["indices"]).numbers<std::uint32_t>(1);
        }
        document_.charge(vertex_count * sizeof(std::uint32_t));
        return parallel_values(vertex_count, [](std::size_t vertex) { return static_cast<std::uint32_t>(vertex); });
    }

    void add_faces(std::vector<std::uint32_t> corners, const Vertices& vertices, std::uint32_t slot) {
        if (corners.size() % 3 != 0) {
            primitive_.fail_here(
                fmt::format("has {} corners, which is not a whole number of triangles", corners.size()));
        }
        const std::size_t triangles = mesh_.face_count() + corners.size() / 3;
        document_.context().limits.triangles.check(triangles, fmt::format("triangles in mesh '{}'", mesh_.name));
        parallel_runs(corners.size(), light_run, [&](std::size_t first, std::size_t end) {
            for (std::uint32_t& corner : std::span(corners).subspan(first, end - first)) {
                if (corner >= vertices.count) {
                    primitive_["indices"].fail_here(fmt::format(
                        "has an index out of range: it uses vertex {}, but there are {}", corner, vertices.count));
                }
                corner += vertices.first;
            }
        });
        if (mesh_.corners.empty()) {
            mesh_.corners = std::move(corners);
        } else {
            mesh_.corners.insert(mesh_.corners.end(), corners.begin(), corners.end());
        }
        mesh_.face_slots.resize(triangles, slot);
    }

    Document& document_;
    std::size_t joint_count_;
    SourceMesh& mesh_;
    /// The primitive that is being read, and its data if that is compressed.
    Value primitive_;
    std::optional<DracoMesh> draco_;
    /// By the accessors of the attributes.
    std::map<std::vector<std::pair<std::string_view, std::size_t>>, Vertices> known_vertices_;
    bool lacks_normals_ = false;
};

} // namespace

SourceMesh read_mesh(Document& document, const Value& mesh, std::string name, std::span<const double> weights,
                     std::size_t joint_count) {
    SourceMesh result{.name = std::move(name)};
    MeshReader reader(document, joint_count, result);
    for (std::uint32_t slot = 0; slot < mesh["primitives"].size(); ++slot) {
        reader.add(mesh["primitives"].element(slot), slot);
    }
    reader.finish();
    const Value listed = mesh["extras"]["targetNames"] ? mesh["extras"]["targetNames"]
                         : result.shapes.empty()       ? Value()
                                                       : mesh["primitives"].element(0)["extras"]["targetNames"];
    UniqueNames names;
    for (std::size_t shape = 0; shape < result.shapes.size(); ++shape) {
        const std::string_view given = shape < listed.size() ? listed.element(shape).text() : "";
        result.shapes[shape].name = names.claim(given.empty() ? fmt::format("shape{}", shape) : std::string(given));
        result.shapes[shape].weight = shape < weights.size() ? static_cast<float>(weights[shape]) : 0.0F;
        // glTF leaves the normals alone under a target that has none, unless they are flat.
        result.shapes[shape].targets[0].has_normals =
            result.shapes[shape].targets[0].has_normals || result.smoothing == Smoothing::Unknown;
    }
    return result;
}

} // namespace kiln::pipeline::gltf
