// TCB keys follow Kochanek and Bartels, "Interpolating Splines with Local Tension, Continuity, and Bias Control", 1984.
//
// Keys as the two generations of the format store them, and the tangents that they leave to be worked out.

#include <algorithm>
#include <bit>
#include <cmath>

#include "import/fbx/curves.hpp"

namespace kiln::pipeline::fbx {
namespace {

// A key's flags in FBX 7.
constexpr std::uint32_t constant = 0x2;
constexpr std::uint32_t linear = 0x4;
constexpr std::uint32_t cubic = 0x8;
/// With `constant`, the next key's value holds; with `cubic`, the tangents are automatic.
constexpr std::uint32_t next_or_automatic = 0x100;
constexpr std::uint32_t tcb = 0x200;
constexpr std::uint32_t user = 0x400;
constexpr std::uint32_t clamp = 0x1000;
constexpr std::uint32_t time_independent = 0x2000;
constexpr std::uint32_t clamp_progressive = 0x4000;
constexpr std::uint32_t weighted_after = 0x1000000;
constexpr std::uint32_t weighted_before_next = 0x2000000;

struct Attributes {
    std::uint32_t flags = linear;
    /// The slope after the key and the one before the next; or tension, continuity and bias.
    std::array<float, 3> data{};
    std::array<float, 2> weights = {Tangent().weight, Tangent().weight};
};

/// The straight lines from a key to its neighbours. At an end of the curve, the missing one has no span.
struct Chords {
    double span_before = 0.0;
    double span_after = 0.0;
    double slope_before = 0.0;
    double slope_after = 0.0;

    Chords(const std::vector<Key>& keys, std::size_t index) {
        const Key& key = keys[index];
        const Key& previous = keys[index == 0 ? 0 : index - 1];
        const Key& next = keys[std::min(index + 1, keys.size() - 1)];
        span_before = key.seconds - previous.seconds;
        span_after = next.seconds - key.seconds;
        slope_before = span_before > 0.0 ? (double{key.value} - previous.value) / span_before : 0.0;
        slope_after = span_after > 0.0 ? (double{next.value} - key.value) / span_after : 0.0;
    }

    [[nodiscard]] bool at_end() const { return span_before <= 0.0 || span_after <= 0.0; }
};

/// `lean` is MotionBuilder's bias towards one chord, in percent; it is stored where a slope would be.
double automatic_slope(const Key& key, const Chords& chords, std::uint32_t flags, double lean) {
    const bool level = (chords.span_before > 0.0 && chords.slope_before == 0.0) ||
                       (chords.span_after > 0.0 && chords.slope_after == 0.0);
    if (((flags & clamp) != 0 && level) || ((flags & clamp_progressive) != 0 && chords.at_end())) {
        return 0.0;
    }
    if (chords.at_end()) {
        return chords.slope_before + chords.slope_after;
    }
    const double span = chords.span_before + chords.span_after;
    double slope = (chords.slope_before * chords.span_before + chords.slope_after * chords.span_after) / span;
    if ((flags & time_independent) == 0) {
        // The two means of the chords, one weighted to the longer and one to the shorter, average to the plain mean.
        slope = (chords.slope_before + chords.slope_after) / 2;
        slope += ((lean > 0.0 ? chords.slope_after : chords.slope_before) - slope) * std::abs(lean) / 100.0;
    }
    if ((flags & clamp_progressive) != 0) {
        // No handle may pass a neighbour's value, so the curve never overshoots.
        const double sign = std::copysign(1.0, slope);
        const auto most = [sign](double chord, float weight) {
            return weight > 0.0F ? std::max(sign * chord / weight, 0.0) : 0.0;
        };
        slope = sign * std::min({sign * slope, most(chords.slope_before, key.before.weight),
                                 most(chords.slope_after, key.after.weight)});
    }
    return slope;
}

/// Kochanek and Bartels' tangents.
void set_tcb_slopes(Key& key, const Chords& chords, const std::array<float, 3>& data) {
    const auto [tension, continuity, bias] = data;
    const double share = (1.0 - tension) * (chords.at_end() ? 1.0 : 0.5);
    const double before = share * (1.0 + bias) * chords.slope_before;
    const double after = share * (1.0 - bias) * chords.slope_after;
    key.before.slope = static_cast<float>(before * (1.0 - continuity) + after * (1.0 + continuity));
    key.after.slope = static_cast<float>(before * (1.0 + continuity) + after * (1.0 - continuity));
}

/// Sets the key's interpolation and tangents, and the next key's first tangent as far as this key decides it.
void apply(std::vector<Key>& keys, std::size_t index, const Attributes& attributes) {
    Key& key = keys[index];
    const std::uint32_t flags = attributes.flags;
    const Chords chords(keys, index);
    Tangent before_next;
    if ((flags & constant) != 0) {
        key.interpolation = (flags & next_or_automatic) != 0 ? Interpolation::HoldNext : Interpolation::Hold;
    } else if ((flags & cubic) == 0) {
        key.after.slope = before_next.slope = static_cast<float>(chords.slope_after);
    } else {
        key.interpolation = Interpolation::Cubic;
        key.after = {attributes.data[0], attributes.weights[0]};
        before_next = {(flags & tcb) != 0 ? 0.0F : attributes.data[1], attributes.weights[1]};
        if ((flags & tcb) != 0) {
            set_tcb_slopes(key, chords, attributes.data);
        } else if ((flags & user) == 0) {
            const bool after_cubic = index > 0 && keys[index - 1].interpolation == Interpolation::Cubic;
            key.before.slope = static_cast<float>(
                automatic_slope(key, chords, flags, after_cubic ? -key.before.slope : key.after.slope));
            key.after.slope = static_cast<float>(automatic_slope(key, chords, flags, key.after.slope));
        }
    }
    if (index + 1 < keys.size()) {
        keys[index + 1].before = before_next;
    }
}

Extrapolation read_extrapolation(Record record) {
    return {static_cast<Extrapolation::Mode>(record["Type"].integer(0, 'C')), record["Repetition"].real(0, -1.0)};
}

Curve start_curve(Record record, std::vector<Key> keys) {
    if (!std::is_sorted(keys.begin(), keys.end(), [](const Key& a, const Key& b) { return a.seconds < b.seconds; })) {
        record.fail_here("has keys that are out of order");
    }
    return {std::move(keys), read_extrapolation(record["Pre-Extrapolation"]),
            read_extrapolation(record["Post-Extrapolation"])};
}

std::vector<float> read_key_data(Record record, bool packed_as_integers) {
    if (!packed_as_integers) {
        return record.numbers<float>();
    }
    std::vector<float> data;
    for (const double number : record.numbers<double>()) {
        const bool is_bits = number == std::floor(number) && std::abs(number) <= 0x1p32;
        data.push_back(is_bits ? std::bit_cast<float>(static_cast<std::uint32_t>(static_cast<std::int64_t>(number)))
                               : static_cast<float>(number));
    }
    return data;
}

Attributes to_attributes(std::uint32_t flags, std::span<const float> data) {
    // The two weights are ten-thousandths, in the halves of the third float's bits.
    const auto packed = std::bit_cast<std::uint32_t>(data[2]);
    Attributes attributes{flags, {data[0], data[1], data[2]}};
    if ((flags & weighted_after) != 0) {
        attributes.weights[0] = std::min(static_cast<float>(packed & 0xFFFFU) / 10000.0F, 1.0F);
    }
    if ((flags & weighted_before_next) != 0) {
        attributes.weights[1] = std::min(static_cast<float>(packed >> 16U) / 10000.0F, 1.0F);
    }
    return attributes;
}

/// FBX 6 has a key as its time, its value, and letters that each say which numbers and letters follow.
class OldKeyReader {
public:
    explicit OldKeyReader(Record record) : record_(record), numbers_(record.numbers<double>()) {}

    [[nodiscard]] bool at_end() const { return next_ == numbers_.size(); }

    double number() {
        if (at_end()) {
            record_.fail_here("ends in the middle of a key");
        }
        return numbers_[next_++];
    }

    Attributes attributes() {
        if (take('L')) {
            return {linear};
        }
        if (take('C')) {
            // The earliest takes have no second letter.
            return {!take('s') && take('n') ? constant | next_or_automatic : constant};
        }
        if (!take('U')) {
            record_.fail_here("has a key of an unknown kind");
        }
        return cubic_attributes();
    }

private:
    bool take(char letter) {
        const bool found = !at_end() && numbers_[next_] == letter;
        next_ += found ? 1 : 0;
        return found;
    }

    Attributes cubic_attributes() {
        Attributes attributes{cubic | user};
        const auto read_data = [&](std::size_t count) {
            std::generate_n(attributes.data.begin(), count, [this] { return static_cast<float>(number()); });
        };
        if (take('t')) {
            read_data(3);
            return {cubic | tcb, attributes.data};
        }
        if (take('s') || take('b')) {
            read_data(2);
        } else if (take('a')) {
            attributes.flags = cubic | next_or_automatic | time_independent | clamp_progressive;
        } else if (take('p') || take('q')) {
            read_data(2);
            attributes.flags = cubic | next_or_automatic;
            read_weights(attributes.weights);
            // Velocities follow in the form of weights; they are already part of those.
            std::array<float, 2> velocities{};
            read_weights(velocities);
            return attributes;
        } else {
            record_.fail_here("has a key with an unknown kind of tangent");
        }
        read_weights(attributes.weights);
        return attributes;
    }

    void read_weights(std::array<float, 2>& weights) {
        const bool both = take('a');
        const bool after = both || take('r');
        const bool before_next = both || (!after && take('l'));
        if (!after && !before_next && !take('n') && !take('c')) {
            record_.fail_here("has a key with an unknown kind of weight");
        }
        weights[0] = after ? static_cast<float>(std::clamp(number(), 0.0, 1.0)) : weights[0];
        weights[1] = before_next ? static_cast<float>(std::clamp(number(), 0.0, 1.0)) : weights[1];
    }

    Record record_;
    std::vector<double> numbers_;
    std::size_t next_ = 0;
};

} // namespace

Curve read_curve(Record record, double ticks_per_second, bool packed_as_integers) {
    const auto times = record["KeyTime"].numbers<std::int64_t>();
    const auto values = (record["KeyValueFloat"] ? record["KeyValueFloat"] : record["KeyValueDouble"]).numbers<float>();
    const auto flags = record["KeyAttrFlags"].numbers<std::int32_t>();
    const auto data = read_key_data(record["KeyAttrDataFloat"], packed_as_integers);
    const auto run_lengths = record["KeyAttrRefCount"].numbers<std::int32_t>();
    if (times.size() != values.size() || run_lengths.size() != flags.size() || data.size() != 4 * flags.size()) {
        record.fail_here("has lists of keys that differ in length");
    }
    std::vector<Key> keys(times.size());
    for (std::size_t index = 0; index < keys.size(); ++index) {
        keys[index].seconds = static_cast<double>(times[index]) / ticks_per_second;
        keys[index].value = values[index];
    }
    Curve curve = start_curve(record, std::move(keys));
    // Keys in a row share their attributes. Any that the runs do not cover are linear.
    std::size_t key = 0;
    for (std::size_t run = 0; run <= flags.size(); ++run) {
        const bool listed = run < flags.size();
        const Attributes attributes =
            listed ? to_attributes(static_cast<std::uint32_t>(flags[run]), std::span(data).subspan(4 * run))
                   : Attributes();
        const std::size_t end = listed ? std::min(times.size(), key + std::max(run_lengths[run], 0)) : times.size();
        for (; key < end; ++key) {
            apply(curve.keys, key, attributes);
        }
    }
    return curve;
}

Curve read_old_curve(Record channel, double ticks_per_second) {
    std::vector<Key> keys;
    std::vector<Attributes> attributes;
    for (OldKeyReader reader(channel["Key"]); !reader.at_end();) {
        Key& key = keys.emplace_back();
        key.seconds = reader.number() / ticks_per_second;
        key.value = static_cast<float>(reader.number());
        attributes.push_back(reader.attributes());
    }
    Curve curve = start_curve(channel, std::move(keys));
    for (std::size_t key = 0; key < attributes.size(); ++key) {
        apply(curve.keys, key, attributes[key]);
    }
    return curve;
}

} // namespace kiln::pipeline::fbx
