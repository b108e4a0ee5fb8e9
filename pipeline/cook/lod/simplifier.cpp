#include "cook/lod/simplifier.hpp"

#include <algorithm>
#include <utility>

#include "base/disjoint_sets.hpp"
#include "base/parallel.hpp"

namespace kiln::pipeline {
namespace {

/// The share of its triangles that a patch keeps so that its error comes to `level`, if keeping `usual` of them gives
/// `error`. On a curved surface the error falls as the triangles grow in number.
double share_at(double level, double error, double usual) {
    return std::clamp(usual * error / level, usual * usual, 1.0);
}

/// The one error at which all patches together keep that share.
double common_level(const std::vector<Indices>& pieces, std::span<const float> errors, double usual) {
    constexpr int halvings = 40;
    double low = 0.0;
    double high = 2.0 * *std::max_element(errors.begin(), errors.end());
    for (int step = 0; step < halvings; ++step) {
        const double level = (low + high) / 2;
        double excess = 0.0;
        for (std::size_t piece = 0; piece < pieces.size(); ++piece) {
            excess += static_cast<double>(pieces[piece].size()) * (share_at(level, errors[piece], usual) - usual);
        }
        (excess > 0.0 ? low : high) = level;
    }
    return high;
}

} // namespace

/// For each place, whether more than one of them has it.
std::vector<bool> Simplifier::borders_of(const std::vector<Indices>& pieces) const {
    std::vector<std::uint32_t> owners(places_.count, no_index);
    std::vector<bool> shared(places_.count);
    for (std::uint32_t piece = 0; piece < pieces.size(); ++piece) {
        for (const std::uint32_t vertex : pieces[piece]) {
            if (const std::uint32_t place = places_.numbers[vertex]; std::exchange(owners[place], piece) < piece) {
                shared[place] = true;
            }
        }
    }
    return shared;
}

float Simplifier::error_of_a_sample(const Indices& piece, double share, const Simplifying& how) const {
    constexpr std::size_t samples_a_patch = 24;
    // So that flat patches are alike, whatever their rounding.
    constexpr float least_error = 1e-6F;
    const std::vector<Indices> samples = split_by_place(mesh_.positions, piece, samples_a_patch);
    const Indices& sample = samples[samples.size() / 2];
    const auto aim = static_cast<std::size_t>(share * static_cast<double>(sample.size()) / 3);
    return std::max(patches_.simplify(sample, {aim, how.max_error, how.seams}).error, least_error * how.max_error);
}

/// A flat patch gives up more than one that is full of detail, as it would in the whole mesh.
Lod Simplifier::simplify_in_patches(std::span<const std::uint32_t> indices, Simplifying how) const {
    // A sample may miss a patch's detail, so none goes far past the common level.
    constexpr double most_past_the_level = 2.0;
    constexpr std::size_t triangles_a_lock = 16;
    std::vector<Indices> pieces = split_by_place(mesh_.positions, indices, patch_count(indices.size() / 3));
    const double usual = static_cast<double>(3 * how.triangles) / static_cast<double>(indices.size());
    std::vector<float> errors(pieces.size());
    std::vector<bool> borders;
    parallel_for(pieces.size() + 1, [&](std::size_t task) {
        task == 0 ? void(borders = borders_of(pieces))
                  : void(errors[task - 1] = error_of_a_sample(pieces[task - 1], usual, how));
    });
    // Cuts through long slivers lock most of them, and what is left would have to give up everything.
    if (static_cast<std::size_t>(std::count(borders.begin(), borders.end(), true)) >
        indices.size() / 3 / triangles_a_lock) {
        return patches_.simplify(indices, how);
    }
    const double level = common_level(pieces, errors, usual);
    how.max_error = std::min(how.max_error, static_cast<float>(most_past_the_level * level));
    how.locked = &borders;
    parallel_for(pieces.size(), [&](std::size_t piece) {
        Simplifying own = how;
        own.triangles = static_cast<std::size_t>(share_at(level, errors[piece], usual) *
                                                 static_cast<double>(pieces[piece].size()) / 3);
        Lod lod = patches_.simplify(pieces[piece], own);
        pieces[piece] = std::move(lod.indices);
        errors[piece] = lod.error;
    });
    return {joined(pieces), *std::max_element(errors.begin(), errors.end())};
}

bool Simplifier::may_drop_pieces(std::span<const std::uint32_t> indices, float max_error) const {
    if (patch_count(indices.size() / 3) > 1) {
        return true;
    }
    DisjointSets pieces;
    pieces.reset(places_.count);
    for (std::size_t corner = 0; corner < indices.size(); ++corner) {
        pieces.join(places_.numbers[indices[corner]], places_.numbers[indices[corner / 3 * 3]]);
    }
    std::vector<Box> boxes(places_.count);
    for (const std::uint32_t vertex : indices) {
        boxes[pieces.find(places_.numbers[vertex])].add(mesh_.positions[vertex]);
    }
    // Dropping a piece errs by its radius.
    return std::any_of(boxes.begin(), boxes.end(),
                       [max_error](const Box& box) { return !box.empty() && longest_side(box) <= 2.01F * max_error; });
}

Lod Simplifier::simplify(std::span<const std::uint32_t> indices, std::size_t triangles, float max_error, Seams seams,
                         Pieces pieces) const {
    constexpr int most_rounds = 3;
    const Simplifying how{triangles, max_error, seams, pieces};
    // What is small in a patch may be the end of something large, so pieces are dropped only from the whole.
    if (patch_count(indices.size() / 3) == 1 || pieces == Pieces::Dropped || !(max_error > 0.0F)) {
        return patches_.simplify(indices, how);
    }
    Lod lod = simplify_in_patches(indices, how);
    for (int round = 1; round <= most_rounds && lod.indices.size() > 3 * (triangles + triangles / 16); ++round) {
        Lod further = round < most_rounds ? simplify_in_patches(lod.indices, how) : patches_.simplify(lod.indices, how);
        lod = {std::move(further.indices), std::max(lod.error, further.error)};
    }
    return lod;
}

} // namespace kiln::pipeline
