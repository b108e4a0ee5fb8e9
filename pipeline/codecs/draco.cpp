#include "import/gltf/draco.hpp"

#include <draco/compression/decode.h>

namespace kiln::pipeline::gltf {

void kiln_decode_draco(ByteSpan bytes, DracoMesh& result) {
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!decoded.ok()) {
        fail(Code::FileMalformed, "a mesh's Draco data is damaged ({}); export the file again",
             decoded.status().error_msg());
    }
    draco::Mesh& mesh = *decoded.value();
    result.vertex_count = mesh.num_points();
    result.indices.reserve(std::size_t{3} * mesh.num_faces());
    for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
        for (const draco::PointIndex& point : mesh.face(face)) {
            result.indices.push_back(point.value());
        }
    }
    for (std::int32_t index = 0; index < mesh.num_attributes(); ++index) {
        draco::PointAttribute& attribute = *mesh.attribute(index);
        // The glTF accessor says whether integers are normalised.
        attribute.set_normalized(false);
        DracoMesh::Attribute& own = result.attributes[attribute.unique_id()];
        own.components = attribute.num_components();
        own.values.resize(own.components * result.vertex_count);
        for (draco::PointIndex point(0); point < mesh.num_points(); ++point) {
            const draco::AttributeValueIndex value = attribute.mapped_index(point);
            if (value.value() >= attribute.size() ||
                !attribute.ConvertValue<float>(value, own.values.data() + own.components * point.value())) {
                fail(Code::FileMalformed, "a mesh's Draco data has an index out of range; export the file again");
            }
        }
    }
}

} // namespace kiln::pipeline::gltf
