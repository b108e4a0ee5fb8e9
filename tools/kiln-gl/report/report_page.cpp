#include "kiln-gl/report/report_page.hpp"

#include <algorithm>

#include "cli/console.hpp"
#include "kiln-gl/preview/preview_lighting.hpp"

namespace kiln::tool {
namespace {

constexpr std::string_view style = R"(
:root { color-scheme: light dark; font: 14px system-ui, sans-serif }
body { margin: 2em auto; max-width: 90em; padding: 0 1em }
h1 { font-size: 1.5em; overflow-wrap: anywhere }
input { font: inherit; padding: .4em; width: 20em; max-width: 90% }
table { border-collapse: collapse; margin-top: 1em; width: 100% }
th { background: Canvas; position: sticky; top: 0; text-align: left; white-space: nowrap }
th button { all: unset; cursor: pointer }
th button:focus-visible { outline: auto }
th[aria-sort=ascending] button::after { content: " \25b2" }
th[aria-sort=descending] button::after { content: " \25bc" }
td, th { border-bottom: 1px solid #8884; padding: .3em .7em }
.number { font-variant-numeric: tabular-nums; text-align: right; white-space: nowrap }
.name, .warning, .error { overflow-wrap: anywhere; min-width: 12em }
.name { width: 30% }
.warning { color: #b87400 }
.error { color: #e03030 }
summary { cursor: pointer }
img { background: repeating-conic-gradient(#888 0 25%, #aaa 0 50%) 0 0/16px 16px; border-radius: 4px; display: block }
)";

constexpr std::string_view script = R"(
const body = document.querySelector("tbody");
const order = new Intl.Collator(undefined, {numeric: true}).compare;
for (const button of document.querySelectorAll("th button")) {
  button.onclick = () => {
    const head = button.parentElement, byNumber = "numbers" in head.dataset, was = head.getAttribute("aria-sort");
    const sign = was == "ascending" || (!was && byNumber) ? -1 : 1;
    for (const other of head.parentElement.cells) other.removeAttribute("aria-sort");
    head.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const key = row => byNumber ? +row.cells[head.cellIndex].dataset.key : row.cells[head.cellIndex].textContent;
    const rows = [...body.rows].map(row => [key(row), row]);
    rows.sort((one, other) => sign * (byNumber ? one[0] - other[0] : order(one[0], other[0])));
    body.replaceChildren();
    for (const [, row] of rows) body.append(row);
  };
}
document.querySelector("input").oninput = event => {
  const wanted = event.target.value.toLowerCase();
  for (const row of body.rows) row.hidden = !row.textContent.toLowerCase().includes(wanted);
};
)";

std::string base64(pipeline::ByteSpan bytes) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text;
    for (std::size_t start = 0; start < bytes.size(); start += 3) {
        const std::size_t count = std::min<std::size_t>(bytes.size() - start, 3);
        std::uint32_t bits = 0;
        for (std::size_t index = 0; index < count; ++index) {
            bits |= std::to_integer<std::uint32_t>(bytes[start + index]) << (16 - 8 * index);
        }
        for (std::size_t index = 0; index < 4; ++index) {
            text += index <= count ? digits[bits >> (18 - 6 * index) & 63U] : '=';
        }
    }
    return text;
}

std::string remarks_of(std::span<const BuildMessage> messages) {
    std::string html;
    for (const BuildMessage& message : messages) {
        html += fmt::format(R"(<div class="{}">{}</div>)", message.is_error ? "error" : "warning",
                            markup_text(message.text));
    }
    return html;
}

std::size_t errors_in(std::span<const BuildMessage> messages) {
    return std::count_if(messages.begin(), messages.end(),
                         [](const BuildMessage& message) { return message.is_error; });
}

std::string details_of(std::span<const std::string> lines) {
    if (lines.size() < 2) {
        return lines.empty() ? "" : markup_text(lines.front());
    }
    std::string html = fmt::format("<details><summary>{}</summary>", markup_text(lines.front()));
    for (const std::string& line : lines.subspan(1)) {
        html += fmt::format("<div>{}</div>", markup_text(line));
    }
    return html + "</details>";
}

std::string row_of(const ReportRow& row) {
    const auto number = [](std::uint64_t key, const std::string& text) {
        return fmt::format(R"(<td class="number" data-key="{}">{}</td>)", key, key > 0 ? text : "");
    };
    const std::uint64_t triangles = row.triangles.empty() ? 0 : row.triangles.front();
    // Any error comes before any count of warnings.
    const std::size_t trouble = (errors_in(row.messages) << 16U) + row.messages.size();
    return fmt::format(
        "<tr><td>{}</td><td class=\"name\">{}</td><td>{}</td>{}{}{}<td>{}</td><td data-key=\"{}\">{}</td></tr>\n",
        row.thumbnail.empty() ? ""
                              : fmt::format(R"(<img alt="" src="data:image/png;base64,{}">)", base64(row.thumbnail)),
        markup_text(row.name), markup_text(row.kind), number(row.bytes, readable_size(row.bytes)),
        number(triangles, grouped(triangles)), number(row.triangles.size(), std::to_string(row.triangles.size())),
        details_of(row.details), trouble, remarks_of(row.messages));
}

} // namespace

std::string report_page(const std::string& title, std::span<const ReportRow> rows,
                        std::span<const BuildMessage> general) {
    std::string table;
    std::uint64_t bytes = 0;
    std::size_t errors = errors_in(general);
    std::size_t messages = general.size();
    for (const ReportRow& row : rows) {
        table += row_of(row);
        bytes += row.bytes;
        errors += errors_in(row.messages);
        messages += row.messages.size();
    }
    return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{0}: kiln report</title>
<style>{1}</style>
<h1>{0}</h1>
<p>{2}, {3}; {4} and {5}.</p>
{6}<p><input type="search" placeholder="Filter" aria-label="Filter"></p>
<table>
<thead><tr><th></th><th><button>Name</button></th><th><button>Kind</button></th>
<th class="number" data-numbers><button>Size</button></th><th class="number" data-numbers><button>Triangles</button></th>
<th class="number" data-numbers><button>LODs</button></th><th><button>Details</button></th>
<th data-numbers><button>Warnings</button></th></tr></thead>
<tbody>
{7}</tbody>
</table>
<script>{8}</script>
</html>
)",
                       markup_text(title), style, counted(rows.size(), "asset"), readable_size(bytes),
                       counted(errors, "error"), counted(messages - errors, "warning"), remarks_of(general), table,
                       script);
}

} // namespace kiln::tool
