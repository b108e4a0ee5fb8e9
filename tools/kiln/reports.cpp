#include "reports.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/hashing.hpp"
#include "base/text.hpp"
#include "build/fingerprint.hpp"
#include "cli/console.hpp"
#include "diff/describe.hpp"

namespace kiln::tool {
namespace {

using pipeline::ActionKind;
using pipeline::AssetReport;
using pipeline::Diagnostic;
using pipeline::Json;
using pipeline::Origin;
using pipeline::Severity;

std::string_view name_of(pipeline::TextureUse use) {
    constexpr std::array<std::string_view, 8> names = {"color",   "normal", "data",   "height",
                                                       "opacity", "cutout", "opaque", "bump"};
    return names[static_cast<std::size_t>(use)];
}

double in_milliseconds(double seconds) {
    return std::round(seconds * 1000) / 1000;
}

Json describe(std::span<const Diagnostic> diagnostics) {
    Json list = Json::array();
    for (const Diagnostic& one : diagnostics) {
        list.push_back({{"severity", one.severity == Severity::Error ? "error" : "warning"},
                        {"code", to_string(one.code)},
                        {"file", pipeline::to_utf8(one.place.file)},
                        {"line", one.place.line},
                        {"message", one.message}});
    }
    return list;
}

Json describe(const AssetReport& asset) {
    Json json = {{"source", asset.id.source}, {"kind", to_string(asset.id.kind)}};
    if (asset.id.kind == ActionKind::Texture) {
        json["use"] = name_of(asset.id.use);
    }
    json["status"] = to_string(asset.origin);
    json["reason"] = asset.reason;
    json["seconds"] = in_milliseconds(asset.seconds);
    for (const auto& [name, member] : pipeline::measure_names) {
        json[std::string(name)] = asset.measures.*member;
    }
    if (asset.measures.texture_error >= 0.0F) {
        json["psnr"] = pipeline::describe_psnr(asset.measures.texture_error);
    }
    json["outputs"] = Json::array();
    for (const pipeline::Output& output : asset.outputs) {
        json["outputs"].push_back(
            {{"path", output.name}, {"bytes", output.size}, {"hash", pipeline::to_hex(output.hash)}});
    }
    json["diagnostics"] = describe(asset.diagnostics);
    return json;
}

std::string test_case(std::string_view group, std::string_view name, double seconds,
                      std::span<const Diagnostic> diagnostics) {
    std::string errors;
    std::string warnings;
    for (const Diagnostic& one : diagnostics) {
        (one.severity == Severity::Error ? errors : warnings) += markup_text(to_string(one)) + "\n";
    }
    std::string xml =
        fmt::format(R"(    <testcase classname="kiln.{}" name="{}" time="{:.3f}">)", group, markup_text(name), seconds);
    const auto first = std::find_if(diagnostics.begin(), diagnostics.end(),
                                    [](const Diagnostic& one) { return one.severity == Severity::Error; });
    if (first != diagnostics.end()) {
        xml += fmt::format(R"(<failure type="{}" message="{}">{}</failure>)", to_string(first->code),
                           markup_text(first->message), errors);
    }
    if (!warnings.empty()) {
        xml += fmt::format("<system-err>{}</system-err>", warnings);
    }
    return xml + "</testcase>\n";
}

} // namespace

std::string title_of(const pipeline::ActionId& id) {
    return id.use == pipeline::TextureUse::Color ? id.source : fmt::format("{} ({})", id.source, name_of(id.use));
}

void Reports::add(const AssetReport& asset) {
    if (!options_.report.empty()) {
        json_assets_ += (json_assets_.empty() ? "\n    " : ",\n    ") + pipeline::json_text(describe(asset), -1);
    }
    if (!options_.junit.empty()) {
        test_cases_ += test_case(to_string(asset.id.kind), title_of(asset.id), asset.seconds, asset.diagnostics);
    }
}

std::string Reports::json(const pipeline::Summary& summary, double seconds) const {
    Json json = {{"kiln", KILN_VERSION},
                 {"fingerprint", pipeline::to_hex(pipeline::fingerprint())},
                 {"dry_run", options_.build.dry_run}};
    for (const Origin origin : {Origin::Built, Origin::Cached, Origin::Fresh, Origin::Failed}) {
        json[std::string(to_string(origin))] = summary.count(origin);
    }
    json["errors"] = summary.errors;
    json["warnings"] = summary.warnings;
    json["seconds"] = in_milliseconds(seconds);
    json["removed"] = summary.removed;
    json["diagnostics"] = describe(summary.diagnostics);
    std::string text = pipeline::json_text(json);
    return text.erase(text.rfind('\n')).append(",\n  \"assets\": [").append(json_assets_).append("\n  ]\n}\n");
}

std::string Reports::junit(const pipeline::Summary& summary, double seconds) const {
    // What is said of no one asset, such as a mistake in kiln.toml, must show too.
    const std::vector<Diagnostic>& general = summary.diagnostics;
    const bool fails = std::any_of(general.begin(), general.end(),
                                   [](const Diagnostic& one) { return one.severity == Severity::Error; });
    const std::string counts = fmt::format(
        R"(name="kiln" tests="{}" failures="{}" errors="0" time="{:.3f}")",
        std::accumulate(summary.assets.begin(), summary.assets.end(), std::size_t{general.empty() ? 0U : 1U}),
        summary.count(Origin::Failed) + (fails ? 1 : 0), seconds);
    return fmt::format(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite {0}>\n{1}{2}  "
        "</testsuite>\n</testsuites>\n",
        counts, general.empty() ? "" : test_case("build", "build", 0.0, general), test_cases_);
}

bool Reports::write(const pipeline::Summary& summary, double seconds) const {
    const auto write_one = [&](const pipeline::Path& path, auto text) {
        return path.empty() ||
               report_failure(path.string(), [&] { write_result(path, (this->*text)(summary, seconds)); });
    };
    const bool json_written = write_one(options_.report, &Reports::json);
    return write_one(options_.junit, &Reports::junit) && json_written;
}

} // namespace kiln::tool
