#include "kiln-gl/report/report_page.hpp"

#include <algorithm>

#include "cli/console.hpp"
#include "kiln-gl/report/html.hpp"

namespace kiln::tool {
namespace {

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
        row.thumbnail, markup_text(row.name), markup_text(row.kind), number(row.bytes, readable_size(row.bytes)),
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
    const std::string body =
        fmt::format(R"(<h1>{0}</h1>
<p>{1}, {2}; {3} and {4}.</p>
{5}<p><input type="search" placeholder="Filter" aria-label="Filter"></p>
<table>
<thead><tr><th></th><th><button>Name</button></th><th><button>Kind</button></th>
<th class="number" data-numbers><button>Size</button></th><th class="number" data-numbers><button>Triangles</button></th>
<th class="number" data-numbers><button>LODs</button></th><th><button>Details</button></th>
<th data-numbers><button>Warnings</button></th></tr></thead>
<tbody>
{6}</tbody>
</table>
<script>{7}</script>
)",
                    markup_text(title), counted(rows.size(), "asset"), readable_size(bytes), counted(errors, "error"),
                    counted(messages - errors, "warning"), remarks_of(general), table, script);
    return html_page(title + ": kiln report", body);
}

} // namespace kiln::tool
