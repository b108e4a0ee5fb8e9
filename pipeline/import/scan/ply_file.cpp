#include "import/scan/ply_file.hpp"

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "files/file_sniffing.hpp"
#include "import/obj/cursor.hpp"

namespace kiln::pipeline::ply {
namespace {

class Parser {
public:
    Parser(std::string_view text, const Limits& limits)
        : text_(text), cursor_(text), reader_(as_bytes(text)), limits_(limits) {}

    File parse() && {
        read_header();
        reader_.seek(offset());
        for (Element& element : file_.elements) {
            read_rows(element);
        }
        return std::move(file_);
    }

private:
    [[nodiscard]] std::size_t offset() const { return static_cast<std::size_t>(cursor_.position() - text_.data()); }

    [[noreturn]] void fail_here(std::string_view fault) const {
        throw Failure(Code::FileMalformed, fmt::format("the PLY is damaged: {}; export it again", fault),
                      {.line = LineCounter(text_).line_at(offset())});
    }

    [[nodiscard]] Type type_named(std::string_view word) const {
        constexpr auto names = std::to_array<std::string_view>({"char", "uchar", "short", "ushort", "int", "uint",
                                                                "float", "double", "int8", "uint8", "int16", "uint16",
                                                                "int32", "uint32", "float32", "float64"});
        const auto* found = std::ranges::find(names, fold(word));
        if (found == names.end()) {
            fail_here(fmt::format("'{}' is not a type", excerpt(word)));
        }
        return static_cast<Type>((found - names.begin()) % std::ssize(names) % (std::ssize(names) / 2));
    }

    void read_header() {
        for (std::string keyword; keyword != "end_header"; cursor_.next_line()) {
            if (cursor_.at_end()) {
                fail_truncated(text_.size());
            }
            keyword = fold(cursor_.word());
            if (keyword == "format") {
                const std::string form = fold(cursor_.word());
                is_text_ = form == "ascii";
                is_big_endian_ = form == "binary_big_endian";
            } else if (keyword == "comment" && fold(cursor_.word()) == "texturefile") {
                file_.textures.push_back(cursor_.name());
            } else if (keyword == "element") {
                file_.elements.push_back({fold(cursor_.word())});
                const std::optional<std::int64_t> count = cursor_.has_word() ? cursor_.integer() : std::nullopt;
                if (count.value_or(-1) < 0) {
                    fail_here("an element has no count");
                }
                file_.elements.back().count = static_cast<std::size_t>(*count);
            } else if (keyword == "property" && !file_.elements.empty()) {
                read_column(file_.elements.back().columns.emplace_back());
            } else if (keyword == "end_header" && !is_text_) {
                // The data may start with a byte that looks like another line end.
                cursor_.take('\r');
                cursor_.take('\n');
                return;
            }
        }
    }

    void read_column(Column& column) {
        std::string_view type = cursor_.word();
        if (fold(type) == "list") {
            column.length_type = type_named(cursor_.word());
            type = cursor_.word();
        }
        column.type = type_named(type);
        column.name = fold(cursor_.word());
    }

    template <class Stored>
    double read_binary() {
        return is_big_endian_ ? reader_.read_big_endian<Stored>() : reader_.read<Stored>();
    }

    double read_text() {
        while (!cursor_.has_word()) {
            if (cursor_.at_end()) {
                fail_truncated(text_.size());
            }
            cursor_.next_line();
        }
        const std::optional<double> number = cursor_.number();
        if (!number) {
            fail_here(fmt::format("'{}' is not a number", excerpt(cursor_.word())));
        }
        return *number;
    }

    double read_number(Type type) {
        static constexpr std::array readers = {&Parser::read_binary<std::int8_t>,  &Parser::read_binary<std::uint8_t>,
                                               &Parser::read_binary<std::int16_t>, &Parser::read_binary<std::uint16_t>,
                                               &Parser::read_binary<std::int32_t>, &Parser::read_binary<std::uint32_t>,
                                               &Parser::read_binary<float>,        &Parser::read_binary<double>};
        return is_text_ ? read_text() : (this->*readers[static_cast<std::size_t>(type)])();
    }

    void read_rows(Element& element) {
        // Each value takes a byte at least.
        if (!element.columns.empty() && element.count > text_.size() / element.columns.size()) {
            fail_truncated(text_.size());
        }
        limits_.memory_bytes.check(bytes_ += element.count * element.columns.size() * sizeof(double),
                                   "bytes of properties");
        for (Column& column : element.columns) {
            column.values.reserve(element.count);
        }
        for (std::size_t row = 0; row < element.count && !element.columns.empty(); ++row) {
            for (Column& column : element.columns) {
                const double length = column.length_type ? read_number(*column.length_type) : 1.0;
                if (!(length >= 0 && length <= static_cast<double>(text_.size())) || length != std::floor(length)) {
                    fail_here(fmt::format("{} {} has a list of impossible length", element.name, row));
                }
                for (auto left = static_cast<std::size_t>(length); left > 0; --left) {
                    column.values.push_back(read_number(column.type));
                }
                if (column.length_type) {
                    column.starts.push_back(column.values.size());
                }
            }
            if (is_text_ && cursor_.has_word()) {
                fail_here(fmt::format("{} {} has more values than the header declares", element.name, row));
            }
        }
    }

    std::string_view text_;
    obj::Cursor cursor_;
    ByteReader reader_;
    const Limits& limits_;
    bool is_text_ = true;
    bool is_big_endian_ = false;
    std::uint64_t bytes_ = 0;
    File file_;
};

} // namespace

const Column* Element::find(std::initializer_list<std::string_view> names, bool is_list) const {
    const auto found = std::ranges::find_if(columns, [&](const Column& column) {
        return column.length_type.has_value() == is_list && std::ranges::count(names, column.name) > 0;
    });
    return found == columns.end() ? nullptr : &*found;
}

File parse(ByteSpan bytes, const Limits& limits) {
    std::string storage;
    const std::string_view text = decode_text(as_text(bytes), storage);
    if (!equal_ignoring_ascii_case(trim(text).substr(0, 3), "ply")) {
        fail_wrong_kind(bytes, "a PLY file");
    }
    return Parser(text, limits).parse();
}

} // namespace kiln::pipeline::ply
