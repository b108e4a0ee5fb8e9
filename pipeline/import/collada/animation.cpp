#include "import/collada/animation.hpp"

#include <algorithm>
#include <charconv>
#include <ranges>
#include <set>

#include <glm/ext/matrix_transform.hpp>

#include "base/portable_math.hpp"
#include "import/dropped_features.hpp"

namespace kiln::pipeline::collada {
namespace {

/// Returns 0 for an element that is no transform.
std::size_t number_count_of(std::string_view kind) {
    return kind == "matrix"                         ? 16
           : kind == "lookat"                       ? 9
           : kind == "rotate"                       ? 4
           : kind == "translate" || kind == "scale" ? 3
                                                    : 0;
}

/// `member` is empty, or as in ".X", ".ANGLE", "(2)" or "(3)(0)".
std::size_t first_number_of(std::string_view member) {
    const auto number_after = [member](std::size_t bracket) {
        std::uint8_t number = 0;
        if (bracket != std::string_view::npos) {
            std::from_chars(member.data() + bracket + 1, member.data() + member.size(), number);
        }
        return std::size_t{number};
    };
    return member.starts_with('(') ? number_after(0) + 4 * number_after(member.find('(', 1))
           : member == ".Y"        ? 1
           : member == ".Z"        ? 2
           : member == ".ANGLE"    ? 3
                                   : 0;
}

std::string_view interpolation_of(const Channel& channel, std::size_t key) {
    const std::span<const std::string_view> names =
        channel.interpolations == nullptr ? std::span<const std::string_view>() : channel.interpolations->names;
    return names.empty() ? "LINEAR" : names[std::min(key, names.size() - 1)];
}

double cubic_at(double a, double b, double c, double d, double along) {
    const double rest = 1.0 - along;
    return rest * rest * (rest * a + 3.0 * along * b) + along * along * (3.0 * rest * c + along * d);
}

/// Evaluates a Bézier or Hermite segment. A tangent is a time and a value, or in old files only a value.
double curve_at(const Channel& channel, std::size_t key, std::size_t column, double seconds, bool is_hermite) {
    const glm::dvec2 from(channel.times->at(key, 0), channel.values->at(key, column));
    const glm::dvec2 to(channel.times->at(key + 1, 0), channel.values->at(key + 1, column));
    const auto handle = [&](const Table& tangents, std::size_t row, const glm::dvec2& end, double side) {
        const double third = side * (to.x - from.x) / 3;
        const bool has_time = tangents.stride >= 2 * channel.values->stride;
        const glm::dvec2 stored(tangents.at(row, 2 * column), tangents.at(row, has_time ? 2 * column + 1 : column));
        const glm::dvec2 point = is_hermite ? end + stored * (side / 3) : stored;
        return glm::dvec2(has_time ? std::clamp(point.x, from.x, to.x) : end.x + third, point.y);
    };
    const glm::dvec2 leaving = handle(*channel.out_tangents, key, from, 1.0);
    const glm::dvec2 arriving = handle(*channel.in_tangents, key + 1, to, -1.0);
    constexpr int halvings = 40;
    double along = 0.5;
    double step = 0.5;
    for (int round = 0; round < halvings; ++round) {
        step /= 2;
        along += cubic_at(from.x, leaving.x, arriving.x, to.x, along) < seconds ? step : -step;
    }
    return cubic_at(from.y, leaving.y, arriving.y, to.y, along);
}

/// Interpolating a matrix number by number would shrink what it rotates.
glm::dmat4 matrix_between(const glm::dmat4& from, const glm::dmat4& to, double share) {
    const Decomposition a = decompose(from);
    const Decomposition b = decompose(to);
    if (a.inner || b.inner || from == to) {
        return from + (to - from) * share;
    }
    return to_matrix({glm::mix(a.outer.translation, b.outer.translation, share),
                      turn_between(a.outer.rotation, b.outer.rotation, share),
                      glm::mix(a.outer.scale, b.outer.scale, share)});
}

void apply_channel(const Channel& channel, double seconds, std::array<double, 16>& numbers) {
    const Table& times = *channel.times;
    const Table& values = *channel.values;
    const auto rows = std::views::iota(std::size_t{0}, times.count);
    const auto next = static_cast<std::size_t>(
        std::ranges::partition_point(rows, [&](std::size_t row) { return times.at(row, 0) <= seconds; }) -
        rows.begin());
    const std::size_t key = std::max<std::size_t>(next, 1) - 1;
    const std::string_view interpolation = next == 0 || next == times.count ? "STEP" : interpolation_of(channel, key);
    const double share =
        interpolation == "STEP" ? 0.0 : (seconds - times.at(key, 0)) / (times.at(next, 0) - times.at(key, 0));
    const bool is_curved = (interpolation == "BEZIER" || interpolation == "HERMITE") &&
                           channel.in_tangents != nullptr && channel.out_tangents != nullptr;
    if (values.stride == 16 && share > 0.0) {
        const auto matrix = [&values](std::size_t row) {
            return matrix_from_rows(&values.numbers[values.offset + 16 * row]);
        };
        numbers =
            std::bit_cast<std::array<double, 16>>(glm::transpose(matrix_between(matrix(key), matrix(next), share)));
        return;
    }
    for (std::size_t column = 0; column < values.stride; ++column) {
        const double from = values.at(key, column);
        numbers[channel.first_number + column] =
            share == 0.0 ? from
            : is_curved  ? curve_at(channel, key, column, seconds, interpolation == "HERMITE")
                         : from + (values.at(next, column) - from) * share;
    }
}

glm::dmat4 matrix_of(std::string_view kind, const std::array<double, 16>& numbers) {
    const auto vector = [&numbers](std::size_t first) {
        return glm::dvec3(numbers[first], numbers[first + 1], numbers[first + 2]);
    };
    if (kind == "matrix") {
        return matrix_from_rows(numbers.data());
    }
    if (kind == "lookat") {
        return glm::inverse(glm::lookAtRH(vector(0), vector(3), vector(6)));
    }
    if (kind == "rotate") {
        const auto [sine, cosine] = portable::sine_cosine(numbers[3] / 2);
        const double length = glm::length(vector(0));
        return length == 0.0 ? glm::dmat4(1.0)
                             : to_matrix(SourceTransform{.rotation = glm::dquat(cosine, vector(0) / length * sine)});
    }
    return to_matrix(kind == "scale" ? SourceTransform{.scale = vector(0)} : SourceTransform{.translation = vector(0)});
}

Channel read_sampler(Document& document, Element sampler) {
    Channel channel{.times = &document.table_of(input_of(sampler, "INPUT")),
                    .values = &document.table_of(input_of(sampler, "OUTPUT"))};
    const Table& times = *channel.times;
    bool is_sound = channel.values->count >= times.count;
    for (std::size_t key = 0; key < times.count; ++key) {
        is_sound = is_sound && std::isfinite(times.at(key, 0)) &&
                   times.at(key - std::min<std::size_t>(key, 1), 0) <= times.at(key, 0);
    }
    if (!is_sound) {
        document.fail_at(sampler, "has keys that are out of order, or fewer values than keys");
    }
    document.charge(times.count * sizeof(double));
    const auto optional_table = [&](const char* semantic, bool has_names) -> const Table* {
        const Element input = input_of(sampler, semantic);
        const Table* table = input.empty() ? nullptr : &document.table_of(input, has_names);
        return table != nullptr && (has_names || table->count >= times.count) ? table : nullptr;
    };
    channel.interpolations = optional_table("INTERPOLATION", true);
    for (const std::string_view name : {"BSPLINE", "CARDINAL"}) {
        if (channel.interpolations != nullptr && std::ranges::count(channel.interpolations->names, name) > 0) {
            warn_feature_dropped(document.context().diagnostics, fmt::format("the {} interpolation of some keys", name),
                                 "they are joined by straight lines, so bake the animation when exporting");
        }
    }
    channel.in_tangents = optional_table("IN_TANGENT", false);
    channel.out_tangents = optional_table("OUT_TANGENT", false);
    return channel;
}

/// Adds the channels of an `<animation>`, and of those inside it.
void add_channels(Document& document, Element element, Animation& animation) {
    for (const Element stored : element.children("channel")) {
        const std::string_view address = stored.attribute("target").value();
        const std::size_t slash = std::min(address.find('/'), address.size());
        const std::string_view rest = address.substr(std::min(slash + 1, address.size()));
        const Element node = document.find(address.substr(0, slash), "node");
        const std::string sid(rest.substr(0, rest.find_first_of(".(")));
        const Element target = node.find_child_by_attribute("sid", sid.c_str());
        if (number_count_of(target.name()) == 0) {
            warn_feature_dropped(document.context().diagnostics, fmt::format("the animation of '{}'", address),
                                 "only translation, rotation and scale are animated");
            continue;
        }
        Channel channel = read_sampler(document, document.follow(stored, "source", "sampler"));
        channel.target = target;
        channel.first_number = first_number_of(rest.substr(sid.size()));
        if (channel.first_number >= 16 ||
            channel.first_number + channel.values->stride > number_count_of(target.name())) {
            document.fail_at(stored, "has more values than its target");
        }
        if (channel.times->count > 0) {
            animation.start = std::min(animation.start, channel.times->at(0, 0));
            animation.end = std::max(animation.end, channel.times->at(channel.times->count - 1, 0));
            animation.channels[node].push_back(channel);
        }
    }
    for (const Element inner : element.children("animation")) {
        add_channels(document, inner, animation);
    }
}

/// Most files have an animation for each channel of one clip. Animations that set the same numbers are separate clips.
std::vector<Animation> joined_if_disjoint(std::vector<Animation> animations) {
    std::set<std::pair<Element, std::size_t>> targets;
    Animation whole{"animation"};
    for (const Animation& animation : animations) {
        whole.start = std::min(whole.start, animation.start);
        whole.end = std::max(whole.end, animation.end);
        for (const auto& [node, channels] : animation.channels) {
            for (const Channel& channel : channels) {
                if (!targets.emplace(channel.target, channel.first_number).second) {
                    return animations;
                }
                whole.channels[node].push_back(channel);
            }
        }
    }
    return animations.size() > 1 ? std::vector{whole} : animations;
}

} // namespace

std::vector<Animation> read_animations(Document& document) {
    std::vector<Animation> animations;
    for (const Element library : document.root().children("library_animation_clips")) {
        for (const Element clip : library.children("animation_clip")) {
            Animation& animation = animations.emplace_back(Animation{name_of(clip)});
            for (const Element instance : clip.children("instance_animation")) {
                add_channels(document, document.follow(instance, "url", "animation"), animation);
            }
            animation.start = clip.attribute("start").as_double(animation.start);
            animation.end = clip.attribute("end").as_double(animation.end);
        }
    }
    if (!animations.empty()) {
        return animations;
    }
    for (const Element library : document.root().children("library_animations")) {
        for (const Element element : library.children("animation")) {
            add_channels(document, element, animations.emplace_back(Animation{name_of(element)}));
        }
    }
    return joined_if_disjoint(std::move(animations));
}

TransformStack::TransformStack(const Document& document, Element node, std::span<const Channel> channels) {
    for (const Element element : node.children()) {
        const std::size_t count = number_count_of(element.name());
        if (count == 0) {
            continue;
        }
        const std::vector<double> numbers = document.numbers_in(element);
        if (numbers.size() != count) {
            document.fail_at(element, fmt::format("has {} numbers, and needs {}", numbers.size(), count));
        }
        Step& step = steps_.emplace_back(Step{element.name()});
        std::ranges::copy(numbers, step.numbers.begin());
        std::ranges::copy_if(channels, std::back_inserter(step.channels),
                             [element](const Channel& one) { return one.target == element; });
    }
}

glm::dmat4 TransformStack::matrix_at(double seconds) const {
    glm::dmat4 matrix(1.0);
    for (const Step& step : steps_) {
        std::array<double, 16> numbers = step.numbers;
        for (const Channel& channel : step.channels) {
            apply_channel(channel, seconds, numbers);
        }
        matrix *= matrix_of(step.kind, numbers);
    }
    return matrix;
}

NodeMotion TransformStack::keys() const {
    NodeMotion motion;
    for (const Step& step : steps_) {
        for (const Channel& channel : step.channels) {
            for (std::size_t key = 0; key < channel.times->count; ++key) {
                const double time = motion.keys.emplace_back(channel.times->at(key, 0));
                if (key > 0 &&
                    (interpolation_of(channel, key - 1) == "STEP" || time == channel.times->at(key - 1, 0))) {
                    motion.steps.push_back(time);
                }
                const std::string_view interpolation = interpolation_of(channel, key);
                motion.is_curved = motion.is_curved || interpolation == "BEZIER" || interpolation == "HERMITE";
            }
        }
    }
    return motion;
}

} // namespace kiln::pipeline::collada
