#include "support/sample_files.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

#include "make_art/raw_bytes.hpp"

namespace kiln::test {
namespace {

using namespace std::string_literals;

template <class... Numbers>
std::string most_significant_first(Numbers... numbers) {
    std::string bytes;
    for (std::string one : {art::raw(numbers)...}) {
        std::ranges::reverse(one);
        bytes += one;
    }
    return bytes;
}

} // namespace

std::string busy_collada() {
    return R"(<COLLADA version="1.4.1"><asset><up_axis>Y_UP</up_axis></asset>
<library_effects><effect id="e"><profile_COMMON><technique><phong><diffuse><color>0.5 0.25 1 1</color></diffuse>
  <shininess><float>20</float></shininess></phong></technique></profile_COMMON></effect></library_effects>
<library_materials><material id="m" name="Paint"><instance_effect url="#e"/></material></library_materials>
<library_geometries><geometry id="g"><mesh>
  <source id="p"><float_array id="pa" count="24">0 0 0 4 0 0 4 4 0 0 4 0 1 1 0 1 2 0 2 2 0 2 1 0</float_array>
    <technique_common><accessor source="#pa" count="8" stride="3"><param name="X"/><param name="Y"/><param name="Z"/></accessor></technique_common></source>
  <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
  <polygons count="1" material="s"><input semantic="VERTEX" source="#v" offset="0"/><ph><p>0 1 2 3</p><h>4 5 6 7</h></ph></polygons>
</mesh></geometry></library_geometries>
<library_controllers><controller id="c"><skin source="#g">
  <source id="j"><Name_array id="ja" count="1">bone</Name_array><technique_common><accessor source="#ja" count="1"/></technique_common></source>
  <source id="b"><float_array id="ba" count="16">1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1</float_array><technique_common><accessor source="#ba" count="1" stride="16"/></technique_common></source>
  <source id="w"><float_array id="wa" count="1">1</float_array><technique_common><accessor source="#wa" count="1"/></technique_common></source>
  <joints><input semantic="JOINT" source="#j"/><input semantic="INV_BIND_MATRIX" source="#b"/></joints>
  <vertex_weights count="8"><input semantic="JOINT" source="#j" offset="0"/><input semantic="WEIGHT" source="#w" offset="1"/>
    <vcount>1 1 1 1 1 1 1 1</vcount><v>0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0</v></vertex_weights></skin></controller></library_controllers>
<library_animations><animation>
  <source id="t"><float_array id="ta" count="3">0 0.5 1</float_array><technique_common><accessor source="#ta" count="3"/></technique_common></source>
  <source id="x"><float_array id="xa" count="3">0 3 3</float_array><technique_common><accessor source="#xa" count="3"/></technique_common></source>
  <source id="i"><Name_array id="ia" count="3">STEP STEP STEP</Name_array><technique_common><accessor source="#ia" count="3"/></technique_common></source>
  <sampler id="sa"><input semantic="INPUT" source="#t"/><input semantic="OUTPUT" source="#x"/><input semantic="INTERPOLATION" source="#i"/></sampler>
  <channel source="#sa" target="n/move.X"/></animation></library_animations>
<library_visual_scenes><visual_scene id="sc">
  <node id="n" sid="bone" name="Bone" type="JOINT"><translate sid="move">0 0 0</translate><rotate>0 1 0 0</rotate></node>
  <node name="Wall"><instance_controller url="#c"><skeleton>#n</skeleton>
    <bind_material><technique_common><instance_material symbol="s" target="#m"/></technique_common></bind_material></instance_controller></node>
</visual_scene></library_visual_scenes><scene><instance_visual_scene url="#sc"/></scene></COLLADA>)";
}

std::string small_ply(const std::string& form) {
    const std::string header = "ply\nformat " + form +
                               " 1.0\nelement vertex 3\nproperty float x\nproperty short y\nproperty double z\n"
                               "element face 1\nproperty list uchar int vertex_indices\nend_header\n";
    const auto body = [](auto bytes_of) {
        return bytes_of(0.F, short{0}, 0.0, 2.F, short{0}, 0.0, 0.F, short{3}, 0.0, '\3', 0, 1, 2);
    };
    return header + (form == "ascii" ? "0 0 0\n2 0 0\n0 3 0\n3 0 1 2\n"
                     : form == "binary_big_endian"
                         ? body([](auto... numbers) { return most_significant_first(numbers...); })
                         : body([](auto... numbers) { return art::raw(numbers...); }));
}

std::string small_dds(const std::string& code, const std::string& data) {
    const int side = code.empty() ? 2 : 4;
    const std::string format = code.empty() ? art::raw(0x41, 0, 32, 0xFF0000, 0xFF00, 0xFF, 0xFF000000U)
                                            : art::raw(4) + code + std::string(20, '\0');
    return "DDS " + art::raw(124, 0x1007, side, side, 0, 0, 0) + std::string(44, '\0') + art::raw(32) + format +
           art::raw(0x1000, 0, 0, 0, 0) + data;
}

std::string four_color_psd(bool run_length_coded) {
    const std::array rows = {"\xFF\0"s, "\0\xFF"s, "\0\xFF"s, "\0\xFF"s, "\0\0"s, "\xFF\xFF"s};
    std::string counts;
    std::string planes;
    for (const std::string& row : rows) {
        counts += run_length_coded ? most_significant_first(short{3}) : "";
        planes += (run_length_coded ? "\1" : "") + row;
    }
    return "8BPS" +
           most_significant_first(short{1}, 0, short{0}, short{3}, 2, 2, short{8}, short{3}, 0, 0, 0,
                                  static_cast<short>(run_length_coded)) +
           counts + planes;
}

std::string four_color_tiff(short orientation) {
    // Width, height, bits, colour model, offset of the strip, orientation, samples, rows and bytes of the strip.
    const std::array<std::array<short, 2>, 9> tags = {
        {{256, 2}, {257, 2}, {258, 8}, {262, 2}, {273, 8}, {274, orientation}, {277, 3}, {278, 2}, {279, 12}}};
    std::string file =
        "II*\0"s + art::raw(20) + "\xFF\0\0\0\xFF\0\0\0\xFF\xFF\xFF\xFF"s + art::raw(static_cast<short>(tags.size()));
    for (const auto& [tag, value] : tags) {
        file += art::raw(tag, short{3}, 1, int{value});
    }
    return file + art::raw(0);
}

} // namespace kiln::test
