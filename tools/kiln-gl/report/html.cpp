#include "kiln-gl/report/html.hpp"

#include "cli/console.hpp"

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
h2 { border-top: 1px solid #8884; font-size: 1.15em; overflow-wrap: anywhere; padding-top: 1em }
small, figcaption { color: GrayText; font-weight: normal }
figure { display: inline-block; margin: 0 1em 1em 0 }
figure img { image-rendering: pixelated; max-height: 256px; min-width: 128px; object-fit: contain }
summary { cursor: pointer; min-width: 12em }
img { background: repeating-conic-gradient(#888 0 25%, #aaa 0 50%) 0 0/16px 16px; border-radius: 4px; display: block }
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

} // namespace

std::string html_page(std::string_view title, std::string_view body) {
    return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{0}</title>
<style>{1}</style>
{2}</html>
)",
                       markup_text(title), style, body);
}

std::string image_element(const pipeline::Image& image) {
    return fmt::format(R"(<img alt="" src="data:image/png;base64,{}">)",
                       base64(pipeline::write_png(image, pipeline::PngEffort::Small)));
}

} // namespace kiln::tool
