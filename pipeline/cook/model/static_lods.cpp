#include "cook/model/static_lods.hpp"

#include <algorithm>
#include <map>

#include "cook/lod/lods.hpp"
#include "cook/lod/surface_distance.hpp"
#include "cook/model/drawn_surface.hpp"

namespace kiln::pipeline {
namespace {

void add_step(const PlacedMeshes& model, const ChainStep& step, DrawnSurface& surface) {
    for (const Placed& placed : step.meshes) {
        if (!model.is_hidden(placed)) {
            surface.add(model.points(placed), model.mesh_of(placed.owner).lods[step.mesh_lod]);
        }
    }
}

double area_of(const DrawnSurface& surface) {
    double area = 0.0;
    for (std::size_t first = 0; first < surface.indices.size(); first += 3) {
        const auto point = [&](std::size_t corner) { return surface.positions[surface.indices[first + corner]]; };
        area += glm::length(area_vector({point(0), point(1), point(2)})) / 2;
    }
    return area;
}

/// A part is left out when errors reach half its size. Parts of about one size go together or not at all, so that a
/// wall of bricks gets no holes.
void let_small_parts_go(const PlacedMeshes& model, std::vector<LodChain>& chains, float max_error) {
    constexpr double most_area = 0.15;
    constexpr float alike = 1.05F;
    std::multimap<float, std::pair<LodChain*, double>> by_size;
    double allowed = 0.0;
    for (LodChain& chain : chains) {
        DrawnSurface surface;
        add_step(model, chain.steps[0], surface);
        const double area = area_of(surface);
        allowed += most_area * area;
        if (!chain.by_artist && area > 0.0) {
            by_size.emplace(longest_side(bounds_of(surface.positions)), std::pair(&chain, area));
        }
    }
    for (auto first = by_size.begin(); first != by_size.end() && first->first <= 2 * max_error;) {
        const std::ranges::subrange group(first, by_size.upper_bound(alike * first->first));
        for (const auto& [size, part] : group) {
            allowed -= part.second;
        }
        if (allowed < 0.0) {
            break;
        }
        for (const auto& [size, part] : group) {
            part.first->steps.push_back({.error = std::max(size / 2, part.first->steps.back().error)});
        }
        first = group.end();
    }
}

} // namespace

bool is_measured_whole(const PlacedMeshes& model, const std::vector<LodChain>& chains) {
    // Instances can make far more triangles than the file has.
    constexpr std::uint64_t most_triangles = 300'000;
    std::uint64_t triangles = 0;
    bool shows_any = false;
    for (const LodChain& chain : chains) {
        triangles += chain.steps[0].triangles;
        for (const Placed& placed : chain.steps[0].meshes) {
            shows_any = shows_any || !model.is_hidden(placed);
            if (const CookedMesh& mesh = model.mesh_of(placed.owner);
                !mesh.geometry.skins.empty() || !mesh.shapes.empty()) {
                return false;
            }
        }
    }
    if (!shows_any || triangles > most_triangles || !model.scene().clips.empty()) {
        return false;
    }
    const glm::dmat3 matrix(model.matrix(chains[0].steps[0].meshes[0].node));
    const double stretch = largest_stretch(matrix);
    return chains.size() > 1 ||
           (!chains[0].by_artist && std::abs(glm::determinant(matrix)) < 0.9 * stretch * stretch * stretch);
}

std::vector<LodChoice> choose_static_lods(const PlacedMeshes& model, std::vector<LodChain>& chains,
                                          const LodSettings& settings) {
    DrawnSurface full;
    for (const LodChain& chain : chains) {
        add_step(model, chain.steps[0], full);
    }
    const float max_error = settings.max_error * longest_side(bounds_of(full.positions));
    let_small_parts_go(model, chains, max_error);
    std::vector<LodChoice> choices = choose_model_lods(chains, settings);
    if (choices.size() == 1) {
        return choices;
    }
    const TriangleBvh full_bvh = full.bvh();
    std::vector<LodChoice> lods = {choices[0]};
    for (LodChoice& lod : std::span(choices).subspan(1)) {
        DrawnSurface surface;
        float error = 0.0F;
        float of_parts_gone = 0.0F;
        for (std::size_t chain = 0; chain < chains.size(); ++chain) {
            const ChainStep& step = chains[chain].steps[lod.steps[chain]];
            add_step(model, step, surface);
            of_parts_gone = std::max(of_parts_gone, step.meshes.empty() ? step.error : 0.0F);
            // A game may show a hidden part, so its own error counts.
            error = std::max(error, !step.meshes.empty() && model.is_hidden(step.meshes[0]) ? step.error : 0.0F);
        }
        error = surface.indices.empty() ? lod.error : hausdorff_bound(full_bvh, surface.bvh(), error);
        // A part that stood alone leaves too large an error, and one that lay flat on another one too small to tell
        // when it can be missed.
        if (of_parts_gone > 0.0F && (error > max_error || 4 * error < of_parts_gone)) {
            continue;
        }
        lod.error = of_parts_gone > 0.0F ? error : std::min(lod.error, error);
        append_lod(lods, std::move(lod), std::ranges::any_of(chains, &LodChain::by_artist) ? lods.size() : 1);
    }
    return lods;
}

} // namespace kiln::pipeline
