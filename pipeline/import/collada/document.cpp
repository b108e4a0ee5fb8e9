#include "import/collada/document.hpp"

#include <glm/gtc/type_ptr.hpp>

#include "base/text.hpp"
#include "files/file_sniffing.hpp"
#include "import/obj/cursor.hpp"

namespace kiln::pipeline::collada {
namespace {

template <class Visit>
void each_word(Element element, Visit visit) {
    const auto is_blank = [](char letter) { return static_cast<unsigned char>(letter) <= ' '; };
    // A comment splits the text in two.
    for (const Element piece : element.children()) {
        const std::string_view text = piece.value();
        for (const auto* start = std::find_if_not(text.begin(), text.end(), is_blank); start != text.end();) {
            const auto* end = std::find_if(start, text.end(), is_blank);
            visit(std::string_view(start, end));
            start = std::find_if_not(end, text.end(), is_blank);
        }
    }
}

} // namespace

Document::Document(ByteSpan file, const ImportContext& context) : file_(as_text(file)), context_(context) {
    const pugi::xml_parse_result result = xml_.load_buffer(file.data(), file.size());
    if (root().name() != std::string_view("COLLADA")) {
        fail_wrong_kind(file, "a Collada file");
    }
    if (!result) {
        if (file_.rfind("</COLLADA") == std::string_view::npos) {
            fail_truncated(file.size());
        }
        throw Failure(Code::FileMalformed,
                      fmt::format("its XML is damaged ({}); export it again", result.description()),
                      {.line = LineCounter(file_).line_at(static_cast<std::size_t>(result.offset))});
    }
    std::vector<std::pair<Element, std::size_t>> waiting = {{root(), 0}};
    while (!waiting.empty()) {
        const auto [element, depth] = waiting.back();
        waiting.pop_back();
        // A node has this many levels of XML around and inside it.
        constexpr std::size_t other_levels = 8;
        context.limits.nesting.check(depth - std::min(depth, other_levels), "or more elements one inside another");
        if (const pugi::xml_attribute id = element.attribute("id")) {
            by_id_.try_emplace({id.value(), element.name()}, element);
        }
        for (Element child = element.last_child(); !child.empty(); child = child.previous_sibling()) {
            waiting.emplace_back(child, depth + 1);
        }
    }
}

void Document::charge(std::uint64_t bytes) {
    context_.limits.memory_bytes.check(charged_ += bytes, "bytes of instanced nodes, vertices and keys");
}

void Document::fail_at(Element element, std::string_view fault) const {
    const auto offset = static_cast<std::size_t>(std::max<std::ptrdiff_t>(element.offset_debug(), 0));
    throw Failure(Code::FileMalformed,
                  fmt::format("the Collada file is damaged: <{}> {}; export it again", excerpt(element.name()), fault),
                  {.line = LineCounter(file_).line_at(offset)});
}

Element Document::find(std::string_view url, std::string_view kind) const {
    const auto found = by_id_.find({url.substr(url.starts_with('#') ? 1 : 0), kind});
    return found == by_id_.end() ? Element() : found->second;
}

Element Document::follow(Element element, const char* attribute, std::string_view kind) const {
    const std::string_view url = element.attribute(attribute).value();
    const Element found = find(url, kind);
    if (!found) {
        fail_at(element, fmt::format("refers to the {} '{}', which is not in the file", kind, excerpt(url)));
    }
    return found;
}

std::vector<double> Document::numbers_in(Element element) const {
    std::vector<double> numbers;
    each_word(element, [&](std::string_view word) {
        const std::optional<double> number = obj::parse_number(word);
        if (!number) {
            fail_at(element, fmt::format("has '{}', which is not a number", excerpt(word)));
        }
        numbers.push_back(*number);
    });
    return numbers;
}

double Document::number_in(Element element, double fallback) const {
    const std::vector<double> numbers = numbers_in(element);
    return numbers.empty() ? fallback : numbers.front();
}

Table Document::read_table(Element source) const {
    Table table;
    for (const Element array : source.children()) {
        const std::string_view kind = array.name();
        if (kind == "float_array" || kind == "int_array") {
            table.numbers = numbers_in(array);
        } else if (kind.ends_with("_array")) {
            each_word(array, [&table](std::string_view word) { table.names.push_back(word); });
        }
    }
    const Element accessor = source.child("technique_common").child("accessor");
    table.stride = std::max(accessor.attribute("stride").as_uint(1), 1U);
    table.offset = accessor.attribute("offset").as_uint(0);
    const std::size_t size = std::max(table.numbers.size(), table.names.size());
    const std::size_t rows = (size - std::min(table.offset, size)) / table.stride;
    // Exporters get the count wrong, so indices are checked against the rows that are there.
    table.count = std::min<std::size_t>(accessor.attribute("count").as_ullong(rows), rows);
    return table;
}

const Table& Document::table_of(Element input, bool has_names) {
    const Element source = follow(input, "source", "source");
    if (!tables_.contains(source)) {
        tables_.emplace(source, read_table(source));
    }
    const Table& table = tables_.at(source);
    if (table.count > 0 && (has_names ? !table.numbers.empty() : !table.names.empty())) {
        fail_at(input, "refers to an array of the wrong type");
    }
    return table;
}

std::string name_of(Element element) {
    const std::string_view name = element.attribute("name").value();
    return to_utf8(name.empty() ? element.attribute("id").as_string(element.attribute("sid").value()) : name);
}

Element input_of(Element parent, const char* semantic) {
    return parent.find_child_by_attribute("input", "semantic", semantic);
}

Element descendant(Element parent, std::string_view kind) {
    return parent.find_node([kind](Element element) { return element.name() == kind; });
}

glm::dmat4 matrix_from_rows(const double* numbers) {
    return {glm::dmat4x3(glm::transpose(glm::make_mat4(numbers)))};
}

} // namespace kiln::pipeline::collada
