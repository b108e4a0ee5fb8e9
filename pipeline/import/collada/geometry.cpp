#include "import/collada/geometry.hpp"

#include <algorithm>
#include <numeric>

#include "base/unique_names.hpp"
#include "import/collada/holes.hpp"
#include "import/dropped_features.hpp"

namespace kiln::pipeline::collada {
namespace {

std::size_t to_index(const Document& document, Element element, double number, std::size_t count) {
    if (!(number >= 0 && number < static_cast<double>(count))) {
        document.fail_at(element,
                         fmt::format("has an index out of range: it is {}, and must be below {}", number, count));
    }
    return static_cast<std::size_t>(number);
}

/// Returns how many indices each corner or weight has.
std::size_t index_stride(Element element) {
    std::size_t stride = 1;
    for (const Element input : element.children("input")) {
        stride = std::max<std::size_t>(stride, std::size_t{1} + input.attribute("offset").as_uint());
    }
    return stride;
}

class MeshReader {
public:
    MeshReader(Document& document, Element mesh, Geometry& geometry)
        : document_(document), vertices_(mesh.child("vertices")), geometry_(geometry), mesh_(geometry.mesh) {
        if (const Element input = input_of(vertices_, "POSITION")) {
            const Table& positions = document.table_of(input);
            document.charge(positions.count * sizeof(glm::dvec3));
            for (std::size_t row = 0; row < positions.count; ++row) {
                mesh_.positions.emplace_back(positions.at(row, 0), positions.at(row, 1), positions.at(row, 2));
            }
        }
    }

    void add(Element primitives) {
        const std::string_view kind = primitives.name();
        if (kind == "lines" || kind == "linestrips") {
            warn_lines_and_points(document_.context().diagnostics);
        }
        if (kind != "triangles" && kind != "polylist" && kind != "polygons" && kind != "tristrips" &&
            kind != "trifans") {
            return;
        }
        element_ = primitives;
        stride_ = index_stride(primitives);
        position_offset_ = input_of(primitives, "VERTEX").attribute("offset").as_uint();
        indices_.clear();
        corners_.clear();
        geometry_.symbols.emplace_back(primitives.attribute("material").value());
        for (const Element list : primitives.children()) {
            if (list.name() == std::string_view("p")) {
                add_faces(kind, read_corners(list));
            } else if (list.name() == std::string_view("ph")) {
                add_face_with_holes(list);
            }
        }
        document_.context().limits.triangles.check(mesh_.triangle_count(),
                                                   fmt::format("triangles in mesh '{}'", mesh_.name));
        add_attributes();
    }

    void finish() {
        for (std::vector<std::uint32_t>* list : corner_lists(mesh_)) {
            list->resize(mesh_.corners.size(), no_index);
        }
    }

private:
    using Corners = std::vector<std::size_t>;

    /// Returns where in `indices_` each of the list's corners starts.
    Corners read_corners(Element list) {
        const std::vector<double> numbers = document_.numbers_in(list);
        if (numbers.size() % stride_ != 0) {
            document_.fail_at(list, "does not have a whole number of corners");
        }
        Corners corners;
        for (std::size_t start = 0; start < numbers.size(); start += stride_) {
            corners.push_back(indices_.size() + start);
        }
        indices_.insert(indices_.end(), numbers.begin(), numbers.end());
        return corners;
    }

    [[nodiscard]] std::size_t position_of(std::size_t corner) const {
        return to_index(document_, element_, indices_[corner + position_offset_], mesh_.positions.size());
    }

    void add_face(std::span<const std::size_t> corners) {
        if (corners.size() < 3) {
            warn_lines_and_points(document_.context().diagnostics);
            return;
        }
        for (const std::size_t corner : corners) {
            mesh_.corners.push_back(static_cast<std::uint32_t>(position_of(corner)));
            corners_.push_back(corner);
        }
        mesh_.end_face(static_cast<std::uint32_t>(geometry_.symbols.size() - 1));
    }

    void add_faces(std::string_view kind, std::span<const std::size_t> corners) {
        if (kind == "polygons") {
            add_face(corners);
        } else if (kind == "tristrips" || kind == "trifans") {
            for (std::size_t last = 2; last < corners.size(); ++last) {
                add_face(kind == "trifans"
                             ? std::array{corners[0], corners[last - 1], corners[last]}
                             : std::array{corners[last - 2 + last % 2], corners[last - 1 - last % 2], corners[last]});
            }
        } else {
            for (const double size : kind == "polylist" ? document_.numbers_in(element_.child("vcount"))
                                                        : std::vector((corners.size() + 2) / 3, 3.0)) {
                if (!(size >= 0 && size <= static_cast<double>(corners.size()))) {
                    document_.fail_at(element_, "has fewer indices than its faces need");
                }
                add_face(corners.first(static_cast<std::size_t>(size)));
                corners = corners.subspan(static_cast<std::size_t>(size));
            }
        }
    }

    void add_face_with_holes(Element face) {
        Corners corners;
        std::vector<glm::dvec3> points;
        std::vector<Corners> loops;
        for (const Element list : face.children()) {
            Corners& loop = loops.emplace_back();
            for (const std::size_t corner : read_corners(list)) {
                loop.push_back(corners.size());
                corners.push_back(corner);
                points.push_back(mesh_.positions[position_of(corner)]);
            }
        }
        Corners outline = loops.empty() ? Corners() : bridge_holes(points, std::move(loops));
        std::ranges::transform(outline, outline.begin(), [&corners](std::size_t point) { return corners[point]; });
        add_face(outline);
    }

    /// Each corner gets a value of its own, since many primitives may share one large table.
    template <class Vector>
    void add_attribute(Element input, std::size_t offset, CornerValues<Vector>& attribute) {
        const std::size_t first = mesh_.corners.size() - corners_.size();
        if (attribute.indices.size() > first) {
            return;
        }
        const Table& table = document_.table_of(input);
        document_.charge(corners_.size() * sizeof(Vector) +
                         (mesh_.corners.size() - attribute.indices.size()) * sizeof(std::uint32_t));
        attribute.indices.resize(first, no_index);
        for (const std::size_t corner : corners_) {
            // Some exporters write -1 for a corner that has no value.
            if (indices_[corner + offset] == -1 || table.count == 0) {
                attribute.indices.push_back(no_index);
                continue;
            }
            const std::size_t row = to_index(document_, element_, indices_[corner + offset], table.count);
            attribute.indices.push_back(static_cast<std::uint32_t>(attribute.values.size()));
            Vector& value = attribute.values.emplace_back();
            for (int column = 0; column < Vector::length(); ++column) {
                value[column] = static_cast<float>(table.at(row, column, column == 3 ? 1.0 : 0.0));
            }
        }
    }

    void add_input(Element input, std::size_t offset) {
        const std::string_view semantic = input.attribute("semantic").value();
        if (semantic == "NORMAL") {
            add_attribute(input, offset, mesh_.normals);
        } else if (semantic == "COLOR") {
            add_attribute(input, offset, mesh_.colors);
        } else if (semantic == "TEXCOORD" || semantic == "UV") {
            const std::string name = input.attribute("set").as_string("0");
            const auto set = std::ranges::find(mesh_.named_uv_sets, name, &NamedUvSet::name);
            add_attribute(
                input, offset,
                (set != mesh_.named_uv_sets.end() ? *set : mesh_.named_uv_sets.emplace_back(NamedUvSet{name})).uvs);
        }
    }

    void add_attributes() {
        if (corners_.empty()) {
            return;
        }
        for (const Element input : element_.children("input")) {
            add_input(input, input.attribute("offset").as_uint());
        }
        for (const Element input : vertices_.children("input")) {
            add_input(input, position_offset_);
        }
    }

    Document& document_;
    Element vertices_;
    Geometry& geometry_;
    SourceMesh& mesh_;
    // Of the primitives that are being read:
    Element element_;
    std::size_t stride_ = 1;
    std::size_t position_offset_ = 0;
    std::vector<double> indices_;
    /// For each corner that they have added to the mesh, where it starts in `indices_`.
    Corners corners_;
};

void read_skin(Document& document, Element skin, Geometry& geometry) {
    if (const std::vector<double> shape = document.numbers_in(skin.child("bind_shape_matrix")); shape.size() == 16) {
        transform_mesh(geometry.mesh, matrix_from_rows(shape.data()));
    }
    geometry.joints = document.table_of(input_of(skin.child("joints"), "JOINT"), true).names;
    document.context().limits.joints.check(geometry.joints.size(), "joints in a skin");
    const Table& binds = document.table_of(input_of(skin.child("joints"), "INV_BIND_MATRIX"));
    if (binds.numbers.size() < 16 * geometry.joints.size()) {
        document.fail_at(skin, "has fewer bind matrices than joints");
    }
    for (std::size_t joint = 0; joint < geometry.joints.size(); ++joint) {
        geometry.inverse_binds.push_back(matrix_from_rows(&binds.numbers[16 * joint]));
    }
    const Element list = skin.child("vertex_weights");
    const Table& weights = document.table_of(input_of(list, "WEIGHT"));
    const std::vector<double> counts = document.numbers_in(list.child("vcount"));
    const std::vector<double> indices = document.numbers_in(list.child("v"));
    const std::size_t stride = index_stride(list);
    const std::size_t joint_offset = input_of(list, "JOINT").attribute("offset").as_uint();
    const std::size_t weight_offset = input_of(list, "WEIGHT").attribute("offset").as_uint();
    std::size_t next = 0;
    for (std::uint32_t position = 0; position < std::min(counts.size(), geometry.mesh.positions.size()); ++position) {
        for (std::size_t left = to_index(document, list, counts[position], (indices.size() - next) / stride + 1);
             left > 0; --left, next += stride) {
            // Joint -1 is the bind shape itself.
            if (indices[next + joint_offset] != -1) {
                geometry.mesh.influences.push_back(
                    {position,
                     static_cast<std::uint32_t>(
                         to_index(document, list, indices[next + joint_offset], geometry.joints.size())),
                     static_cast<float>(
                         weights.at(to_index(document, list, indices[next + weight_offset], weights.count), 0))});
            }
        }
    }
}

void read_morph(Document& document, Element morph, SourceMesh& mesh) {
    const Table& targets = document.table_of(input_of(morph.child("targets"), "MORPH_TARGET"), true);
    const Table& weights = document.table_of(input_of(morph.child("targets"), "MORPH_WEIGHT"));
    const bool is_relative = morph.attribute("method").value() == std::string_view("RELATIVE");
    UniqueNames names;
    for (std::size_t target = 0; target < std::min(targets.names.size(), weights.count); ++target) {
        const Element geometry = document.find(targets.names[target], "geometry");
        const Element input = input_of(geometry.child("mesh").child("vertices"), "POSITION");
        if (!input) {
            continue;
        }
        const Table& positions = document.table_of(input);
        document.charge(mesh.positions.size());
        SourceBlendShape& shape = mesh.shapes.emplace_back(
            SourceBlendShape{names.claim(name_of(geometry)), static_cast<float>(weights.at(target, 0)), {{}}});
        for (std::uint32_t row = 0; row < std::min(positions.count, mesh.positions.size()); ++row) {
            const glm::dvec3 own(positions.at(row, 0), positions.at(row, 1), positions.at(row, 2));
            if (const glm::dvec3 move = is_relative ? own : own - mesh.positions[row]; move != glm::dvec3(0.0)) {
                shape.targets[0].deltas.push_back({row, move});
            }
        }
    }
}

} // namespace

Geometry read_geometry(Document& document, Element element) {
    const Element skin = element.child("skin");
    if (!skin.empty()) {
        const Element controller = document.find(skin.attribute("source").value(), "controller");
        element = !controller.child("morph").empty() ? controller : document.follow(skin, "source", "geometry");
    }
    const Element morph = element.child("morph");
    element = morph.empty() ? element : document.follow(morph, "source", "geometry");
    Geometry geometry{{.name = name_of(element)}};
    if (!element.child("spline").empty() || !element.child("brep").empty()) {
        warn_nurbs(document.context().diagnostics, fmt::format("curve or surface '{}'", geometry.mesh.name));
    }
    MeshReader reader(document, element.child("mesh"), geometry);
    for (const Element primitives : element.child("mesh").children()) {
        reader.add(primitives);
    }
    reader.finish();
    if (!morph.empty()) {
        read_morph(document, morph, geometry.mesh);
    }
    if (!skin.empty()) {
        read_skin(document, skin, geometry);
    }
    return geometry;
}

} // namespace kiln::pipeline::collada
