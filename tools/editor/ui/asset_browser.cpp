#include "editor/ui/asset_browser.hpp"

#include <imgui.h>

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
    ImGui::SetNextItemWidth(-70.0F);
    ImGui::SliderFloat(name, &value, least, most, format, ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);
}

} // namespace

void Shelves::show_tools() {
    for (const auto& [tool, name] : {std::pair(Tool::Move, "1 Move"),
                                     {Tool::Turn, "2 Turn"},
                                     {Tool::Scale, "3 Scale"},
                                     {Tool::Add, "4 Place"},
                                     {Tool::Raise, "5 Raise"},
                                     {Tool::Lower, "6 Lower"},
                                     {Tool::Smooth, "7 Smooth"},
                                     {Tool::Flatten, "8 Flat"}}) {
        bench_.tool = option(name, bench_.tool == tool, tool == Tool::Move || tool == Tool::Raise) ? tool : bench_.tool;
    }
    if (bench_.is_sculpting()) {
        slider("Radius", bench_.brush.radius, 0.25F, 200.0F, "%.1f m");
        slider("Strength", bench_.brush.strength, 0.1F, 50.0F, "%.1f");
    } else {
        Snapping& snapping = bench_.snapping;
        ImGui::Checkbox("Snap to ground", &snapping.to_ground);
        ImGui::SameLine();
        ImGui::Checkbox("Snap to grid", &snapping.to_grid);
        const bool turns = bench_.tool == Tool::Turn;
        ImGui::SetNextItemWidth(-70.0F);
        ImGui::InputFloat(turns ? "Degrees" : "Metres", turns ? &snapping.angle : &snapping.step, turns ? 5.0F : 0.25F,
                          0.0F, "%g");
        snapping.angle = std::clamp(snapping.angle, 0.0F, 180.0F);
        snapping.step = std::clamp(snapping.step, 0.0F, 1000.0F);
    }
    for (const auto& [kind, name] : {std::pair(Section::Light, "Light"),
                                     {Section::Room, "Room"},
                                     {Section::Portal, "Portal"},
                                     {Section::Emitter, "Emitter"},
                                     {Section::Placement, "Marker"}}) {
        if (option(name, bench_.tool == Tool::Add && bench_.added == kind && bench_.added_object.empty(),
                   kind == Section::Light)) {
            bench_.start_adding(kind);
        }
    }
}

void Shelves::show_objects() {
    const auto& objects = bench_.draft.objects;
    list("objects", height_for(objects.size(), 8), objects.size(), [&](std::size_t index) {
        const pipeline::SourceObject& object = objects[index];
        if (choice(object.name, bench_.tool == Tool::Add && bench_.added_object == object.name, object.model.text)) {
            bench_.selection = {{Section::Object, index}};
            bench_.start_adding(Section::Placement, object.name);
        }
    });
}

void Shelves::show_models() {
    const std::vector<std::string>& models = bench_.preview().listing().models;
    const auto shown =
        filtered(model_filter_, models.size(), [&](std::size_t index) { return Library::title_of(models[index]); });
    list("models", height_for(shown.size(), 8), shown.size(), [&](std::size_t line) {
        if (file_choice(models[shown[line]], false)) {
            const std::string_view cooked = Library::title_of(models[shown[line]]);
            bench_.run([&](editing::Document& document) {
                const EntryId id = document.add_model(std::string(cooked.substr(0, cooked.rfind('.'))));
                bench_.selection = {id};
                bench_.start_adding(Section::Placement, document.level().objects[id.index].name);
            });
        }
    });
}

void Shelves::show_additions() {
    if (!bench_.draft.terrain) {
        if (ImGui::Button("Add terrain")) {
            bench_.run([](editing::Document& document) { document.add_terrain(); });
        }
    } else if (bench_.draft.terrain->layers.size() < Ground::most_layers && ImGui::Button("Add terrain layer")) {
        bench_.run([this](editing::Document& document) {
            SourceLevel draft = document.level();
            draft.terrain->layers.push_back({{.color = {0.5F, 0.42F, 0.26F}, .slope = {10.0F, 25.0F}}});
            bench_.selection = {document.add(std::move(draft), Section::Layer)};
        });
    }
}

bool Shelves::show_entries() {
    show_additions();
    std::vector<EntryId> ids;
    for (auto number = static_cast<int>(Section::Top); number >= static_cast<int>(Section::Placement); --number) {
        for (EntryId id{static_cast<Section>(number)}; id.index < count_of(bench_.draft, id.section); ++id.index) {
            ids.push_back(id);
        }
    }
    std::string title;
    const auto shown = filtered(entry_filter_, ids.size(), [&](std::size_t index) -> std::string_view {
        return title = title_of(bench_.draft, ids[index]);
    });
    bool looks = false;
    list("entries", 0.0F, shown.size(), [&](std::size_t line) {
        const EntryId id = ids[shown[line]];
        Selection& selection = bench_.selection;
        if (choice(title_of(bench_.draft, id), selection.contains(id))) {
            selection = ImGui::GetIO().KeyCtrl || ImGui::GetIO().KeyShift ? selection : Selection();
            selection.contains(id) ? void(selection.erase(id)) : void(selection.insert(id));
            bench_.tool = bench_.tool > Tool::Scale ? Tool::Move : bench_.tool;
        }
        looks |= ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(0);
    });
    return looks;
}

bool Shelves::show_lists() {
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
