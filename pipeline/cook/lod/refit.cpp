#include "cook/lod/refit.hpp"

#include <algorithm>

namespace kiln::pipeline {
namespace {

struct Unknown {
    std::uint32_t place = 0;
    /// The way that it moves at rest.
    glm::vec3 direction{0.0F};
    Refit fit;
    /// Weighted sums of one pass over the samples.
    Refit step;
    float offset_weight = 0.0F;
    float normal_weight = 0.0F;
};

/// Returns the wedge of a place that has one normal and no open edge, or `no_index`.
std::uint32_t smooth_wedge(const SampledMesh& mesh, std::uint32_t place) {
    const std::vector<std::uint32_t>& fan = mesh.fans[place];
    std::uint32_t wedge = no_index;
    // In a closed fan, each neighbour follows the place once and precedes it once.
    std::uint32_t balance = 0;
    for (const std::uint32_t number : fan) {
        const SampledMesh::Face& face = mesh.faces[number];
        const std::size_t own = face.corner_at(place);
        wedge = wedge == no_index ? face.corners[own].wedge : wedge;
        if (glm::dot(mesh.wedges.appearance(wedge).normal, mesh.wedges.appearance(face.corners[own].wedge).normal) <
            0.995F) {
            return no_index;
        }
        balance ^= face.corners[(own + 1) % 3].place ^ face.corners[(own + 2) % 3].place;
    }
    return balance == 0 && fan.size() >= 3 ? wedge : no_index;
}

class Refitter {
public:
    explicit Refitter(const SampledMesh& mesh) : mesh_(mesh), numbers_(mesh.places.size(), 0), unknowns_(1) {
        for (std::uint32_t place = 0; place < mesh.places.size(); ++place) {
            if (const std::uint32_t wedge = smooth_wedge(mesh, place); wedge != no_index) {
                numbers_[place] = static_cast<std::uint32_t>(unknowns_.size());
                unknowns_.push_back({place, mesh.directions[place], {0.0F, mesh.wedges.appearance(wedge).normal}});
            }
        }
    }

    std::map<std::uint32_t, Refit> solve() {
        std::map<std::uint32_t, Refit> fits;
        // A closed mesh has half as many places as faces.
        if (4 * unknowns_.size() < mesh_.face_count) {
            return fits;
        }
        constexpr int passes = 8;
        for (int pass = 0; pass < passes; ++pass) {
            make_pass();
        }
        for (const Unknown& unknown : std::span(unknowns_).subspan(1)) {
            fits.emplace(unknown.place, unknown.fit);
        }
        return fits;
    }

private:
    void make_pass() {
        double squares = 0.0;
        std::size_t count = 0;
        for (const SampledMesh::Face& face : mesh_.faces) {
            const float area = glm::length(area_vector(mesh_.points_of(face.corners)));
            for (std::uint32_t sample = face.is_alive ? face.first_sample : no_index; sample != no_index;
                 sample = mesh_.fits[sample].next, ++count) {
                squares += add_sample(face, sample, 0.01F * area);
            }
        }
        per_mean_square_ = squares > 1e-30 ? static_cast<float>(static_cast<double>(count) / squares) : 0.0F;
        for (Unknown& unknown : std::span(unknowns_).subspan(1)) {
            if (unknown.offset_weight > 0.0F) {
                unknown.fit.offset += unknown.step.offset / unknown.offset_weight;
            }
            if (unknown.normal_weight > 0.0F) {
                unknown.fit.normal = glm::normalize(unknown.fit.normal + unknown.step.normal / unknown.normal_weight);
            }
            unknown = {unknown.place, unknown.direction, unknown.fit};
        }
    }

    /// Returns the sample's squared distance.
    float add_sample(const SampledMesh::Face& face, std::uint32_t index, float least_area) {
        const Sample& sample = mesh_.samples.points[index];
        const glm::vec2& uv = mesh_.fits[index].weights;
        const std::array weights = {1.0F - uv.x - uv.y, uv.x, uv.y};
        glm::vec3 apart = sample.position;
        glm::vec3 normal(0.0F);
        for (std::size_t corner = 0; corner < 3; ++corner) {
            const auto [place, wedge] = face.corners[corner];
            const Unknown& unknown = unknowns_[numbers_[place]];
            apart -= weights[corner] * (mesh_.places[place] + unknown.fit.offset * unknown.direction);
            normal +=
                weights[corner] * (numbers_[place] != 0 ? unknown.fit.normal : mesh_.wedges.appearance(wedge).normal);
        }
        const float height = glm::dot(apart, sample.facing);
        const glm::vec3 turn = sample.appearance.normal - normal / std::sqrt(squared(normal) + 1e-12F);
        // Far samples count for more, which lowers the largest distance. Samples whose normals are far off count for
        // less, as they are on details that the LOD does not have.
        const float offset_weight = (sample.area + least_area) * (1.0F + 0.3F * height * height * per_mean_square_);
        const float turn_weight = squared(turn) < 2.0F ? sample.area / (0.1F + glm::length(turn)) : 0.0F;
        for (std::size_t corner = 0; corner < 3; ++corner) {
            Unknown& unknown = unknowns_[numbers_[face.corners[corner].place]];
            unknown.step.offset +=
                weights[corner] * offset_weight * height * glm::dot(unknown.direction, sample.facing);
            unknown.offset_weight += weights[corner] * offset_weight;
            unknown.step.normal += weights[corner] * turn_weight * turn;
            unknown.normal_weight += weights[corner] * turn_weight;
        }
        return height * height;
    }

    const SampledMesh& mesh_;
    /// For each place, its unknown. The first unknown stands for all places that stay.
    std::vector<std::uint32_t> numbers_;
    std::vector<Unknown> unknowns_;
    float per_mean_square_ = 0.0F;
};

} // namespace

std::map<std::uint32_t, Refit> refit_places(const SampledMesh& mesh) {
    return Refitter(mesh).solve();
}

std::map<std::size_t, glm::vec3> mend_normals(const SampledMesh& mesh) {
    std::map<std::size_t, glm::vec3> normals;
    constexpr float least_agreement = 0.4F;
    std::size_t number = 0;
    for (const SampledMesh::Face& face : mesh.faces) {
        if (!face.is_alive) {
            continue;
        }
        const glm::vec3 facing = glm::normalize(area_vector(mesh.points_of(face.corners)));
        for (const Corner& corner : face.corners) {
            const glm::vec3& own = mesh.wedges.appearance(corner.wedge).normal;
            glm::vec3 seen(0.0F);
            for (std::uint32_t index = glm::dot(own, facing) < least_agreement ? face.first_sample : no_index;
                 index != no_index; index = mesh.fits[index].next) {
                const Sample& sample = mesh.samples.points[index];
                seen += sample.appearance.normal * (sample.area * std::max(glm::dot(sample.facing, facing), 0.0F));
            }
            // Rounded, so that neighbours can share a vertex.
            const glm::vec3 normal = glm::normalize(glm::round(4.0F * glm::normalize(seen)));
            if (glm::dot(own, normal) < least_agreement && glm::dot(normal, facing) > 0.7F) {
                normals.emplace(number, normal + 0.0F);
            }
            ++number;
        }
    }
    return normals;
}

} // namespace kiln::pipeline
