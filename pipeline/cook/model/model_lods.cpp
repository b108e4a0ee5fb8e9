#include <map>

#include "cook/lod/lods.hpp"
#include "cook/model/lod_chains.hpp"

namespace kiln::pipeline {
namespace {

/// The chains that reach a step, by that step's error and number. Instances of one mesh thus move together.
using Advances = std::map<std::pair<float, std::size_t>, std::vector<std::size_t>>;

std::uint64_t saving(const LodChain& chain, std::size_t step) {
    return chain.steps[step - 1].triangles - chain.steps[step].triangles;
}

class LodChooser {
public:
    explicit LodChooser(const std::vector<LodChain>& chains)
        : chains_(chains), choice_{.steps = std::vector<std::size_t>(chains.size())} {
        for (std::size_t chain = 0; chain < chains.size(); ++chain) {
            choice_.triangles += chains[chain].steps[0].triangles;
            for (std::size_t step = 1; step < chains[chain].steps.size() && !chains[chain].by_artist; ++step) {
                waiting_[{chains[chain].steps[step].error, step}].push_back(chain);
            }
        }
    }

    [[nodiscard]] const LodChoice& choice() const { return choice_; }

    /// Returns false if the artist's chains are all at their ends.
    bool follow_artist() {
        const std::uint64_t before = choice_.triangles;
        for (std::size_t chain = 0; chain < chains_.size(); ++chain) {
            if (chains_[chain].by_artist && choice_.steps[chain] + 1 < chains_[chain].steps.size()) {
                advance(chain);
            }
        }
        const bool followed = choice_.triangles < before;
        while (followed && !waiting_.empty() && waiting_.begin()->first.first <= choice_.error) {
            take_next();
        }
        return followed;
    }

    /// Returns false if too little is left to gain.
    bool fall_by(const LodSettings& settings) {
        const auto before = static_cast<double>(choice_.triangles);
        const double aim = before * settings.ratio;
        const auto worth_it = [&] {
            return static_cast<double>(choice_.triangles) <= before * most_kept_share(settings);
        };
        while (!waiting_.empty()) {
            const auto& [key, chains] = *waiting_.begin();
            std::uint64_t after = choice_.triangles;
            for (const std::size_t chain : chains) {
                after -= saving(chains_[chain], key.second);
            }
            // Stop where the next would be further from the aim, as a ratio, than this is.
            if (worth_it() && static_cast<double>(choice_.triangles) * static_cast<double>(after) < aim * aim) {
                break;
            }
            take_next();
        }
        return worth_it();
    }

private:
    void advance(std::size_t chain) {
        const std::size_t step = ++choice_.steps[chain];
        choice_.triangles -= saving(chains_[chain], step);
        choice_.error = std::max(choice_.error, chains_[chain].steps[step].error);
    }

    void take_next() {
        for (const std::size_t chain : waiting_.begin()->second) {
            advance(chain);
        }
        waiting_.erase(waiting_.begin());
    }

    const std::vector<LodChain>& chains_;
    LodChoice choice_;
    Advances waiting_;
};

} // namespace

std::vector<LodChoice> choose_model_lods(const std::vector<LodChain>& chains, const LodSettings& settings) {
    LodChooser chooser(chains);
    std::vector<LodChoice> lods = {chooser.choice()};
    while (lods.size() < settings.max_count && (chooser.follow_artist() || chooser.fall_by(settings))) {
        lods.push_back(chooser.choice());
    }
    return lods;
}

} // namespace kiln::pipeline
