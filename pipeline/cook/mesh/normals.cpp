// Angle-weighted vertex normals. Thürmer and Wüthrich, "Computing Vertex Normals from Polygonal Facets", 1998.

#include "cook/mesh/normals.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <optional>
#include <span>
#include <utility>

#include "base/disjoint_sets.hpp"
#include "base/parallel.hpp"
#include "cook/mesh/directions.hpp"
#include "cook/mesh/distinct.hpp"

namespace kiln::pipeline {
namespace {

struct FaceCorner {
    std::uint32_t face = 0;
    std::uint32_t corner = 0;
};

/// Makes the normals around one point after another. Each set of corners that is smooth together gets the mean of
/// its faces' normals, weighted by their angles at the point.
class NormalMaker {
public:
    NormalMaker(const SourceMesh& mesh, const std::vector<glm::vec3>& face_normals,
                const std::vector<std::uint32_t>& points, double crease)
        : mesh_(mesh),
          face_normals_(face_normals),
          points_(points),
          // The allowance keeps a hexagonal prism, whose sides meet at just 60 degrees, from being decided by rounding.
          least_cosine_(static_cast<float>(portable::sine_cosine(crease).cosine) - 1e-4F) {}

    /// Adds them to `normals`, and puts its index there in the place of each corner's face, or `no_index` if the corner
    /// has a normal.
    void make_normals(std::span<FaceCorner> around, std::vector<glm::vec3>& normals) {
        neighbours_.resize(around.size());
        std::transform(around.begin(), around.end(), neighbours_.begin(),
                       [this](const FaceCorner& at) { return neighbours(at); });
        const bool is_one_set = is_plainly_smooth(around);
        if (!is_one_set) {
            join_smooth_corners(around);
        }
        const auto set_of = [&](std::uint32_t member) { return is_one_set ? 0 : sets_.find(member); };
        sums_.assign(is_one_set ? 1 : around.size(), glm::vec3(0.0F));
        for (std::uint32_t member = 0; member < around.size(); ++member) {
            const glm::dvec3& here = mesh_.positions[mesh_.corners[around[member].corner]];
            const auto [before, after] = neighbours_[member];
            const float angle = angle_between(mesh_.positions[before] - here, mesh_.positions[after] - here);
            sums_[set_of(member)] += face_normals_[around[member].face] * angle;
        }
        made_.assign(sums_.size(), no_index);
        for (std::uint32_t member = 0; member < around.size(); ++member) {
            const std::uint32_t face = std::exchange(around[member].face, no_index);
            const std::uint32_t set = set_of(member);
            if (mesh_.normals.indices[around[member].corner] != no_index) {
                continue;
            }
            // Faces that cancel out, as back-to-back ones in one group do, keep their own normals.
            const bool cancels = glm::dot(sums_[set], sums_[set]) < 1e-10F;
            if (cancels || made_[set] == no_index) {
                const glm::vec3 normal = cancels ? face_normals_[face] : glm::normalize(sums_[set]);
                made_[set] = static_cast<std::uint32_t>(normals.size());
                normals.push_back(normal == glm::vec3(0.0F) ? glm::vec3(0.0F, 1.0F, 0.0F) : normal);
            }
            around[member].face = made_[set];
        }
    }

private:
    /// The positions at the corners before and after.
    [[nodiscard]] std::array<std::uint32_t, 2> neighbours(const FaceCorner& at) const {
        const std::uint32_t first = mesh_.face_starts[at.face];
        const std::uint32_t last = mesh_.face_starts[at.face + 1] - 1;
        return {mesh_.corners[at.corner == first ? last : at.corner - 1],
                mesh_.corners[at.corner == last ? first : at.corner + 1]};
    }

    /// Whether the corners are all of one group, or go round the point with no crease between one and the next, as most
    /// do. It is only faster than `join_smooth_corners`.
    [[nodiscard]] bool is_plainly_smooth(std::span<const FaceCorner> around) const {
        constexpr std::size_t most_corners = 12;
        if (around.empty() || around.size() > most_corners) {
            return false;
        }
        if (mesh_.smoothing != Smoothing::Unknown) {
            const std::uint32_t number = mesh_.smoothing_numbers[around.front().corner];
            return number != 0 && std::all_of(around.begin(), around.end(), [&](const FaceCorner& at) {
                       return mesh_.smoothing_numbers[at.corner] == number;
                   });
        }
        std::size_t member = 0;
        for (std::size_t step = 1; step <= around.size(); ++step) {
            std::size_t next = 0;
            while (next < around.size() && neighbours_[next][0] != neighbours_[member][1]) {
                ++next;
            }
            const glm::vec3& normal = face_normals_[around[member].face];
            if (next == around.size() || (next == 0) != (step == around.size()) || normal == glm::vec3(0.0F) ||
                glm::dot(normal, face_normals_[around[next].face]) < least_cosine_) {
                return false;
            }
            member = next;
        }
        return true;
    }

    /// Lists what each corner may have in common with another: an edge, a group, or a bit of a mask.
    void list_links(std::span<const FaceCorner> around) {
        links_.clear();
        for (std::uint32_t member = 0; member < around.size(); ++member) {
            if (mesh_.smoothing == Smoothing::Unknown) {
                for (const std::uint32_t position : neighbours_[member]) {
                    if (face_normals_[around[member].face] != glm::vec3(0.0F)) {
                        links_.emplace_back(points_[position], member);
                    }
                }
                continue;
            }
            for (std::uint32_t number = mesh_.smoothing_numbers[around[member].corner]; number != 0;) {
                const std::uint32_t link = mesh_.smoothing == Smoothing::Masks ? std::bit_floor(number) : number;
                links_.emplace_back(link, member);
                number -= link;
            }
        }
        std::sort(links_.begin(), links_.end());
    }

    void join_smooth_corners(std::span<const FaceCorner> around) {
        // More than two faces at an edge are rare, but back-to-back ones make four.
        constexpr std::size_t most_compared = 4;
        list_links(around);
        sets_.reset(around.size());
        for (std::size_t link = 1; link < links_.size(); ++link) {
            const glm::vec3& normal = face_normals_[around[links_[link].second].face];
            for (std::size_t back = 1;
                 back <= std::min(link, most_compared) && links_[link - back].first == links_[link].first; ++back) {
                const std::uint32_t other = links_[link - back].second;
                if (mesh_.smoothing != Smoothing::Unknown ||
                    glm::dot(normal, face_normals_[around[other].face]) >= least_cosine_) {
                    sets_.join(links_[link].second, other);
                }
            }
        }
    }

    const SourceMesh& mesh_;
    const std::vector<glm::vec3>& face_normals_;
    /// For each position.
    const std::vector<std::uint32_t>& points_;
    float least_cosine_;

    // About the corners around the present point, and kept only for their memory.
    std::vector<std::array<std::uint32_t, 2>> neighbours_;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> links_;
    DisjointSets sets_;
    std::vector<glm::vec3> sums_;
    std::vector<std::uint32_t> made_;
};

/// Smoothing groups are defined on the file's own positions. Without them, positions at one place are one point.
std::vector<std::uint32_t> number_points(const SourceMesh& mesh) {
    if (mesh.smoothing == Smoothing::Unknown) {
        const auto place_of = [&mesh](std::size_t position) { return mesh.positions[position] + 0.0; };
        return number_distinct(parallel_values(mesh.positions.size(), place_of)).numbers;
    }
    std::vector<std::uint32_t> points(mesh.positions.size());
    std::iota(points.begin(), points.end(), 0U);
    return points;
}

/// The corners of each point in turn.
struct Fans {
    explicit Fans(const SourceMesh& mesh)
        : points(number_points(mesh)), corners(mesh.corners.size()), starts(points.size() + 2) {
        for (const std::uint32_t position : mesh.corners) {
            ++starts[points[position] + 2];
        }
        std::partial_sum(starts.begin(), starts.end(), starts.begin());
        for (std::uint32_t face = 0; face < mesh.face_count(); ++face) {
            for (std::uint32_t corner = mesh.face_starts[face]; corner < mesh.face_starts[face + 1]; ++corner) {
                corners[starts[points[mesh.corners[corner]] + 1]++] = {face, corner};
            }
        }
    }

    [[nodiscard]] std::span<FaceCorner> of(std::size_t first, std::size_t end) {
        return std::span(corners).subspan(starts[first], starts[end] - starts[first]);
    }

    /// For each position.
    std::vector<std::uint32_t> points;
    std::vector<FaceCorner> corners;
    std::vector<std::uint32_t> starts;
};

void make_normals(SourceMesh& mesh, double crease) {
    constexpr std::size_t run_length = 16384;
    std::optional<Fans> fans;
    std::vector<glm::vec3> face_normals;
    parallel_calls({[&] { fans.emplace(mesh); },
                    [&] {
                        face_normals = parallel_values(mesh.face_count(), [&mesh](std::size_t face) {
                            return glm::vec3(unit_or_zero(area_normal(mesh, face)));
                        });
                        mesh.normals.indices.resize(mesh.corners.size(), no_index);
                    }});
    const std::size_t count = mesh.positions.size();
    std::vector<std::vector<glm::vec3>> made(count / run_length + 1);
    parallel_runs(count, run_length, [&](std::size_t first, std::size_t end) {
        NormalMaker maker(mesh, face_normals, fans->points, crease);
        std::vector<glm::vec3> own;
        own.reserve(end - first);
        for (std::size_t point = first; point < end; ++point) {
            maker.make_normals(fans->of(point, point + 1), own);
        }
        made[first / run_length] = std::move(own);
    });
    std::vector<std::uint32_t> offsets(made.size());
    mesh.normals.values.reserve(mesh.normals.values.size() + count);
    for (std::size_t run = 0; run < made.size(); ++run) {
        offsets[run] = static_cast<std::uint32_t>(mesh.normals.values.size());
        mesh.normals.values.insert(mesh.normals.values.end(), made[run].begin(), made[run].end());
    }
    parallel_runs(count, run_length, [&](std::size_t first, std::size_t end) {
        for (const auto& [normal, corner] : fans->of(first, end)) {
            if (normal != no_index) {
                mesh.normals.indices[corner] = offsets[first / run_length] + normal;
            }
        }
    });
}

} // namespace

void complete_normals(SourceMesh& mesh, double crease) {
    auto& [values, indices] = mesh.normals;
    parallel_runs(values.size(), light_run, [&mesh](std::size_t first, std::size_t end) {
        for (glm::vec3& normal : std::span(mesh.normals.values).subspan(first, end - first)) {
            normal = unit_or_zero(normal);
        }
    });
    if (std::find(values.begin(), values.end(), glm::vec3(0.0F)) != values.end()) {
        for (std::uint32_t& index : indices) {
            index = index != no_index && values[index] == glm::vec3(0.0F) ? no_index : index;
        }
    }
    if (indices.size() < mesh.corners.size() || std::find(indices.begin(), indices.end(), no_index) != indices.end()) {
        make_normals(mesh, crease);
    }
}

} // namespace kiln::pipeline
