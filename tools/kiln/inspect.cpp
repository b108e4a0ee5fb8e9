#include <algorithm>

#include "base/cooked_names.hpp"
#include "base/text.hpp"
#include "build/level_plan.hpp"
#include "build/run.hpp"
#include "cli/console.hpp"
#include "cli/scratch.hpp"
#include "commands.hpp"
#include "diff/describe.hpp"
#include "files/cooked_tree.hpp"
#include "files/source_kinds.hpp"
#include "image/image.hpp"

namespace kiln::tool {
namespace {

using pipeline::Json;
using Row = std::vector<std::string>;

std::string cell(const Json& value) {
    if (value.is_string()) {
        return pipeline::printable(value.get_ref<const std::string&>());
    }
    if (value.is_number_float()) {
        // Rounding noise would only widen the columns, but a far origin needs all its digits.
        const double number = value.get<double>();
        return std::abs(number) < 1e-7 ? "0" : fmt::format("{:.{}g}", number, std::abs(number) < 1e4 ? 4 : 15);
    }
    if (!value.is_structured()) {
        return value.is_null() ? "" : value.dump();
    }
    std::string text;
    for (const auto& item : value.items()) {
        text += text.empty() ? "" : value.is_object() ? ", " : item.value().is_array() ? " to " : " ";
        text += (value.is_object() ? pipeline::printable(item.key()) + "=" : "") + cell(item.value());
    }
    return text;
}

std::size_t columns_of(const std::string& text) {
    return static_cast<std::size_t>(
        std::count_if(text.begin(), text.end(), [](char byte) { return (byte & 0xC0) != 0x80; }));
}

/// Columns that are empty below their heading are left out.
void print_table(const std::vector<Row>& rows, std::string_view indent) {
    std::vector<std::size_t> widths(rows[0].size());
    for (std::size_t column = 0; column < widths.size(); ++column) {
        for (std::size_t row = 1; row < rows.size(); ++row) {
            widths[column] = std::max(widths[column], columns_of(rows[row][column]));
        }
        widths[column] = widths[column] == 0 ? 0 : std::max(widths[column], columns_of(rows[0][column]));
    }
    for (const Row& row : rows) {
        std::string line(indent);
        for (std::size_t column = 0; column < widths.size(); ++column) {
            line +=
                widths[column] == 0 ? "" : row[column] + std::string(widths[column] + 2 - columns_of(row[column]), ' ');
        }
        fmt::print("{}\n", line.erase(line.find_last_not_of(' ') + 1));
    }
}

bool is_table(const Json& value) {
    return value.is_array() && (value.empty() || value[0].is_object());
}

std::vector<Row> rows_of(const Json& list) {
    std::vector<Row> rows = {{"#"}};
    for (const auto& column : list[0].items()) {
        rows[0].push_back(column.key());
    }
    for (const Json& entry : list) {
        Row row = {std::to_string(rows.size() - 1)};
        std::transform(entry.begin(), entry.end(), std::back_inserter(row), cell);
        rows.push_back(std::move(row));
    }
    return rows;
}

void print_tables(const Json& description) {
    std::vector<Row> facts;
    for (const auto& item : description.items()) {
        if (!is_table(item.value())) {
            facts.push_back({item.key(), cell(item.value())});
        }
    }
    print_table(facts, "");
    for (const auto& item : description.items()) {
        if (is_table(item.value()) && !item.value().empty()) {
            fmt::print("\n{}\n", item.key());
            print_table(rows_of(item.value()), "  ");
        }
    }
}

bool is_source(const std::string& file) {
    return pipeline::os::is_file(file) &&
           (pipeline::is_model_name(file) || pipeline::is_level_name(file) || pipeline::is_image_name(file));
}

/// Returns the path of the source's main output: its model, or else its set, its level or its texture.
std::string cook_into(const pipeline::Path& folder, const std::string& file, const CookOptions& options) {
    const pipeline::SinglePlan single = pipeline::plan_single(file, options.plan);
    if (single.assumes_color) {
        print_assumed_use(file);
    }
    Console console;
    std::string main;
    const pipeline::Observer observer{
        .diagnostic = [&console](const pipeline::Diagnostic& diagnostic) { console.print(diagnostic); },
        .asset =
            [&](const pipeline::AssetReport& asset) {
                const bool is_own = asset.id.source == single.name || pipeline::os::is_same_file(asset.path, file);
                for (const std::string_view suffix :
                     {pipeline::texture_suffix, pipeline::level_suffix, pipeline::set_suffix, pipeline::model_suffix}) {
                    for (const pipeline::Output& output : asset.outputs) {
                        main = is_own && output.name.ends_with(suffix) ? output.name : main;
                    }
                }
            },
        .progress = [&console](std::size_t done, std::size_t total,
                               std::string_view name) { console.show_progress(done, total, name); },
        .waiting = [] {},
        .finished = [] { return std::vector<pipeline::Diagnostic>(); }};
    std::ignore = pipeline::run_build(single.plan, {.output = folder}, observer);
    console.clear_progress();
    if (main.empty()) {
        pipeline::fail(pipeline::Code::WrongSource, "it cannot be inspected until that is mended");
    }
    return (folder / main).string();
}

} // namespace

Status run_inspect(const std::string& file, bool as_json, const CookOptions& options) {
    const bool done = report_failure(file, [&] {
        std::optional<Scratch> scratch;
        if (!is_source(file)) {
            options.warn_of_unused_settings("the file is cooked already; name its source");
        }
        const pipeline::CookedTree tree(is_source(file) ? cook_into(scratch.emplace().path(), file, options) : file);
        const Json description = tree.pack() != nullptr && !tree.is_single() ? pipeline::describe(*tree.pack())
                                                                             : pipeline::describe(tree.file());
        if (as_json) {
            fmt::print("{}\n", pipeline::json_text(description));
        } else {
            print_tables(description);
        }
    });
    return done ? Status::Success : Status::Failed;
}

} // namespace kiln::tool
