#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace kiln::pipeline {

/// What a diagnostic is about. Scripts and settings depend on the names, which docs/diagnostics.md explains.
enum class Code {
    // Errors.
    FileUnreadable,
    FileEmpty,
    FileKind,
    FileTruncated,
    FileMalformed,
    FbxVersion,
    ObjIndex,
    ObjSyntax,
    NoGeometry,
    NotANumber,
    Limit,
    Config,
    Level,
    ClipRange,
    NameCollision,
    WriteFailed,
    Overwrite,
    WrongSource,
    PackSource,
    TextureFailed,
    CookedFile,
    DanglingReference,
    PackRoot,
    SetMismatch,
    NoSuchJoint,
    NoSuchClip,
    SourceMismatch,
    Graphics,
    Crashed,
    Internal,
    // Warnings, which settings can silence or promote.
    TextureMissing,
    TextureAmbiguous,
    TextureUnusable,
    TextureDropped,
    LibraryMissing,
    LibraryAmbiguous,
    MaterialMissing,
    LineIgnored,
    BlendShape,
    DualQuaternion,
    Nurbs,
    Constraint,
    LinesAndPoints,
    InfluencesDropped,
    AttributeDropped,
    ClipTolerance,
    ClipTake,
    LodOrder,
    LodSkipped,
    LevelDoubt,
    OutsideRoot,
    NameCase,
    NameWindows,
    Budget,
    Cache,
    State,
    OtherModelsFile,
    FileIncomplete,
    SourceSkipped,
    FlagUnused,
    FeatureDropped,
    Invisible,
    RuleUnused,
    FlatShading,
};

[[nodiscard]] std::string_view to_string(Code code);
[[nodiscard]] std::optional<Code> find_code(std::string_view name);
[[nodiscard]] bool is_warning(Code code);
/// For a value that was read from a file.
[[nodiscard]] bool is_known(Code code);
[[nodiscard]] std::vector<std::string_view> code_names();

} // namespace kiln::pipeline
