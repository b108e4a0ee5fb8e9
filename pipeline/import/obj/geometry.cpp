#include "import/obj/geometry.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "base/text.hpp"
#include "import/dropped_features.hpp"
#include "import/obj/cursor.hpp"

namespace kiln::pipeline::obj {
namespace {

constexpr std::array lists = {Positions, Uvs, Normals};

/// How much of everything comes before a chunk.
struct Counts {
    std::array<std::size_t, list_count> entries{};
    std::size_t corners = 0;
    std::size_t faces = 0;
};

std::vector<Chunk> parse_chunks(std::string_view text, const ImportContext& context, std::size_t chunk_size) {
    std::vector<std::size_t> starts = {0};
    while (starts.back() < text.size()) {
        starts.push_back(line_start_after(text, starts.back() + chunk_size));
        // The system maps the pages around each one that is touched.
        context.done_with(as_bytes(text.substr(starts.end()[-2], starts.back() - starts.end()[-2])));
    }
    std::vector<Chunk> chunks(starts.size() - 1);
    parallel_for(chunks.size(), [&](std::size_t index) {
        const std::string_view lines = text.substr(starts[index], starts[index + 1] - starts[index]);
        chunks[index] = parse_chunk(lines, index + 1 == chunks.size());
        context.done_with(as_bytes(lines));
    });
    return chunks;
}

class ChunkJoiner {
public:
    ChunkJoiner(std::string_view text, std::vector<Chunk> chunks, const ImportContext& context)
        : text_(text), chunks_(std::move(chunks)), context_(context), lines_(text) {}

    Geometry join() && {
        count();
        const Counts& total = before_.back();
        context_.limits.triangles.check(total.corners - 2 * total.faces, "triangles");
        Limit{"vertices in an OBJ", no_index - 1}.check(*std::max_element(total.entries.begin(), total.entries.end()),
                                                        "vertices");
        for (std::size_t index = 0; index < chunks_.size(); ++index) {
            check_indices(chunks_[index], before_[index]);
            report_warnings(chunks_[index]);
            for (Statement& statement : chunks_[index].statements) {
                statement.face += before_[index].faces;
                geometry_.statements.push_back(std::move(statement));
            }
        }
        join_lists();
        join_colors();
        refuse_broken_positions_in_use();
        return std::move(geometry_);
    }

private:
    [[nodiscard]] Place place_of(const char* where) {
        return {.line = lines_.line_at(static_cast<std::size_t>(where - text_.data()))};
    }

    void count() {
        before_.emplace_back();
        for (const Chunk& chunk : chunks_) {
            if (chunk.error) {
                throw Failure(chunk.error->code, chunk.error->message, place_of(chunk.error->where));
            }
            Counts next = before_.back();
            std::for_each(lists.begin(), lists.end(), [&](List list) { next.entries[list] += chunk.size_of(list); });
            next.corners += chunk.indices[Positions].of_corners.size();
            next.faces += chunk.face_ends.size();
            before_.push_back(next);
        }
    }

    /// Some exporters write indices for UVs and normals and then none of those, so such indices are let pass.
    [[nodiscard]] bool is_indexed(List list) const { return list == Positions || before_.back().entries[list] > 0; }

    void check_indices(const Chunk& chunk, const Counts& before) {
        constexpr std::array<std::string_view, list_count> names = {"vertex", "UV", "normal"};
        for (const List list : lists) {
            const Indices& indices = chunk.indices[list];
            const auto total = static_cast<std::int64_t>(before_.back().entries[list]);
            const bool too_high = indices.highest.index >= total;
            if (is_indexed(list) &&
                (too_high || indices.lowest.index + static_cast<std::int64_t>(before.entries[list]) < 0)) {
                const Indices::Extreme& fault = too_high ? indices.highest : indices.lowest;
                const std::int64_t there =
                    too_high ? total : fault.index - fault.written + static_cast<std::int64_t>(before.entries[list]);
                throw Failure(
                    Code::ObjIndex,
                    fmt::format("index out of range: a face uses {} {}, but there are {}; export the file again",
                                names[list], fault.written, there),
                    place_of(fault.where));
            }
        }
    }

    void report_warnings(const Chunk& chunk) {
        for (const Remark& warning : chunk.warnings) {
            if (warning.code == Code::LinesAndPoints) {
                warn_lines_and_points(context_.diagnostics, place_of(warning.where));
            } else if (warning.code == Code::Nurbs) {
                warn_nurbs(context_.diagnostics, warning.message, place_of(warning.where));
            } else {
                context_.diagnostics.warn(warning.code, warning.message, place_of(warning.where));
            }
        }
    }

    /// Each list is freed as it is copied, so the file's geometry is in memory about once.
    template <class Value>
    void join_values(std::vector<Value> Chunk::* member, List list, std::vector<Value>& all) {
        all.reserve(before_.back().entries[list]);
        for (Chunk& chunk : chunks_) {
            const std::vector<Value> values = std::move(chunk.*member);
            all.insert(all.end(), values.begin(), values.end());
        }
    }

    void join_indices(List list, std::vector<std::uint32_t>& all) {
        const auto has_any = [list](const Chunk& chunk) { return !chunk.indices[list].of_corners.empty(); };
        if (!is_indexed(list) || std::none_of(chunks_.begin(), chunks_.end(), has_any)) {
            return;
        }
        all.reserve(before_.back().corners);
        for (std::size_t index = 0; index < chunks_.size(); ++index) {
            Indices indices = std::move(chunks_[index].indices[list]);
            for (const std::uint32_t corner : indices.relative) {
                indices.of_corners[corner] += static_cast<std::uint32_t>(before_[index].entries[list]);
            }
            all.insert(all.end(), indices.of_corners.begin(), indices.of_corners.end());
            all.resize(before_[index + 1].corners, no_index);
        }
    }

    void join_faces() {
        std::vector<std::uint32_t>& starts = geometry_.mesh.face_starts;
        starts.reserve(before_.back().faces + 1);
        for (std::size_t index = 0; index < chunks_.size(); ++index) {
            for (const std::uint32_t end : chunks_[index].face_ends) {
                starts.push_back(static_cast<std::uint32_t>(before_[index].corners) + end);
            }
        }
        geometry_.mesh.face_slots.resize(before_.back().faces);
    }

    void join_lists() {
        SourceMesh& mesh = geometry_.mesh;
        parallel_calls({[&] { join_values(&Chunk::positions, Positions, mesh.positions); },
                        [&] { join_values(&Chunk::uvs, Uvs, mesh.uvs[0].values); },
                        [&] { join_values(&Chunk::normals, Normals, mesh.normals.values); }, [&] { join_faces(); },
                        [&] { join_indices(Positions, mesh.corners); }, [&] { join_indices(Uvs, mesh.uvs[0].indices); },
                        [&] { join_indices(Normals, mesh.normals.indices); }});
    }

    void join_colors() {
        std::vector<glm::vec4>& colors = geometry_.mesh.colors.values;
        std::vector<glm::vec4> painted;
        for (const Chunk& chunk : chunks_) {
            painted.insert(painted.end(), chunk.painted_colors.begin(), chunk.painted_colors.end());
        }
        const bool in_bytes = colors_are_bytes();
        for (std::size_t index = 0; index < chunks_.size(); ++index) {
            colors.resize(chunks_[index].colors.empty() ? colors.size() : before_[index].entries[Positions],
                          glm::vec4(1.0F));
            for (const glm::vec4& color : chunks_[index].colors) {
                colors.push_back(in_bytes && color != glm::vec4(1.0F)
                                     ? color / glm::vec4(255.0F, 255.0F, 255.0F, color.a > 1.0F ? 255.0F : 1.0F)
                                     : color);
            }
        }
        if (colors.empty()) {
            colors = std::move(painted);
        }
        if (!colors.empty()) {
            colors.resize(geometry_.mesh.positions.size(), glm::vec4(1.0F));
            geometry_.mesh.colors.indices = geometry_.mesh.corners;
        }
    }

    /// Scanners write colours from 0 to 255.
    [[nodiscard]] bool colors_are_bytes() const {
        bool above_one = false;
        for (const Chunk& chunk : chunks_) {
            for (const glm::vec3 color : chunk.colors) {
                if (color != glm::floor(color)) {
                    return false;
                }
                above_one = above_one || std::max({color.r, color.g, color.b}) > 1.0F;
            }
        }
        return above_one;
    }

    void refuse_broken_positions_in_use() {
        std::vector<bool> used;
        for (std::size_t index = 0; index < chunks_.size(); ++index) {
            for (const auto& [position, where] : chunks_[index].broken_positions) {
                if (used.empty()) {
                    used.resize(geometry_.mesh.positions.size());
                    std::for_each(geometry_.mesh.corners.begin(), geometry_.mesh.corners.end(),
                                  [&](std::uint32_t one) { used[one] = true; });
                }
                if (used[before_[index].entries[Positions] + position]) {
                    throw Failure(Code::NotANumber,
                                  "a face uses this vertex, which is not a number; repair it and export again",
                                  place_of(where));
                }
            }
        }
    }

    std::string_view text_;
    std::vector<Chunk> chunks_;
    const ImportContext& context_;
    LineCounter lines_;
    /// For each chunk, and then for the file's end.
    std::vector<Counts> before_;
    Geometry geometry_;
};

} // namespace

Geometry parse_geometry(std::string_view text, const ImportContext& context, std::size_t chunk_size) {
    return ChunkJoiner(text, parse_chunks(text, context, chunk_size), context).join();
}

} // namespace kiln::pipeline::obj
