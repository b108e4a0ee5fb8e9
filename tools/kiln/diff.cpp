#include <algorithm>

#include "base/text.hpp"
#include "cli/console.hpp"
#include "commands.hpp"
#include "diff/comparison.hpp"

namespace kiln::tool {
namespace {

using pipeline::Json;
using Kind = pipeline::Difference::Kind;
using pipeline::printable;

std::string_view name_of(Kind kind) {
    return kind == Kind::Added ? "added" : kind == Kind::Removed ? "removed" : "changed";
}

std::string sizes(std::uint64_t before, std::uint64_t after) {
    const std::string old = readable_size(before);
    const std::string now = readable_size(after);
    return before == 0 || old == now ? now : after == 0 ? old : old + " → " + now;
}

void print_text(const pipeline::Comparison& comparison) {
    for (const pipeline::Difference& one : comparison.differences) {
        fmt::print("{:<8}{} ({}{})\n", name_of(one.kind), printable(one.name),
                   one.outline.empty() ? "" : printable(one.outline) + ", ", sizes(one.bytes_before, one.bytes_after));
        for (const pipeline::AssetChange& change : one.changes) {
            fmt::print("          {}\n", printable(change.text));
        }
    }
    fmt::print("{}\n", summary_of(comparison));
}

void print_json(const pipeline::Comparison& comparison) {
    Json assets = Json::array();
    for (const pipeline::Difference& one : comparison.differences) {
        Json changes = Json::array();
        for (const pipeline::AssetChange& change : one.changes) {
            changes.push_back(
                {{"what", change.what}, {"text", change.text}, {"old", change.before}, {"new", change.after}});
        }
        assets.push_back({{"path", one.name},
                          {"status", name_of(one.kind)},
                          {"old_bytes", one.bytes_before},
                          {"new_bytes", one.bytes_after},
                          {"outline", one.outline},
                          {"changes", std::move(changes)}});
    }
    fmt::print("{}\n", pipeline::json_text({{"changed", comparison.count(Kind::Changed)},
                                            {"added", comparison.count(Kind::Added)},
                                            {"removed", comparison.count(Kind::Removed)},
                                            {"unchanged", comparison.unchanged},
                                            {"old_bytes", comparison.bytes_before},
                                            {"new_bytes", comparison.bytes_after},
                                            {"assets", std::move(assets)}}));
}

/// In a code span nothing is markup, a link or a mention. In a table a bar still has to be escaped there.
std::string code_span(std::string_view text) {
    std::string inner;
    std::string fence = "`";
    std::size_t ticks = 0;
    for (const char letter : printable(text)) {
        ticks = letter == '`' ? ticks + 1 : 0;
        fence.resize(std::max(fence.size(), ticks + 1), '`');
        inner +=
            letter == '|' ? std::string_view(inner.ends_with('\\') ? " \\|" : "\\|") : std::string_view(&letter, 1);
    }
    return fence.size() == 1 ? fence + inner + fence : fmt::format("{0} {1} {0}", fence, inner);
}

void print_markdown(const pipeline::Comparison& comparison) {
    // A comment on a pull request holds 65,536 characters.
    constexpr std::size_t most_characters = 60'000;
    constexpr std::size_t most_changes = 12;
    std::string text = "**Assets:** " + summary_of(comparison) + "\n";
    text += comparison.differences.empty() ? "" : "\n| Asset | Status | Size | Changes |\n|---|---|---|---|\n";
    std::size_t left = comparison.differences.size();
    for (const pipeline::Difference& one : comparison.differences) {
        std::string changes = one.outline.empty() ? "" : code_span(one.outline);
        for (const pipeline::AssetChange& change :
             std::span(one.changes).first(std::min(one.changes.size(), most_changes))) {
            changes += (changes.empty() ? "" : "<br>") + code_span(change.text);
        }
        changes +=
            one.changes.size() > most_changes ? fmt::format("<br>and {} more", one.changes.size() - most_changes) : "";
        const std::string row = fmt::format("| {} | {} | {} | {} |\n", code_span(one.name), name_of(one.kind),
                                            sizes(one.bytes_before, one.bytes_after), changes);
        if (text.size() + row.size() > most_characters) {
            text += fmt::format("\nAnd {} more, which `kiln diff` lists.\n", left);
            break;
        }
        text += row;
        --left;
    }
    fmt::print("{}", text);
}

} // namespace

Status run_diff(const std::string& before, const std::string& after, DiffFormat format) {
    std::optional<pipeline::CookedTree> old_tree;
    std::optional<pipeline::CookedTree> new_tree;
    // Status 1 would read as a difference.
    if (!report_failure(before, [&] { old_tree.emplace(before); }) ||
        !report_failure(after, [&] { new_tree.emplace(after); })) {
        return Status::WrongCall;
    }
    if (old_tree->is_single() != new_tree->is_single()) {
        print_wrong_call("diff compares two builds or two files, and was given one of each");
        return Status::WrongCall;
    }
    pipeline::Comparison comparison;
    if (!report_failure(after, [&] { comparison = compare(*old_tree, *new_tree); })) {
        return Status::Failed;
    }
    (format == DiffFormat::Json       ? print_json
     : format == DiffFormat::Markdown ? print_markdown
                                      : print_text)(comparison);
    return comparison.differences.empty() ? Status::Success : Status::Failed;
}

} // namespace kiln::tool
