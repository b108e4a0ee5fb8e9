#include "import/gltf/accessor.hpp"

#include <algorithm>

#include "base/parallel.hpp"

namespace kiln::pipeline::gltf {
namespace {

/// Calls `visit` with a value of the type that a `componentType` names.
template <class Visit>
void with_component_type(const Value& type, Visit visit) {
    switch (type.whole()) {
        case 5120:
            return visit(std::int8_t{});
        case 5121:
            return visit(std::uint8_t{});
        case 5122:
            return visit(std::int16_t{});
        case 5123:
            return visit(std::uint16_t{});
        case 5125:
            return visit(std::uint32_t{});
        case 5126:
            return visit(float{});
        default:
            type.fail_here("is not a known type");
    }
}

/// `Stored` is the accessor's type, which decides how `value` is normalised. Where a whole number is wanted, anything
/// else becomes one that is out of every range.
template <class Number, class Stored, class Raw>
Number to_number(Raw value, bool is_normalised) {
    if constexpr (std::is_integral_v<Number> && !std::is_unsigned_v<Raw>) {
        const double exact = value;
        return exact >= 0 && exact < no_index && exact == std::floor(exact) ? static_cast<Number>(exact) : no_index;
    } else if constexpr (!std::is_integral_v<Number> && std::is_integral_v<Stored>) {
        constexpr auto most = static_cast<Number>(std::numeric_limits<Stored>::max());
        return is_normalised ? std::max(static_cast<Number>(value) / most, Number(-1)) : static_cast<Number>(value);
    } else {
        return value;
    }
}

} // namespace

Accessor::Accessor(Document& document, const Value& index, const DracoMesh::Attribute* decoded)
    : document_(document), json_(document.at("accessors", index)), decoded_(decoded), count_(json_["count"].whole()) {
    const std::string_view type = json_["type"].text();
    components_ = type == "SCALAR" ? 1
                  : type == "VEC2" ? 2
                  : type == "VEC3" ? 3
                  : type == "VEC4" ? 4
                  : type == "MAT4" ? 16
                                   : 0;
    if (components_ == 0 || (decoded != nullptr && decoded->components != components_)) {
        json_["type"].fail_here("does not fit its use");
    }
    // Draco may add vertices at seams, so its count decides.
    count_ = decoded != nullptr ? decoded->values.size() / components_ : count_;
    if (decoded == nullptr && json_["bufferView"]) {
        // This finds a false count before anything is allocated for it.
        std::ignore = elements_in(json_, count_, components_, components_);
    }
}

void Accessor::require(std::size_t count, std::size_t least, std::size_t most, const Value& role) const {
    if (count_ != count) {
        role.fail_here(fmt::format("has {} elements, and needs {}", count_, count));
    }
    if (components_ < least || components_ > most) {
        role.fail_here(fmt::format("has elements of {} numbers, and needs {}", components_, most));
    }
}

ByteSpan Accessor::elements_in(const Value& holder, std::size_t count, std::size_t size, std::size_t stride) const {
    const ByteSpan view = document_.bytes_of(document_.at("bufferViews", holder["bufferView"]));
    const std::size_t offset = holder["byteOffset"].whole(0);
    if (offset > view.size() ||
        (count > 0 && (size > view.size() - offset || count - 1 > (view.size() - offset - size) / stride))) {
        holder.fail_here(
            fmt::format("is out of range: {} elements do not fit its buffer view of {} bytes", count, view.size()));
    }
    return view.subspan(offset);
}

template <class Number>
void Accessor::read(Number* output, std::size_t width) const {
    const bool is_normalised = json_["normalized"].flag(false);
    const std::size_t components = components_;
    with_component_type(json_["componentType"], [&]<class Stored>(Stored) {
        const std::size_t size = components * sizeof(Stored);
        const auto copy = [=](const std::byte* element, std::size_t index) {
            for (std::size_t component = 0; component < components; ++component) {
                output[index * width + component] =
                    to_number<Number, Stored>(load<Stored>(element + component * sizeof(Stored)), is_normalised);
            }
        };
        if (decoded_ != nullptr) {
            for (std::size_t index = 0; index < count_ * components; ++index) {
                output[index / components * width + index % components] =
                    to_number<Number, Stored>(decoded_->values[index], is_normalised);
            }
        } else if (json_["bufferView"]) {
            const std::size_t stride =
                std::max(document_.at("bufferViews", json_["bufferView"])["byteStride"].whole(0), size);
            const std::byte* elements = elements_in(json_, count_, size, stride).data();
            parallel_runs(count_, light_run, [=](std::size_t first, std::size_t end) {
                for (std::size_t index = first; index < end; ++index) {
                    copy(elements + index * stride, index);
                }
            });
        } else {
            for (std::size_t index = 0; index < count_; ++index) {
                std::fill_n(output + index * width, components, Number(0));
            }
        }
        const Value sparse = json_["sparse"];
        if (!sparse) {
            return;
        }
        const std::size_t count = sparse["count"].whole();
        const std::byte* values = elements_in(sparse["values"], count, size, size).data();
        std::vector<std::uint32_t> indices(count);
        with_component_type(sparse["indices"]["componentType"], [&]<class Index>(Index) {
            const std::byte* stored = elements_in(sparse["indices"], count, sizeof(Index), sizeof(Index)).data();
            for (std::size_t entry = 0; entry < count; ++entry) {
                indices[entry] = to_number<std::uint32_t, Index>(load<Index>(stored + entry * sizeof(Index)), false);
            }
        });
        for (std::size_t entry = 0; entry < count; ++entry) {
            if (indices[entry] >= count_) {
                sparse.fail_here("has an index out of range");
            }
            copy(values + entry * size, indices[entry]);
        }
    });
}

template void Accessor::read(float*, std::size_t) const;
template void Accessor::read(double*, std::size_t) const;
template void Accessor::read(std::uint32_t*, std::size_t) const;

} // namespace kiln::pipeline::gltf
