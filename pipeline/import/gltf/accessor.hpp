#pragma once

// The third layer: typed arrays.

#include "import/gltf/document.hpp"
#include "import/gltf/draco.hpp"

namespace kiln::pipeline::gltf {

class Accessor {
public:
    /// The accessor that `index` names. With `decoded`, its values are those that Draco gave.
    Accessor(Document& document, const Value& index, const DracoMesh::Attribute* decoded = nullptr);

    [[nodiscard]] std::size_t count() const { return count_; }
    [[nodiscard]] std::size_t components() const { return components_; }

    /// Fails unless it has `count` elements of `least` to `most` components. `role` is the value that named it.
    void require(std::size_t count, std::size_t least, std::size_t most, const Value& role) const;

    /// Writes each element's components to `output`, `width` numbers apart. For float, double and std::uint32_t.
    template <class Number>
    void read(Number* output, std::size_t width) const;

    /// Returns all elements, which must have `width` components.
    template <class Number>
    [[nodiscard]] std::vector<Number> numbers(std::size_t width) const {
        require(count_, width, width, json_);
        document_.charge(count_ * width * sizeof(Number));
        std::vector<Number> all(count_ * width);
        read(all.data(), width);
        return all;
    }

private:
    /// Returns the bytes of `count` elements in the buffer view that `holder` names.
    [[nodiscard]] ByteSpan elements_in(const Value& holder, std::size_t count, std::size_t size,
                                       std::size_t stride) const;

    Document& document_;
    Value json_;
    const DracoMesh::Attribute* decoded_;
    std::size_t count_ = 0;
    std::size_t components_ = 0;
};

} // namespace kiln::pipeline::gltf
