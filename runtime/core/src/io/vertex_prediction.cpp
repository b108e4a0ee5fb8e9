#include "format/vertex_prediction.hpp"

#include <cstring>

#include "format/bvh_nodes.hpp"

namespace kiln::format {
namespace {

template <class Value>
Value load_at(const std::byte* bytes, std::size_t index) {
    Value value{};
    std::memcpy(&value, bytes + index * sizeof value, sizeof value);
    return value;
}

/// Reads a list of numbers: its symbols, the size of its bits, and then those.
class NumberReader {
public:
    /// Takes a list of `count` from the start of `coded`. Returns false if it is not all there.
    bool open(std::span<const std::byte>& coded, std::size_t count) {
        if (coded.size() < count + sizeof(std::uint32_t)) {
            return false;
        }
        symbols_ = coded.data();
        position_ = 0;
        const auto size = load_at<std::uint32_t>(coded.data() + count, 0);
        coded = coded.subspan(count + sizeof size);
        if (size > coded.size() || size < sizeof(std::uint64_t)) {
            return false;
        }
        bits_ = coded.data();
        last_word_ = size - sizeof(std::uint64_t);
        coded = coded.subspan(size);
        return true;
    }

    std::uint32_t next() {
        static constexpr auto table = [] {
            std::array<std::array<std::uint32_t, 2>, NumberSymbol::count> all{};
            for (std::uint32_t symbol = 0; symbol < all.size(); ++symbol) {
                all[symbol] = {NumberSymbol::least(symbol), NumberSymbol::bits(symbol)};
            }
            return all;
        }();
        const auto [least, count] = table[std::to_integer<std::size_t>(*symbols_++) % table.size()];
        const std::uint64_t word =
            load_at<std::uint64_t>(bits_ + std::min(position_ / 8, last_word_), 0) >> position_ % 8;
        position_ += count;
        return least + static_cast<std::uint32_t>(word & ((1U << count) - 1));
    }

private:
    const std::byte* symbols_ = nullptr;
    const std::byte* bits_ = nullptr;
    std::uint64_t last_word_ = 0;
    std::uint64_t position_ = 0;
};

template <class Index>
bool find_neighbours(std::span<const std::byte> indices, std::vector<Neighbours>& neighbours) {
    // The triangle across an edge is nearly always among the last few, so a small table of recent edges finds it.
    struct Edge {
        std::uint32_t key = 0;
        std::uint32_t across = 0;
    };
    constexpr unsigned slot_bits = 11;
    std::vector<Edge> edges(1U << slot_bits);
    const auto key_of = [](std::uint32_t from, std::uint32_t to) { return (from * 0x9E3779B1U + to) * 0x85EBCA6BU; };
    const auto edge_of = [&edges](std::uint32_t key) -> Edge& { return edges[key >> (32 - slot_bits)]; };
    for (std::size_t triangle = 0; triangle < indices.size() / (3 * sizeof(Index)); ++triangle) {
        const auto corners = load_at<std::array<Index, 3>>(indices.data(), triangle);
        const std::uint32_t a = corners[0] + 1U;
        const std::uint32_t b = corners[1] + 1U;
        const std::uint32_t c = corners[2] + 1U;
        const std::uint32_t last = std::max({a, b, c});
        if (last >= neighbours.size() || std::min({a, b, c}) == 0) {
            return false;
        }
        const std::uint32_t from = last == a ? b : last == b ? c : a;
        const std::uint32_t to = a + b + c - last - from;
        if (Neighbours& own = neighbours[last]; own.across == own.other && from < last && to < last) {
            const Edge& edge = edge_of(key_of(to, from));
            const std::uint32_t other = std::min(from, to);
            own = {std::max(from, to), other, edge.key == key_of(to, from) && edge.across < last ? edge.across : other};
        }
        edge_of(key_of(a, b)) = {key_of(a, b), c};
        edge_of(key_of(b, c)) = {key_of(b, c), a};
        edge_of(key_of(c, a)) = {key_of(c, a), b};
    }
    return true;
}

Wholes with_residual(Constraint constraint, const Wholes& predicted, Wholes residual) {
    if (constraint == Constraint::UnitLength) {
        const ImpliedComponent implied(predicted);
        const auto [first, second, third] = implied.axes();
        Wholes value = predicted;
        value[first] += residual.x;
        value[second] += residual.y;
        value[third] = implied.from(predicted[first] + residual.x, predicted[second] + residual.y) + residual.z;
        value.w += residual.w;
        return value;
    }
    residual.x -= constraint == Constraint::Sum ? residual.y + residual.z + residual.w : 0;
    return predicted + residual;
}

template <class Convert>
void store_each(std::span<const Wholes> values, std::byte* bytes, Convert convert) {
    for (const Wholes& value : values) {
        const auto stored = convert(value);
        std::memcpy(bytes, &stored, sizeof stored);
        bytes += sizeof stored;
    }
}

void store(const PredictedHead& head, std::span<const Wholes> values, std::span<std::byte> bytes) {
    using enum VertexFormat;
    if (head.format == Uint8x4 || head.format == Unorm8x4) {
        store_each(values, bytes.data(), [](const Wholes& value) { return glm::u8vec4(value); });
    } else if (head.format == Uint16x4 || head.format == Unorm16x4) {
        store_each(values, bytes.data(), [](const Wholes& value) { return glm::u16vec4(value); });
    } else if (head.format == Uint16x2) {
        store_each(values, bytes.data(), [](const Wholes& value) { return glm::u16vec2(value); });
    } else if (head.format == Unorm1010102) {
        store_each(values, bytes.data(),
                   [](const Wholes& value) { return value.x | value.y << 10U | value.z << 20U | value.w << 30U; });
    } else {
        const auto components = static_cast<int>(size_of(head.format) / sizeof(float));
        std::byte* next = bytes.data();
        for (const Wholes& value : values) {
            for (int component = 0; component < components; ++component, next += sizeof(float)) {
                const float one = to_float(value[component], head.step);
                std::memcpy(next, &one, sizeof one);
            }
        }
    }
}

template <class Index>
std::array<glm::ivec4, 2> extremes(const std::byte* indices, std::size_t count, const Wholes* positions) {
    glm::ivec4 least(INT32_MAX);
    glm::ivec4 most(INT32_MIN);
    for (std::size_t corner = 0; corner < count; ++corner) {
        const glm::ivec4 position(positions[load_at<Index>(indices, corner)]);
        least = glm::min(least, position);
        most = glm::max(most, position);
    }
    return {least, most};
}

} // namespace

std::optional<std::vector<Neighbours>> find_neighbours(std::span<const std::byte> indices, std::size_t index_size,
                                                       std::size_t vertex_count) {
    std::vector<Neighbours> neighbours(vertex_count + 1);
    for (std::uint32_t vertex = 0; vertex < vertex_count; ++vertex) {
        neighbours[vertex + 1] = {vertex, vertex, vertex};
    }
    const bool is_sound = index_size == 2 ? find_neighbours<std::uint16_t>(indices, neighbours)
                                          : find_neighbours<std::uint32_t>(indices, neighbours);
    return is_sound ? std::optional(std::move(neighbours)) : std::nullopt;
}

bool GeometryDecoder::decode_vertices(std::span<const std::byte> coded, std::size_t count, std::span<std::byte> bytes) {
    const PredictedHead head = coded.size() < sizeof head ? PredictedHead() : load_at<PredictedHead>(coded.data(), 0);
    const bool has_positions = head.twins == Twins::Listed;
    if (coded.size() < sizeof head || head.format > VertexFormat::Unorm1010102 || head.components > 4 ||
        size_of(head.format) * count != bytes.size() || has_positions != positions_.empty() ||
        (!has_positions && count + 1 != positions_.size())) {
        return false;
    }
    coded = coded.subspan(sizeof head);
    std::size_t coded_count = count;
    NumberReader numbers;
    if (has_positions) {
        if (!numbers.open(coded, count)) {
            return false;
        }
        neighbours_ = find_neighbours(indices_, index_size_, count).value_or(std::vector<Neighbours>());
        twins_.resize(count + 1);
        for (std::uint32_t vertex = 1; vertex <= count; ++vertex) {
            const std::uint32_t back = numbers.next();
            twins_[vertex] = back > 0 && back < vertex ? vertex - back : 0;
            coded_count -= twins_[vertex] != 0 ? 1 : 0;
        }
        position_head_ = head;
    }
    if (neighbours_.empty() || !numbers.open(coded, coded_count * head.components) || !coded.empty()) {
        return false;
    }
    // The residuals lie at the end, where no value overtakes them.
    std::vector<Wholes>& values = has_positions ? positions_ : values_;
    values.assign(count + 1, Wholes(0));
    const Wholes* residual = values.data() + (values.size() - coded_count);
    for (int component = 0; component < static_cast<int>(head.components); ++component) {
        for (Wholes& value : std::span(values).last(coded_count)) {
            value[component] = unzigzag(numbers.next());
        }
    }
    for (std::size_t vertex = 1; vertex <= count; ++vertex) {
        const std::uint32_t twin = head.twins == Twins::Ignored ? 0 : twins_[vertex];
        const Wholes predicted = twin != 0 ? values[twin] : predict(head.predictor, values.data(), neighbours_[vertex]);
        values[vertex] =
            has_positions && twin != 0 ? predicted : with_residual(head.constraint, predicted, *residual++);
    }
    store(head, std::span(values).subspan(1), bytes);
    return true;
}

bool GeometryDecoder::decode_bvh(std::span<const std::byte> coded, std::span<std::byte> bytes) const {
    const std::size_t count = bytes.size() / sizeof(TreeNode);
    if (positions_.empty() || coded.size() < sizeof(BvhHead) + count) {
        return false;
    }
    const auto head = load_at<BvhHead>(coded.data(), 0);
    const std::byte* triangle_counts = coded.data() + sizeof head;
    coded = coded.subspan(sizeof head + count);
    NumberReader starts;
    if (count % 2 == 0 || !starts.open(coded, count / 2 + 1) || !coded.empty()) {
        return false;
    }
    const float step = position_head_.format == VertexFormat::Uint16x4 ? 1.0F : position_head_.step;
    const auto to_point = [&](const glm::ivec4& whole) {
        return glm::vec3(to_float(whole.x, step), to_float(whole.y, step), to_float(whole.z, step)) * head.scale +
               head.offset;
    };
    // From the last node back, the two children of each inner node are the last two subtrees that were finished.
    std::vector<std::pair<TreeNode, std::size_t>> subtrees;
    std::uint32_t first = 0;
    for (std::size_t node = count, leaves = 0; node-- > 0;) {
        if (const std::uint32_t triangles = std::to_integer<std::uint32_t>(triangle_counts[node]); triangles == 0) {
            if (subtrees.size() < 2) {
                return false;
            }
            auto& [right, end] = subtrees[subtrees.size() - 2];
            right = bvh_parent(subtrees.back().first, right, end);
            subtrees.pop_back();
        } else {
            first += ++leaves <= count / 2 + 1 ? unzigzag(starts.next()) - triangles : 0;
            if ((std::uint64_t{first} + triangles) * 3 * index_size_ > indices_.size()) {
                return false;
            }
            const auto [least, most] =
                (index_size_ == 2 ? extremes<std::uint16_t>
                                  : extremes<std::uint32_t>)(&indices_[std::size_t{first} * 3 * index_size_],
                                                             std::size_t{3} * triangles, &positions_[1]);
            subtrees.emplace_back(bvh_leaf({to_point(least), to_point(most)}, first, triangles, head.bounds), node + 1);
        }
        std::memcpy(&bytes[node * sizeof(TreeNode)], &subtrees.back().first, sizeof(TreeNode));
    }
    return subtrees.size() == 1;
}

} // namespace kiln::format
