#include "format/vertex_prediction.hpp"

#include <cstring>
#include <utility>

#include "format/bvh_nodes.hpp"
#include "vectors.hpp"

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
        has_only_zeros_ =
            std::all_of(symbols_, symbols_ + count, [](std::byte symbol) { return symbol == std::byte{0}; });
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

    [[nodiscard]] bool has_only_zeros() const { return has_only_zeros_; }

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
    bool has_only_zeros_ = false;
};

template <class Index>
bool find_neighbours(std::span<const std::byte> indices, std::span<PredictedVertex> vertices) {
    // The triangle across an edge is nearly always among the last few, so a small table of recent edges finds it.
    struct Edge {
        std::uint32_t key = 0;
        std::uint32_t across = 0;
    };
    constexpr std::uint32_t spread = 0x9E3779B1U;
    std::array<Edge, 1024> edges{};
    // Branches here would be taken at random.
    const auto choose = [](bool condition, std::uint32_t yes, std::uint32_t no) {
        return no ^ ((yes ^ no) & (0U - static_cast<std::uint32_t>(condition)));
    };
    for (std::size_t triangle = 0; triangle < indices.size() / (3 * sizeof(Index)); ++triangle) {
        const std::uint32_t a = load_at<Index>(indices.data(), 3 * triangle) + 1U;
        const std::uint32_t b = load_at<Index>(indices.data(), 3 * triangle + 1) + 1U;
        const std::uint32_t c = load_at<Index>(indices.data(), 3 * triangle + 2) + 1U;
        const auto last = std::max({a, b, c});
        if (std::max({a - 1, b - 1, c - 1}) >= vertices.size() - 1) {
            return false;
        }
        const std::uint32_t from = choose(last == a, b, choose(last == b, c, a));
        const std::uint32_t to = a + b + c - last - from;
        const std::uint32_t key = to * spread + from;
        const Edge edge = edges[key % edges.size()];
        const std::uint32_t near = std::max(from, to);
        const std::uint32_t other = from + to - near;
        Neighbours unused;
        const std::array targets = {&unused, &vertices[last].around};
        const Neighbours& own = vertices[last].around;
        *targets[static_cast<std::size_t>(own.across == own.other) & static_cast<std::size_t>(near < last)] = {
            near, other, choose(edge.key == key, choose(edge.across < last, edge.across, other), other)};
        for (const Edge& next : {Edge{a * spread + b, c}, Edge{b * spread + c, a}, Edge{c * spread + a, b}}) {
            edges[next.key % edges.size()] = next;
        }
    }
    return true;
}

Wholes with_residual(Constraint constraint, Wholes predicted, Wholes residual) {
    if (constraint == Constraint::UnitLength) {
        const ImpliedComponent implied(predicted);
        const Wholes value = (predicted & ~implied.mask()) + implied.swapped(residual);
        return value + (implied.mask() & implied.from(value));
    }
    return predicted + residual - Wholes{constraint == Constraint::Sum ? residual[1] + residual[2] + residual[3] : 0};
}

template <class Convert>
void store_each(std::span<const PredictedVertex> values, std::byte* bytes, std::size_t stride, Convert convert) {
    for (const PredictedVertex& vertex : values) {
        const auto stored = convert(vertex.value);
        std::memcpy(bytes, &stored, sizeof stored);
        bytes += stride;
    }
}

void store(const PredictedHead& head, std::span<const PredictedVertex> values, std::span<std::byte> bytes) {
    using enum VertexFormat;
    const std::size_t stride = bytes.size() / values.size();
    if (head.offset_in_vertex == 0 && stride != size_of(head.format)) {
        std::ranges::fill(bytes, std::byte{0});
    }
    std::byte* first = &bytes[head.offset_in_vertex];
    if (head.format == Uint8x4 || head.format == Unorm8x4) {
        store_each(values, first, stride, [](Wholes value) { return simd::convert<simd::FourBytes>(value); });
    } else if (head.format == Uint16x4 || head.format == Unorm16x4) {
        store_each(values, first, stride, [](Wholes value) { return simd::convert<simd::FourShorts>(value); });
    } else if (head.format == Uint16x2) {
        store_each(values, first, stride, [](Wholes value) { return value[0] | value[1] << 16U; });
    } else if (head.format == Unorm1010102) {
        store_each(values, first, stride,
                   [](Wholes value) { return value[0] | value[1] << 10U | value[2] << 20U | value[3] << 30U; });
    } else {
        const auto components = static_cast<int>(size_of(head.format) / sizeof(float));
        for (const PredictedVertex& vertex : values) {
            std::byte* next = std::exchange(first, first + stride);
            for (int component = 0; component < components; ++component, next += sizeof(float)) {
                const float one = to_float(vertex.value[component], head.step);
                std::memcpy(next, &one, sizeof one);
            }
        }
    }
}

template <class Index>
std::array<SignedWholes, 2> extremes(const std::byte* indices, std::size_t triangles,
                                     const PredictedVertex* positions) {
    const auto at = [=](std::size_t corner) {
        return std::bit_cast<SignedWholes>(positions[load_at<Index>(indices, corner)].value);
    };
    SignedWholes least = at(0);
    SignedWholes most = least;
    for (std::size_t corner = 0; corner < 3 * triangles; corner += 3) {
        least = simd::least_of(least, simd::least_of(at(corner + 2), simd::least_of(at(corner), at(corner + 1))));
        most = simd::most_of(most, simd::most_of(at(corner + 2), simd::most_of(at(corner), at(corner + 1))));
    }
    return {least, most};
}

} // namespace

std::vector<PredictedVertex> find_neighbours(std::span<const std::byte> indices, std::size_t index_size,
                                             std::size_t vertex_count) {
    std::vector<PredictedVertex> vertices;
    vertices.reserve(vertex_count + 1);
    vertices.emplace_back();
    for (std::uint32_t vertex = 0; vertex < vertex_count; ++vertex) {
        vertices.emplace_back().around = {vertex, vertex, vertex};
    }
    if (!(index_size == 2 ? find_neighbours<std::uint16_t>(indices, vertices)
                          : find_neighbours<std::uint32_t>(indices, vertices))) {
        vertices.clear();
    }
    return vertices;
}

bool GeometryDecoder::decode_vertices(std::span<const std::byte> coded, std::size_t count, std::span<std::byte> bytes) {
    const PredictedHead head = coded.size() < sizeof head ? PredictedHead() : load_at<PredictedHead>(coded.data(), 0);
    const bool has_positions = head.twins == Twins::Listed;
    if (head.offset_in_vertex > 0 && count == 0 && !vertices_.empty()) {
        count = vertices_.size() - 1;
        bytes = buffer_;
    }
    buffer_ = bytes;
    if (coded.size() < sizeof head || head.format > VertexFormat::Unorm1010102 || head.components > 4 || count == 0 ||
        (std::uint64_t{head.offset_in_vertex} + size_of(head.format)) * count > bytes.size() ||
        has_positions != vertices_.empty() || (!has_positions && count + 1 != vertices_.size())) {
        return false;
    }
    coded = coded.subspan(sizeof head);
    std::size_t coded_count = count;
    NumberReader numbers;
    if (has_positions) {
        if (!numbers.open(coded, count)) {
            return false;
        }
        vertices_ = find_neighbours(indices_, index_size_, count);
        for (std::uint32_t vertex = 1; vertex < vertices_.size() && !numbers.has_only_zeros(); ++vertex) {
            const std::uint32_t back = numbers.next();
            vertices_[vertex].twin = back > 0 && back < vertex ? vertex - back : 0;
            coded_count -= vertices_[vertex].twin != 0 ? 1 : 0;
        }
    }
    if (vertices_.empty() || !numbers.open(coded, coded_count * head.components) || !coded.empty()) {
        return false;
    }
    head_ = head;
    // The residuals lie at the end, where no value overtakes them.
    const std::span<PredictedVertex> residuals = std::span(vertices_).last(coded_count);
    std::ranges::for_each(residuals, [](PredictedVertex& vertex) { vertex.value = Wholes{}; });
    for (int component = 0; component < static_cast<int>(head.components); ++component) {
        for (PredictedVertex& vertex : residuals) {
            vertex.value[component] = numbers.next();
        }
    }
    const PredictedVertex* residual = residuals.data();
    for (PredictedVertex& vertex : std::span(vertices_).subspan(1)) {
        const Wholes predicted = predict(head, vertices_.data(), vertex);
        vertex.value = has_positions && vertex.twin != 0
                           ? predicted
                           : with_residual(head.constraint, predicted, unzigzag((residual++)->value));
    }
    store(head, std::span(vertices_).subspan(1), bytes);
    return true;
}

bool GeometryDecoder::decode_bvh(std::span<const std::byte> coded, std::span<std::byte> bytes) const {
    const std::size_t count = bytes.size() / sizeof(TreeNode);
    if (head_.twins != Twins::Listed || coded.size() < sizeof(BvhHead) + count) {
        return false;
    }
    const auto head = load_at<BvhHead>(coded.data(), 0);
    const std::byte* triangle_counts = coded.data() + sizeof head;
    coded = coded.subspan(sizeof head + count);
    NumberReader starts;
    if (count % 2 == 0 || !starts.open(coded, count / 2 + 1) || !coded.empty()) {
        return false;
    }
    const float step = head_.format == VertexFormat::Uint16x4 ? 1.0F : head_.step;
    const auto to_point = [&](SignedWholes whole) {
        return glm::vec3(to_float(whole[0], step), to_float(whole[1], step), to_float(whole[2], step)) * head.scale +
               head.offset;
    };
    // From the last node back, the two children of each inner node are the last two subtrees that were finished.
    std::vector<std::pair<TreeNode, std::size_t>> subtrees;
    std::uint32_t first = 0;
    for (std::size_t node = count, leaves = 0; node-- > 0;) {
        if (const auto triangles = std::to_integer<std::uint32_t>(triangle_counts[node]); triangles == 0) {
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
                                  : extremes<std::uint32_t>)(&indices_[std::size_t{first} * 3 * index_size_], triangles,
                                                             &vertices_[1]);
            subtrees.emplace_back(bvh_leaf({to_point(least), to_point(most)}, first, triangles, head.bounds), node + 1);
        }
        std::memcpy(&bytes[node * sizeof(TreeNode)], &subtrees.back().first, sizeof(TreeNode));
    }
    return subtrees.size() == 1;
}

} // namespace kiln::format
