#include "base/paths.hpp"
#include "base/text.hpp"
#include "files/file_sniffing.hpp"
#include "import/obj/cursor.hpp"
#include "import/scan/scan_import.hpp"

namespace kiln::pipeline {
namespace {

constexpr std::size_t stl_header_size = 80;
constexpr std::size_t stl_facet_size = 50;

SourceMesh& add_solid(SourceScene& scene, const std::string& name) {
    scene.nodes.push_back({.name = name, .mesh = static_cast<std::uint32_t>(scene.meshes.size())});
    return scene.meshes.emplace_back(SourceMesh{.name = name});
}

/// Makes a face of the positions that were added since the last one.
void end_facet(SourceMesh& mesh, const glm::vec3& normal) {
    for (auto corner = static_cast<std::uint32_t>(mesh.corners.size()); corner < mesh.positions.size(); ++corner) {
        mesh.corners.push_back(corner);
    }
    mesh.normals.indices.resize(mesh.corners.size(), static_cast<std::uint32_t>(mesh.normals.values.size()));
    mesh.normals.values.push_back(normal);
    mesh.end_face(0);
}

/// A facet's last two bytes may hold five bits each of its colour. Materialise has red lowest, marks the file with its
/// default colour, and sets the top bit for that default. Others have blue lowest, and set the top bit for a colour.
void read_facet_colors(ByteSpan header, ByteSpan facets, SourceMesh& mesh) {
    constexpr std::string_view mark = "COLOR=";
    const std::size_t at = as_text(header.first(stl_header_size - 3)).find(mark);
    const bool is_materialise = at != std::string_view::npos;
    const glm::vec3 usual = is_materialise
                                ? glm::vec3(load<glm::vec<3, std::uint8_t>>(&header[at + mark.size()])) / 255.0F
                                : glm::vec3(1.0F);
    bool has_colors = is_materialise;
    for (std::size_t end = stl_facet_size; end <= facets.size(); end += stl_facet_size) {
        const unsigned bits = load<std::uint16_t>(&facets[end - 2]);
        const glm::vec3 own = glm::vec3(bits & 31U, bits >> 5U & 31U, bits >> 10U & 31U) / 31.0F;
        const bool is_flagged = bits >> 15U != 0;
        mesh.colors.values.emplace_back(is_flagged == is_materialise ? usual
                                        : is_materialise             ? own
                                                                     : glm::vec3(own.b, own.g, own.r),
                                        1.0F);
        has_colors = has_colors || is_flagged;
    }
    mesh.colors = has_colors ? CornerValues<glm::vec4>{std::move(mesh.colors.values), mesh.normals.indices}
                             : CornerValues<glm::vec4>();
}

void read_binary_stl(ByteSpan file, const ImportContext& context, SourceScene& scene) {
    ByteReader reader(file);
    const ByteSpan header = reader.take(stl_header_size);
    std::size_t count = reader.read<std::uint32_t>();
    // Programs that write to a stream leave the count at zero.
    count = count == 0 ? reader.remaining() / stl_facet_size : count;
    const ByteSpan facets = reader.take(count * stl_facet_size);
    context.limits.triangles.check(count, "triangles");
    SourceMesh& mesh = add_solid(scene, to_utf8(stem_of(context.name)));
    mesh.positions.reserve(3 * count);
    for (std::size_t facet = 0; facet < count; ++facet) {
        const auto vectors = load<std::array<glm::vec3, 4>>(&facets[facet * stl_facet_size]);
        mesh.positions.insert(mesh.positions.end(), vectors.begin() + 1, vectors.end());
        end_facet(mesh, vectors[0]);
    }
    read_facet_colors(header, facets, mesh);
}

void read_text_stl(std::string_view text, const ImportContext& context, SourceScene& scene) {
    obj::Cursor cursor(text);
    const auto fail_here = [&](Code code, std::string_view fault) {
        throw Failure(code, fmt::format("{}; copy or export it again", fault),
                      {.line = LineCounter(text).line_at(static_cast<std::size_t>(cursor.position() - text.data()))});
    };
    constexpr std::string_view cut_short = "the file is cut short: it ends before 'endsolid'";
    const auto read_vector = [&] {
        glm::dvec3 vector(0.0);
        for (int axis = 0; axis < 3; ++axis) {
            const std::optional<double> number = cursor.has_word() ? cursor.number() : std::nullopt;
            if (!number) {
                cursor.at_end() ? fail_here(Code::FileTruncated, cut_short)
                                : fail_here(Code::FileMalformed, "the line needs three numbers");
            }
            vector[axis] = number.value_or(0.0);
        }
        return vector;
    };
    SourceMesh* mesh = nullptr;
    glm::vec3 normal(0.0F);
    // Keywords may be in capitals, and those that start with "end" may be two words.
    for (bool after_end = false; !cursor.at_end();) {
        if (!cursor.has_word()) {
            cursor.next_line();
            continue;
        }
        const std::string word = (after_end ? "end" : "") + fold(cursor.word());
        after_end = word == "end";
        if (word == "solid" || word == "endsolid") {
            const std::string name = cursor.name();
            mesh = word == "solid" ? &add_solid(scene, name.empty() ? to_utf8(stem_of(context.name)) : name) : nullptr;
            cursor.next_line();
        } else if (word == "normal") {
            normal = read_vector();
        } else if (word == "vertex" && mesh != nullptr) {
            mesh->positions.push_back(read_vector());
        } else if (word == "endfacet" && mesh != nullptr) {
            if (mesh->positions.size() < mesh->corners.size() + 3) {
                fail_here(Code::FileMalformed, "a facet has fewer than three vertices");
            }
            end_facet(*mesh, std::exchange(normal, {}));
        } else if (word == "vertex") {
            fail_here(Code::FileMalformed, "a vertex is outside any solid");
        }
    }
    if (mesh != nullptr) {
        fail_here(Code::FileTruncated, cut_short);
    }
}

} // namespace

SourceScene import_stl(ByteSpan file, const ImportContext& context) {
    constexpr std::size_t sampled_bytes = 512;
    SourceScene scene{.has_srgb_colors = true};
    std::string storage;
    const std::string_view text = trim(decode_text(as_text(file), storage));
    // Many binary files start with "solid" too.
    if (equal_ignoring_ascii_case(text.substr(0, 5), "solid") &&
        text.substr(0, sampled_bytes).find('\0') == std::string_view::npos) {
        read_text_stl(text, context, scene);
    } else if (describe_content(file).empty()) {
        read_binary_stl(file, context, scene);
    } else {
        fail_wrong_kind(file, "an STL file");
    }
    return scene;
}

} // namespace kiln::pipeline
