#pragma once

// A Collada file's XML, with its ids and its arrays.

#include <map>
#include <memory>
#include <unordered_map>

#include <pugixml.hpp>

#include "import/import.hpp"

namespace kiln::pipeline::collada {

using Element = pugi::xml_node;

/// The content of a `<source>`: rows of numbers, or names.
struct Table {
    std::vector<double> numbers;
    std::vector<std::string_view> names;
    std::size_t count = 0;
    std::size_t stride = 1;
    std::size_t offset = 0;

    /// A column past the stride has the fallback.
    [[nodiscard]] double at(std::size_t row, std::size_t column, double fallback = 0.0) const {
        return column < stride ? numbers[offset + row * stride + column] : fallback;
    }
};

class Document {
public:
    Document(ByteSpan file, const ImportContext& context);

    [[nodiscard]] const ImportContext& context() const { return context_; }
    [[nodiscard]] Element root() const { return xml_.document_element(); }
    /// Returns the element that a URL such as `#shape` or a bare id names, or an empty one. Exporters repeat ids among
    /// elements of different kinds, so `kind` says which is meant.
    [[nodiscard]] Element find(std::string_view url, std::string_view kind) const;
    /// The same for the URL in one of an element's attributes. It fails if there is no such element.
    [[nodiscard]] Element follow(Element element, const char* attribute, std::string_view kind) const;

    /// Returns the table that an `<input>` names. It fails unless that has numbers, or else names if they are asked
    /// for.
    [[nodiscard]] const Table& table_of(Element input, bool has_names = false);
    /// Returns the numbers in an element's text.
    [[nodiscard]] std::vector<double> numbers_in(Element element) const;
    [[nodiscard]] double number_in(Element element, double fallback) const;

    /// Counts memory that is about to be allocated, since a small file can refer to the same data many times.
    void charge(std::uint64_t bytes);

    /// Fails as a damaged file, at the element's line.
    [[noreturn]] void fail_at(Element element, std::string_view fault) const;

private:
    [[nodiscard]] Table read_table(Element source) const;

    std::string_view file_;
    const ImportContext& context_;
    pugi::xml_document xml_;
    std::map<std::pair<std::string_view, std::string_view>, Element> by_id_;
    std::map<Element, Table> tables_;
    std::uint64_t charged_ = 0;
};

/// Returns an element's name, or else its id, as UTF-8.
[[nodiscard]] std::string name_of(Element element);
[[nodiscard]] Element input_of(Element parent, const char* semantic);
/// Returns the first descendant of that kind, or an empty element.
[[nodiscard]] Element descendant(Element parent, std::string_view kind);
/// Collada lists a matrix row by row.
[[nodiscard]] glm::dmat4 matrix_from_rows(const double* numbers);

} // namespace kiln::pipeline::collada
