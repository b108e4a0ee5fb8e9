#include "import/obj/chunk.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <span>

#include "base/text.hpp"
#include "import/obj/cursor.hpp"

namespace kiln::pipeline::obj {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t most_warnings = 32;

/// Statements of the format that say nothing about what a game draws, or belong to a curve that is warned of itself.
constexpr auto harmless = std::to_array(
    {"vp"sv,         "mg"sv,        "usemap"sv, "maplib"sv, "lod"sv,    "bevel"sv, "c_interp"sv, "d_interp"sv,
     "shadow_obj"sv, "trace_obj"sv, "ctech"sv,  "stech"sv,  "cstype"sv, "deg"sv,   "bmat"sv,     "step"sv,
     "curv2"sv,      "parm"sv,      "trim"sv,   "hole"sv,   "scrv"sv,   "sp"sv,    "end"sv,      "con"sv});

/// The numbers of one line.
struct Numbers {
    std::array<double, 7> values{};
    std::size_t count = 0;
};

/// A face as nearly all are written: a few corners of one form, with indices from 1, one blank between them.
struct PlainFace {
    static constexpr std::size_t most_corners = 8;

    std::array<std::array<std::uint32_t, most_corners>, list_count> indices;
    /// How many corners have an index into each list.
    std::array<std::size_t, list_count> counts{};
    /// Up to the line's end.
    std::size_t length = 0;

    /// Reads what follows the keyword. Returns false for any other face. No end is looked for but the line's, so
    /// `text` must hold a whole line.
    bool read(const char* text) {
        const char* at = text;
        while (*at == ' ' && is_digit(at[1]) && counts[Positions] < most_corners) {
            for (std::size_t list = 0; list < list_count && (list == Positions || *at == '/'); ++list) {
                const char* digits = ++at;
                std::uint32_t index = 0;
                for (; is_digit(*at); ++at) {
                    index = 10 * index + static_cast<std::uint32_t>(*at - '0');
                }
                if (at - digits > most_digits || (at == digits ? *at != '/' : index == 0)) {
                    return false;
                }
                indices[list][counts[list]] = index - 1;
                counts[list] += at == digits ? 0 : 1;
            }
        }
        at += *at == ' ' ? 1 : 0;
        length = static_cast<std::size_t>(at - text);
        const auto all_or_none = [this](List list) { return counts[list] == 0 || counts[list] == counts[Positions]; };
        return (*at == '\n' || *at == '\r') && counts[Positions] >= 3 && all_or_none(Uvs) && all_or_none(Normals);
    }

private:
    static constexpr std::ptrdiff_t most_digits = 9;

    static bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
};

class ChunkParser {
public:
    ChunkParser(std::string_view text, bool is_last)
        : cursor_(text), is_last_(is_last), last_line_(text.data() + (text.find_last_of("\r\n") + 1)) {}

    Chunk parse() && {
        for (; !cursor_.at_end() && !chunk_.error; cursor_.next_line()) {
            if (cursor_.has_word()) {
                line_ = cursor_.position();
                read_statement(cursor_.word());
            } else if (cursor_.take('#')) {
                read_comment();
            }
        }
        return std::move(chunk_);
    }

private:
    void read_statement(std::string_view keyword) {
        // Setting this bit makes an ASCII letter lower case.
        const auto letter = [keyword](std::size_t at) { return static_cast<char>(keyword[at] | 0x20); };
        if (keyword.size() == 1 && letter(0) == 'v') {
            read_position();
        } else if (keyword.size() == 1 && letter(0) == 'f') {
            if (!read_plain_face()) {
                read_face();
            }
        } else if (keyword.size() == 2 && letter(0) == 'v' && letter(1) == 't') {
            const Numbers numbers = read_numbers(1);
            chunk_.uvs.emplace_back(numbers.values[0], numbers.values[1]);
        } else if (keyword.size() == 2 && letter(0) == 'v' && letter(1) == 'n') {
            const Numbers numbers = read_numbers(3);
            chunk_.normals.emplace_back(numbers.values[0], numbers.values[1], numbers.values[2]);
        } else {
            read_rare_statement(fold(keyword));
        }
    }

    void read_rare_statement(const std::string& keyword) {
        constexpr std::array named = {"o"sv, "g"sv, "usemtl"sv, "mtllib"sv, "s"sv};
        if (const auto* kind = std::find(named.begin(), named.end(), keyword); kind != named.end()) {
            chunk_.statements.push_back(
                {static_cast<Statement::Kind>(kind - named.begin()), cursor_.name(), chunk_.face_ends.size(), line_});
        } else if (keyword == "fo") {
            read_face();
        } else if (keyword == "l" || keyword == "p") {
            warn(Code::LinesAndPoints, "");
        } else if (keyword == "curv" || keyword == "surf") {
            warn(Code::Nurbs, keyword == "curv" ? "curve" : "surface");
        } else if (const std::size_t digit = keyword.find_first_of("-+.0123456789");
                   digit <= 2 && (keyword.starts_with('v') || keyword.starts_with('f'))) {
            // Skipping it would shift every later index.
            stop(fmt::format("'{}' needs a blank after its keyword", excerpt(keyword)));
        } else if (std::find(harmless.begin(), harmless.end(), keyword) == harmless.end()) {
            warn(Code::LineIgnored,
                 fmt::format("'{}' is not an OBJ statement, and its line is ignored", excerpt(keyword)));
        }
    }

    /// ZBrush writes its paint as comments of eight hexadecimal digits a vertex: a mask, red, green and blue.
    void read_comment() {
        constexpr std::size_t digits = 8;
        Cursor comment = cursor_;
        std::string_view paint = comment.word() == "MRGB" ? comment.word() : "";
        for (unsigned word = 0; paint.size() >= digits; paint.remove_prefix(digits)) {
            const std::string_view color = paint.substr(0, digits);
            std::from_chars(color.data(), color.data() + color.size(), word, 16);
            chunk_.painted_colors.emplace_back(glm::vec3(word >> 16U & 255U, word >> 8U & 255U, word & 255U) / 255.0F,
                                               1.0F);
        }
        cursor_.skip_comment();
    }

    Numbers read_numbers(std::size_t least) {
        Numbers numbers;
        numbers.count = cursor_.plain_numbers(numbers.values);
        while (numbers.count < numbers.values.size() && cursor_.has_word()) {
            const std::optional<double> number = cursor_.number();
            if (!number) {
                stop(fmt::format("'{}' is not a number", excerpt(cursor_.word())));
                return numbers;
            }
            numbers.values[numbers.count++] = *number;
        }
        if (numbers.count < least) {
            stop(fmt::format("the line has {} of the {} numbers that it needs", numbers.count, least));
        }
        return numbers;
    }

    void read_position() {
        const auto [values, count] = read_numbers(3);
        glm::dvec3 position(values[0], values[1], values[2]);
        if (!std::isfinite(position.x + position.y + position.z)) {
            chunk_.broken_positions.emplace_back(chunk_.positions.size(), line_);
            position = glm::dvec3(0.0);
        }
        // A fourth number alone is a weight, which only curves use.
        if (count >= 6) {
            chunk_.colors.resize(chunk_.positions.size(), glm::vec4(1.0F));
            chunk_.colors.emplace_back(values[3], values[4], values[5], count == 7 ? values[6] : 1.0);
        }
        chunk_.positions.push_back(position);
    }

    void add_index(List list, std::int64_t written, std::size_t corner) {
        Indices& indices = chunk_.indices[list];
        const std::int64_t index =
            written > 0 ? written - 1 : static_cast<std::int64_t>(chunk_.size_of(list)) + written;
        if (written < 0) {
            indices.relative.push_back(static_cast<std::uint32_t>(corner));
            indices.lowest = index < indices.lowest.index ? Indices::Extreme{index, written, line_} : indices.lowest;
        } else if (index > indices.highest.index) {
            indices.highest = {index, written, line_};
        }
        if (indices.of_corners.size() < corner) {
            indices.of_corners.resize(corner, no_index);
        }
        indices.of_corners.push_back(static_cast<std::uint32_t>(index));
    }

    /// Takes a slash, with any blanks around it, and the index after it. Returns false if there is no slash.
    bool read_further_index(List list, std::size_t corner) {
        if (!cursor_.take('/')) {
            Cursor ahead = cursor_;
            if (!ahead.has_word() || !ahead.take('/')) {
                return false;
            }
            cursor_ = ahead;
        }
        // After a blank may come this corner's index, padded; or the next corner, where all end in a slash.
        if (cursor_.at_word_end()) {
            last_of_face_ = last_of_face_ ? last_of_face_ : cursor_.last_of_line();
            if (*last_of_face_ != '/') {
                cursor_.has_word();
            }
        }
        // Some exporters write 0 for none.
        if (const std::optional<std::int64_t> index = cursor_.integer(); index && *index != 0) {
            add_index(list, *index, corner);
        }
        return true;
    }

    /// Only faster than `read_face`.
    bool read_plain_face() {
        PlainFace face;
        if (line_ >= last_line_ || !face.read(cursor_.position())) {
            return false;
        }
        const std::size_t first = chunk_.indices[Positions].of_corners.size();
        for (std::size_t list = 0; list < list_count; ++list) {
            Indices& indices = chunk_.indices[list];
            if (face.counts[list] > 0 && indices.of_corners.size() < first) {
                indices.of_corners.resize(first, no_index);
            }
            for (const std::uint32_t index : std::span(face.indices[list]).first(face.counts[list])) {
                indices.of_corners.push_back(index);
                if (index > indices.highest.index) {
                    indices.highest = {index, std::int64_t{index} + 1, line_};
                }
            }
        }
        chunk_.face_ends.push_back(static_cast<std::uint32_t>(first + face.counts[Positions]));
        cursor_.skip(face.length);
        return true;
    }

    void read_face() {
        std::vector<std::uint32_t>& corners = chunk_.indices[Positions].of_corners;
        const std::size_t first = corners.size();
        last_of_face_.reset();
        while (cursor_.has_word()) {
            Cursor start = cursor_;
            const std::size_t corner = corners.size();
            const std::optional<std::int64_t> position = cursor_.integer();
            if (position == 0) {
                stop("a face uses vertex 0, which is out of range, as indices start at 1", Code::ObjIndex);
                return;
            }
            if (position) {
                add_index(Positions, *position, corner);
                std::ignore = read_further_index(Uvs, corner) && read_further_index(Normals, corner);
                cursor_.take(',');
            }
            if (!position || !cursor_.at_word_end()) {
                stop(fmt::format("'{}' is not a face's corner, such as 3, 3/1, 3//2 or 3/1/2", excerpt(start.word())));
                return;
            }
        }
        if (corners.size() >= first + 3) {
            chunk_.face_ends.push_back(static_cast<std::uint32_t>(corners.size()));
        } else {
            drop_corners_from(first);
        }
    }

    void drop_corners_from(std::size_t first) {
        if (is_last_ && cursor_.at_end()) {
            stop("the last face has fewer than three corners");
        }
        warn(Code::LinesAndPoints, "");
        for (Indices& indices : chunk_.indices) {
            indices.of_corners.resize(std::min(indices.of_corners.size(), first));
            while (!indices.relative.empty() && indices.relative.back() >= first) {
                indices.relative.pop_back();
            }
        }
    }

    void warn(Code code, std::string message) {
        const auto is_same = [&](const Remark& remark) { return remark.code == code && remark.message == message; };
        if (chunk_.warnings.size() < most_warnings &&
            std::none_of(chunk_.warnings.begin(), chunk_.warnings.end(), is_same)) {
            chunk_.warnings.push_back({code, std::move(message), line_});
        }
    }

    /// A fault at the very end of the file is most likely where a copy stopped.
    void stop(const std::string& fault, Code code = Code::ObjSyntax) {
        if (is_last_ && cursor_.at_end() && code == Code::ObjSyntax) {
            chunk_.error = {Code::FileTruncated,
                            fmt::format("the file is cut short: {}; copy or export it again", fault), line_};
        } else {
            chunk_.error = {code, fault + "; export the file again", line_};
        }
    }

    Cursor cursor_;
    bool is_last_;
    /// What follows the last line end.
    const char* last_line_;
    /// The start of the statement being read.
    const char* line_ = nullptr;
    /// The last character of the face being read, once it has been looked for.
    std::optional<char> last_of_face_;
    Chunk chunk_;
};

} // namespace

Chunk parse_chunk(std::string_view text, bool is_last) {
    return ChunkParser(text, is_last).parse();
}

} // namespace kiln::pipeline::obj
