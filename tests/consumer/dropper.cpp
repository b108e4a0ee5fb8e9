// Hands a model's collision shapes to Bullet, drops a box half a metre high at each x, and prints where they rest.
//     dropper MODEL X...

#include <cstdio>
#include <cstdlib>
#include <deque>
#include <memory>

#include <btBulletDynamicsCommon.h>
#include <kiln/model.hpp>

int main(int count, char** arguments) {
    const kiln::Result<kiln::Model> model = kiln::open_file<kiln::Model>(count > 1 ? arguments[1] : "");
    if (!model) {
        std::puts(model.error().message().c_str());
        return 1;
    }
    std::deque<btTriangleIndexVertexArray> arrays;
    std::deque<std::unique_ptr<btCollisionShape>> shapes;
    std::deque<btRigidBody> bodies;
    btBoxShape box({0.25F, 0.25F, 0.25F});
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher(&configuration);
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    btDiscreteDynamicsWorld world(&dispatcher, &broadphase, &solver, &configuration);

    for (std::size_t index = 0; index < model->collision_shape_count(); ++index) {
        const kiln::CollisionShape shape = model->collision_shape(index);
        const auto vertex_count = static_cast<int>(shape.vertices.size());
        if (shape.kind == kiln::ShapeKind::Mesh) {
            // Bullet reads the cooked bytes in place.
            btIndexedMesh mesh;
            mesh.m_numTriangles = static_cast<int>(shape.indices.size() / 3);
            mesh.m_triangleIndexBase = reinterpret_cast<const unsigned char*>(shape.indices.data());
            mesh.m_triangleIndexStride = 3 * sizeof(std::uint32_t);
            mesh.m_numVertices = vertex_count;
            mesh.m_vertexBase = reinterpret_cast<const unsigned char*>(shape.vertices.data());
            mesh.m_vertexStride = sizeof(glm::vec3);
            arrays.emplace_back().addIndexedMesh(mesh);
            shapes.push_back(std::make_unique<btBvhTriangleMeshShape>(&arrays.back(), true));
        } else {
            shapes.push_back(std::make_unique<btConvexHullShape>(&shape.vertices[0].x, vertex_count,
                                                                 static_cast<int>(sizeof(glm::vec3))));
        }
        // Bullet would add four centimetres around a hull.
        shapes.back()->setMargin(0.001F);
        world.addRigidBody(&bodies.emplace_back(0.0F, nullptr, shapes.back().get()));
    }

    const std::size_t first_box = bodies.size();
    btVector3 inertia;
    box.calculateLocalInertia(1.0F, inertia);
    for (int argument = 2; argument < count; ++argument) {
        btRigidBody& body = bodies.emplace_back(1.0F, nullptr, &box, inertia);
        body.translate({std::strtof(arguments[argument], nullptr), 3.0F, 0.0F});
        world.addRigidBody(&body);
    }
    for (int step = 0; step < 4 * 240; ++step) {
        world.stepSimulation(1.0F / 240, 0);
    }
    for (std::size_t index = first_box; index < bodies.size(); ++index) {
        const float height = bodies[index].getCenterOfMassPosition().y();
        std::printf("%s", index > first_box ? " " : "");
        if (height < -1.0F) {
            std::printf("fell");
        } else {
            std::printf("%.2f", height);
        }
    }
    return 0;
}
