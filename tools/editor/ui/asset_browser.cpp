#include "editor/ui/asset_browser.hpp"

#include <imgui.h>

#include "base/paths.hpp"
#include "base/text.hpp"
#include "editor/ui/inspector.hpp"

namespace kiln::tool {
namespace {

/// One of a row of buttons of which one is down.
bool option(const char* name, bool is_down, bool is_first) {
    if (!is_first) {
        ImGui::SameLine(0.0F, 3.0F);
    }
    ImGui::PushStyleColor(ImGuiCol_Button,
                          is_down ? ImVec4(0.85F, 0.45F, 0.12F, 1.0F) : ImGui::GetStyleColorVec4(ImGuiCol_Button));
    const bool clicked = ImGui::Button(name);
    ImGui::PopStyleColor();
    return clicked;
}

void slider(const char* name, float& value, float least, float most, const char* format) {
    ImGui::SetNextItemWidth(scaled(-70.0F));
    ImGui::SliderFloat(name, &value, least, most, format, ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);
}

} // namespace

void AssetBrowser::show_brush() {
    slider("Radius", state_.brush.radius, 0.25F, 200.0F, "%.1f m");
    if (state_.tool == Tool::Scatter) {
        editing::ScatterSettings& scatter = state_.scatter;
        slider("Spacing", scatter.spacing, 0.1F, 50.0F, "%.1f m");
        ImGui::SetNextItemWidth(scaled(-70.0F));
        ImGui::DragFloatRange2("Scale", &scatter.scale.x, &scatter.scale.y, 0.01F, 0.05F, 20.0F, "%.2f", nullptr,
                               ImGuiSliderFlags_AlwaysClamp);
        slider("Steepest", scatter.steepest, 1.0F, 90.0F, "%.0f deg");
        ImGui::Checkbox("Turn at random", &scatter.turns);
        ImGui::SameLine();
        ImGui::TextDisabled("Shift erases");
        return;
    }
    slider("Strength", state_.brush.strength, 0.1F, 50.0F, "%.1f");
    if (state_.tool == Tool::Paint && state_.draft.terrain && !state_.draft.terrain->layers.empty()) {
        std::vector<std::string> names;
        for (const pipeline::SourceLayer& layer : state_.draft.terrain->layers) {
            names.push_back(fmt::format("Layer {} {}", names.size() + 1, pipeline::file_name_of(layer.texture.text)));
        }
        state_.brush.layer = std::min(state_.brush.layer, names.size() - 1);
        menu("##layer", std::vector<std::string_view>(names.begin(), names.end()), state_.brush.layer);
    }
}

void AssetBrowser::show_tools() {
    for (const auto& [tool, name] : {std::pair(Tool::Move, "1 Move"),
                                     {Tool::Rotate, "2 Rotate"},
                                     {Tool::Scale, "3 Scale"},
                                     {Tool::Add, "4 Place"},
                                     {Tool::Raise, "5 Raise"},
                                     {Tool::Lower, "6 Lower"},
                                     {Tool::Smooth, "7 Smooth"},
                                     {Tool::Flatten, "8 Flatten"},
                                     {Tool::Paint, "9 Paint"},
                                     {Tool::Scatter, "0 Scatter"}}) {
        const bool starts_row = tool == Tool::Move || tool == Tool::Raise || tool == Tool::Flatten;
        state_.tool = option(name, state_.tool == tool, starts_row) ? tool : state_.tool;
    }
    if (state_.uses_brush()) {
        show_brush();
    } else {
        Snapping& snapping = state_.snapping;
        ImGui::Checkbox("Snap to ground", &snapping.to_ground);
        ImGui::SameLine();
        ImGui::Checkbox("Snap to grid", &snapping.to_grid);
        const bool turns = state_.tool == Tool::Rotate;
        ImGui::SetNextItemWidth(scaled(-70.0F));
        ImGui::InputFloat(turns ? "Degrees" : "Metres", turns ? &snapping.angle : &snapping.step, turns ? 5.0F : 0.25F,
                          0.0F, "%g");
        snapping.angle = std::clamp(snapping.angle, 0.0F, 180.0F);
        snapping.step = std::clamp(snapping.step, 0.0F, 1000.0F);
    }
    if (!state_.uses_brush() || state_.tool == Tool::Scatter) {
        ImGui::Checkbox("Put the pivot on the ground", &state_.snapping.by_pivot);
    }
    for (const auto& [kind, name] : {std::pair(Section::Light, "Light"),
                                     {Section::Room, "Room"},
                                     {Section::Portal, "Portal"},
                                     {Section::Emitter, "Emitter"},
                                     {Section::Placement, "Marker"}}) {
        if (option(name, state_.tool == Tool::Add && state_.added == kind && state_.added_object.empty(),
                   kind == Section::Light)) {
            state_.start_adding(kind);
        }
    }
}

void AssetBrowser::show_objects() {
    const auto& objects = state_.draft.objects;
    list("objects", height_for(objects.size(), 5), objects.size(), [&](std::size_t index) {
        const pipeline::SourceObject& object = objects[index];
        const bool adds = state_.tool == Tool::Add || state_.tool == Tool::Scatter;
        if (choice(object.name, adds && state_.added_object == object.name, object.model.text)) {
            state_.selection = {{Section::Object, index}};
            state_.start_adding(Section::Placement, object.name);
        }
    });
}

void AssetBrowser::show_model(const std::string& name) {
    const std::string_view cooked = OpenAssets::title_of(name);
    const std::string source(cooked.substr(0, cooked.rfind('.')));
    const float side = scaled(thumbnail_side);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    ImGui::BeginGroup();
    const bool clicked = ImGui::Selectable("", false, 0, {side, side + ImGui::GetTextLineHeight()});
    if (ImGui::IsItemHovered()) {
        ImGui::SetTooltip("%s", pipeline::printable(source).c_str());
    }
    if (const DynamicTexture* picture = thumbnails_.find(name)) {
        ImGui::SetCursorScreenPos(corner);
        overlay_.widget_image({side, side}, *picture);
    }
    ImGui::EndGroup();
    const ImVec4 cell(corner.x, corner.y, corner.x + side, corner.y + 2 * side);
    ImGui::GetWindowDrawList()->AddText(nullptr, 0.0F, {corner.x, corner.y + side}, ImGui::GetColorU32(ImGuiCol_Text),
                                        pipeline::printable(pipeline::stem_of(source)).c_str(), nullptr, 0.0F, &cell);
    if (clicked) {
        state_.run([&](editing::Document& document) {
            const EntryId id = document.add_model(source);
            state_.selection = {id};
            state_.start_adding(Section::Placement, document.level().objects[id.index].name);
        });
    }
}

void AssetBrowser::show_models() {
    const std::vector<std::string>& models = state_.preview().listing().models;
    const auto shown =
        filtered(model_filter_, models.size(), [&](std::size_t index) { return OpenAssets::title_of(models[index]); });
    constexpr std::size_t columns = 4;
    const std::size_t rows = (shown.size() + columns - 1) / columns;
    const float row_height = scaled(thumbnail_side) + ImGui::GetTextLineHeightWithSpacing();
    const auto show_row = [&](std::size_t row) {
        for (std::size_t place = row * columns; place < std::min((row + 1) * columns, shown.size()); ++place) {
            if (place % columns != 0) {
                ImGui::SameLine();
            }
            ImGui::PushID(static_cast<int>(place));
            show_model(models[shown[place]]);
            ImGui::PopID();
        }
    };
    list("models", row_height * static_cast<float>(std::clamp<std::size_t>(rows, 1, 2)), rows, show_row, std::nullopt,
         row_height);
}

void AssetBrowser::show_additions() {
    if (!state_.draft.terrain) {
        if (ImGui::Button("Add terrain")) {
            state_.run([](editing::Document& document) { document.add_terrain(); });
        }
    } else if (state_.draft.terrain->layers.size() < Ground::most_layers && ImGui::Button("Add terrain layer")) {
        state_.run([this](editing::Document& document) {
            SourceLevel draft = document.level();
            draft.terrain->layers.push_back({{.color = {0.5F, 0.42F, 0.26F}, .slope = {10.0F, 25.0F}}});
            state_.selection = {document.add(std::move(draft), Section::Layer)};
        });
    }
}

bool AssetBrowser::show_entries() {
    show_additions();
    std::vector<EntryId> ids;
    for (auto number = static_cast<int>(Section::Top); number >= static_cast<int>(Section::Placement); --number) {
        for (EntryId id{static_cast<Section>(number)}; id.index < count_of(state_.draft, id.section); ++id.index) {
            ids.push_back(id);
        }
    }
    std::string title;
    const auto shown = filtered(entry_filter_, ids.size(), [&](std::size_t index) -> std::string_view {
        return title = title_of(state_.draft, ids[index]);
    });
    bool looks = false;
    list("entries", 0.0F, shown.size(), [&](std::size_t line) {
        const EntryId id = ids[shown[line]];
        Selection& selection = state_.selection;
        if (choice(title_of(state_.draft, id), selection.contains(id))) {
            selection = ImGui::GetIO().KeyCtrl || ImGui::GetIO().KeyShift ? selection : Selection();
            selection.contains(id) ? void(selection.erase(id)) : void(selection.insert(id));
            state_.tool = state_.tool > Tool::Scale ? Tool::Move : state_.tool;
        }
        looks |= ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(0);
    });
    return looks;
}

bool AssetBrowser::show_lists() {
    const auto part = [](const char* title, const std::function<void()>& show) {
        ImGui::PushID(title);
        if (section(title)) {
            show();
        }
        ImGui::PopID();
    };
    bool looks = false;
    part("Models", [this] { show_models(); });
    part("Objects", [this] { show_objects(); });
    part("In the level", [&] { looks = show_entries(); });
    return looks;
}

} // namespace kiln::tool
