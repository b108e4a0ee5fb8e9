#include "build/gates.hpp"

#include <algorithm>

#include "base/cooked_names.hpp"
#include "base/results.hpp"
#include "kiln/animation_set.hpp"
#include "kiln/model.hpp"
#include "kiln/texture.hpp"

namespace kiln::pipeline {
namespace {

void raise(std::uint64_t& measure, std::uint64_t value) {
    measure = std::max(measure, value);
}

template <class Resource>
Resource opened(const OutputFile& file) {
    return require(Resource::open(Blob::from_memory(file.bytes, file.name), Trust::Trusted));
}

} // namespace

Measures measure(std::span<const OutputFile> files) {
    Measures measures;
    for (const OutputFile& file : files) {
        measures.bytes += file.bytes.size();
        if (file.name.ends_with(model_suffix)) {
            const auto model = opened<Model>(file);
            measures.triangles = model.lod(0).triangles;
            for (std::size_t skin = 0; skin < model.skin_count(); ++skin) {
                raise(measures.joints, model.skin(skin).joints.size());
            }
        } else if (file.name.ends_with(set_suffix)) {
            raise(measures.joints, opened<AnimationSet>(file).joint_count());
        } else if (file.name.ends_with(texture_suffix)) {
            const auto texture = opened<Texture>(file);
            raise(measures.texture_size, std::max(texture.width(), texture.height()));
            measures.texture_error = std::max(measures.texture_error, texture.rms_error().value_or(-1.0F));
        }
    }
    return measures;
}

void check_budget(const Measures& measures, const Measures& budget, Diagnostics& diagnostics) {
    for (const auto& [name, member] : measure_names) {
        if (budget.*member != 0 && measures.*member > budget.*member) {
            diagnostics.warn(Code::Budget,
                             fmt::format("{} is {}, over the budget of {}; make it smaller, or raise the budget", name,
                                         measures.*member, budget.*member));
        }
    }
}

void check_texture_budget(std::string_view image, const Measures& texture, const Measures& budget,
                          Diagnostics& diagnostics) {
    if (budget.texture_size != 0 && texture.texture_size > budget.texture_size) {
        diagnostics.warn(
            Code::Budget,
            fmt::format("texture_size of {} is {}, over the budget of {}; make it smaller, or raise the budget", image,
                        texture.texture_size, budget.texture_size));
    }
}

} // namespace kiln::pipeline
