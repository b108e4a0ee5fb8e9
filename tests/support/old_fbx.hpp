#pragma once

#include "make_art/fbx_record.hpp"

namespace kiln::test {

/// An FBX 6.1 in centimetres at 24 frames a second: a triangle with the texture `wood.png`, whose corner at (0, 100, 0)
/// is on `Bone`. In the take `Lift`, X goes 0, 100, 300 by a line and a step, and Y 0 to 800 as t³, over two seconds.
[[nodiscard]] art::FbxRecord old_fbx();

} // namespace kiln::test
