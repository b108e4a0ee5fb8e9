#include "base/paths.hpp"
#include "build/output_folder.hpp"
#include "cli/program.hpp"
#include "commands.hpp"
#include "os/filesystem.hpp"

namespace kiln::tool {
namespace {

/// Tells the overwrite policy what the call reads.
void note_inputs(Call& call) {
    pipeline::OverwritePolicy& policy = call.common.policy;
    policy.inputs.assign(call.paths.begin(), call.paths.end());
    policy.inputs.insert(policy.inputs.end(), call.cook.pack.bases.begin(), call.cook.pack.bases.end());
    policy.inputs.insert(policy.inputs.end(), {call.path, call.other_path, call.exporting.model});
    // A report or a log must not take the place of a file that a build has copied.
    const pipeline::Path built = call.command == Command::Pack ? pipeline::Path(call.path) : call.cook.build.output;
    for (const pipeline::Path& written : {call.cook.report, call.cook.junit, call.cook.depfile, call.common.log}) {
        const auto name = built.empty() || written.empty()
                              ? std::nullopt
                              : pipeline::path_under(pipeline::normal_path(built), pipeline::normal_path(written));
        if (name && std::ranges::count(pipeline::recorded_outputs(built), name->string()) > 0) {
            policy.inputs.push_back(written);
        }
    }
    std::erase(policy.inputs, pipeline::Path());
    policy.source_folder = call.command == Command::Build    ? call.path
                           : call.command == Command::Verify ? call.other_path
                                                             : "";
}

Status dispatch(const Call& call) {
    switch (call.command) {
        case Command::Build:
            return run_build(call.path, call.cook);
        case Command::Convert:
            return run_convert({call.paths.begin(), call.paths.end()}, call.cook);
        case Command::Pack:
            return run_pack(call.path, call.cook.pack);
        case Command::Unpack:
            return run_unpack(call.path, call.other_path, call.common.policy);
        case Command::Prune:
            return run_prune(call.path, call.max_size);
        case Command::Inspect:
            return run_inspect(call.path, call.as_json, call.cook);
        case Command::Verify:
            return run_verify(call.paths, call.other_path, call.cook);
        case Command::Diff:
            return run_diff(call.path, call.other_path,
                            call.as_json       ? DiffFormat::Json
                            : call.as_markdown ? DiffFormat::Markdown
                                               : DiffFormat::Text);
        case Command::Export:
            return run_export(call.exporting, call.common.policy);
        case Command::Draw:
            break;
    }
    return Status::WrongCall;
}

Status run(Call& call) {
    using pipeline::OutputKind;
    if (call.command == Command::Draw) {
        hand_over_to_kiln_gl(call.common.words);
    }
    note_inputs(call);
    call.cook.build.force = call.cook.pack.force = call.common.policy.force;
    call.cook.log = call.common.log;
    return run_command(call.common,
                       {{call.cook.report, OutputKind::JsonReport},
                        {call.cook.junit, OutputKind::JunitReport},
                        {call.cook.depfile, OutputKind::Depfile},
                        {call.cook.pack.output, OutputKind::Pack},
                        {call.exporting.output, OutputKind::Export}},
                       [&call] { return dispatch(call); });
}

} // namespace
} // namespace kiln::tool

int main(int count, char** arguments) {
    return kiln::tool::run_program(count, arguments, kiln::tool::run);
}
