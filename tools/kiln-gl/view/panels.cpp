#include "kiln-gl/view/panels.hpp"

#include <imgui.h>

#include "base/paths.hpp"
#include "base/text.hpp"
#include "cli/console.hpp"
#include "kiln-gl/preview/preview_lighting.hpp"
#include "kiln-gl/preview/size_text.hpp"
#include "kiln-gl/view/model_details.hpp"

namespace kiln::tool {

std::optional<std::string> Panels::list_models(const Watcher::Listing& listing, const Input& input) {
    const std::vector<std::string>& models = listing.models;
    std::optional<std::string> picked;
    sides_.begin("Assets", false, input);
    const std::vector<std::size_t> shown =
        filtered(model_filter_, models.size(), [&](std::size_t index) { return OpenAssets::title_of(models[index]); });
    const auto current = static_cast<std::size_t>(
        std::find_if(shown.begin(), shown.end(), [&](std::size_t index) { return models[index] == preview_.name(); }) -
        shown.begin());
    const bool scrolls = std::exchange(scroll_to_model_, false) && current < shown.size();
    if (const bool down = input.was_pressed(Key::Down); !shown.empty() && (down || input.was_pressed(Key::Up))) {
        const std::size_t next = current == shown.size() ? 0 : current + (down ? 1 : shown.size() - 1);
        picked = models[shown[next % shown.size()]];
        scroll_to_model_ = true;
    }
    list(
        "models", height_for(shown.size(), 10), shown.size(),
        [&](std::size_t line) {
            const std::string& name = models[shown[line]];
            picked = file_choice(name, line == current) ? name : picked;
        },
        scrolls ? std::optional(current) : std::nullopt);
    if (preview_.model()) {
        show_parts();
    }
    ImGui::Separator();
    ImGui::TextDisabled(
        "Drag: orbit. Right-drag: pan.\nWheel: zoom. F: frame the model.\nUp, Down: model. Left, Right: LOD.\nV: next "
        "channel. R: cook again.\nEsc: close.");
    ImGui::End();
    return picked;
}

void Panels::show_parts() {
    if (section("Nodes", false)) {
        show_nodes(preview_);
    }
    if (const Handle<Texture> picked = section("Materials") ? show_materials(preview_, cache_) : Handle<Texture>()) {
        texture = picked;
        texture_view = {};
    }
}

void Panels::show_lods() {
    const Handle<Model> model = preview_.model();
    auto lod = static_cast<int>(preview_.scene().lod(preview_.id()).value_or(0));
    bool automatic = !preview_.fixed_lod();
    ImGui::SetNextItemWidth(scaled(-90.0F));
    if (ImGui::SliderInt("##lod", &lod, 0, static_cast<int>(model->lod_count()) - 1, "LOD %d",
                         ImGuiSliderFlags_AlwaysClamp)) {
        preview_.set_lod(lod);
    }
    ImGui::SameLine();
    if (ImGui::Checkbox("Auto", &automatic)) {
        preview_.set_lod(automatic ? std::nullopt : std::optional<std::size_t>(lod));
    }
    const ModelLod shown = model->lod(std::min<std::size_t>(lod, model->lod_count() - 1));
    statistic("Triangles", grouped(shown.triangles));
    statistic("Error", readable_length(shown.error));
    statistic("Size", size_text(model->bounds()));
}

void Panels::show_switches() {
    const float second_column = scaled(150.0F);
    RenderSettings& settings = renderer_.settings();
    bool on_cpu = settings.skinning == Skinning::Cpu;
    ImGui::Checkbox("Wireframe (W)", &settings.wireframe);
    ImGui::SameLine(second_column);
    ImGui::Checkbox("Skeleton (S)", &guides_.skeleton);
    ImGui::Checkbox("Tags (T)", &guides_.tags);
    ImGui::SameLine(second_column);
    ImGui::Checkbox("Bounds (B)", &guides_.bounds);
    ImGui::Checkbox("Collision shapes (C)", &guides_.collision);
    ImGui::Checkbox("CPU skinning", &on_cpu);
    settings.skinning = on_cpu ? Skinning::Cpu : Skinning::Gpu;
}

void Panels::show_sets(const std::vector<std::string>& sets) {
    list("sets", height_for(sets.size(), 6), sets.size(), [&](std::size_t index) {
        const bool bound = preview_.is_bound(sets[index]);
        if (file_choice(sets[index], bound)) {
            preview_.set_bound(sets[index], !bound);
        }
    });
    if (bool retarget = preview_.retargets(); ImGui::Checkbox("Retarget", &retarget)) {
        preview_.set_retarget(retarget);
    }
}

void Panels::show_clips() {
    const std::vector<ModelPreview::ClipName>& clips = preview_.clips();
    const std::vector<std::size_t> shown =
        filtered(clip_filter_, clips.size(), [&](std::size_t index) { return std::string_view(clips[index].clip); });
    list("clips", height_for(clips.size() + 1, 8), shown.size() + 1, [&](std::size_t line) {
        const auto clip = line == 0 ? std::nullopt : std::optional(clips[shown[line - 1]]);
        const std::string set =
            clip && clips.front().set != clips.back().set ? std::string(pipeline::stem_of(clip->set)) : "";
        if (choice(clip ? clip->clip : "(at rest)", clip == preview_.playing(), set)) {
            preview_.play(clip);
        }
    });
}

void Panels::show_playback() {
    Animator& animator = preview_.animator();
    std::optional<Playback> playback = animator.playback();
    if (!playback) {
        return;
    }
    if (ImGui::Button(playback->paused ? "Play###pause" : "Pause###pause", {scaled(56.0F), 0.0F})) {
        animator.set_paused(!playback->paused);
    }
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-1.0F);
    if (ImGui::SliderFloat("##time", &playback->time, 0.0F, playback->duration, "%.2f s",
                           ImGuiSliderFlags_AlwaysClamp)) {
        animator.set_paused(true);
        // A loop's very end is its start.
        animator.seek(std::min(playback->time, std::nextafter(playback->duration, 0.0F)));
    }
    ImGui::Checkbox("In place", &preview_.in_place);
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-1.0F);
    if (ImGui::SliderFloat("##speed", &playback->speed, -2.0F, 2.0F, "Speed %.1f", ImGuiSliderFlags_AlwaysClamp)) {
        animator.set_speed(playback->speed);
    }
}

void Panels::show_model(const Watcher::Listing& listing, const Input& input) {
    sides_.begin("Model", true, input);
    if (texture) {
        const bool leaves = ImGui::Button("Back to the model (Esc)");
        texture_view.show_controls(*texture);
        texture = leaves ? Handle<Texture>() : texture;
        ImGui::End();
        return;
    }
    if (preview_.model()) {
        show_lods();
        show_switches();
    }
    if (preview_.model() && section("Look")) {
        look_.show_controls(listing.cubes);
    }
    if (preview_.model() && preview_.model()->blend_shape_count() > 0 && section("Blend shapes")) {
        show_blend_shapes(preview_);
    }
    if (preview_.model() && !listing.sets.empty() && section("Animation sets")) {
        show_sets(listing.sets);
    }
    if (!preview_.clips().empty() && section("Clips")) {
        show_clips();
        show_playback();
    }
    if (section("Statistics", false)) {
        statistics_.show(renderer_.stats(), cache_.stats(), input.seconds);
    }
    messages(preview_.errors(), listing.diagnostics);
    ImGui::End();
}

} // namespace kiln::tool
