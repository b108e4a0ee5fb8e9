"""Run in Blender: exports a seeded scene in each format and with the add-on, and compares what kiln cooks."""

import json
import math
import random
import subprocess
import sys
from pathlib import Path

import bpy
import numpy
from mathutils import Euler, Quaternion, Vector

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parents[3] / "tools" / "blender"))
bpy.ops.preferences.addon_enable(module="kiln_level")
# Debian's Blender is older than its NumPy, and its glTF exporter uses this name.
numpy.bool = bool
KILN = sys.argv[-1]
ART = Path("scene").absolute()
UVS = [(0.0, 0.0), (1.0, 0.25), (0.5, 1.0)]
dice = random.Random(16)
faults = []
compared = 0


def share():
    """From 0 to 1, and often at an end."""
    return dice.choice([0.0, 1.0, dice.random(), dice.random()])


def color():
    return [share(), share(), share()]


def to_srgb(value):
    return 12.92 * value if value <= 0.0031308 else 1.055 * value ** (1 / 2.4) - 0.055


def y_up(vector):
    return [vector.x, vector.z, -vector.y]


def expect(what, got, wanted, tolerance=2e-3):
    global compared
    compared += 1
    is_exact = isinstance(wanted, str | bool) or got is None
    if got != wanted if is_exact else not numpy.allclose(got, wanted, rtol=tolerance, atol=tolerance):
        faults.append(f"{what} is {got}, not {wanted}")


def kiln(*arguments):
    done = subprocess.run([KILN, *map(str, arguments)], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def link(name, data):
    thing = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(thing)
    return thing


def image_node(material, name):
    if not (image := bpy.data.images.get(name)):
        image = bpy.data.images.new(name, 4, 4)
        image.generated_color = (0.2, 0.4, 0.8, 1)
        image.filepath_raw, image.file_format = str(ART / f"{name}.png"), "PNG"
        image.save()
    node = material.node_tree.nodes.new("ShaderNodeTexImage")
    node.image = image
    return node


class Sample:
    """A triangle with a material of its own."""

    def __init__(self, number):
        self.name = f"sample{number}"
        self.base, self.glow, self.strength = color(), color(), dice.choice([0, 1, 7.5])
        self.metallic, self.roughness, self.alpha, self.specular = share(), share(), share(), share()
        self.transmission, self.coat, self.ior = share(), share(), dice.uniform(1.1, 2.4)
        self.two_sided = dice.random() < 0.5
        self.maps = ["none", "color", "separate", "packed"][number % 4]
        self.offset, self.scale = (dice.uniform(-2, 2), share()), (dice.choice([-1, 0.25, 3]), dice.uniform(0.5, 4))
        self.angle = dice.choice([0, math.pi / 2, dice.uniform(-3, 3)])
        self.colors = [[0.2, 0.2, 0.2], color(), color()]
        mesh = bpy.data.meshes.new(self.name)
        mesh.from_pydata([(0, 0, 0), (1, 0, 0), (2, 0, 1)], [], [(0, 1, 2)])
        mesh.uv_layers.new().data.foreach_set("uv", numpy.ravel(UVS))
        colors = mesh.color_attributes.new("Color", "FLOAT_COLOR", "POINT")
        colors.data.foreach_set("color", numpy.ravel([[*one, 1] for one in self.colors]))
        mesh.color_attributes.active_color, mesh.color_attributes.render_color_index = colors, 0
        mesh.materials.append(self.material())
        link(self.name, mesh)

    def material(self):
        material = bpy.data.materials.new(self.name)
        material.use_nodes, material.use_backface_culling, material.blend_method = True, not self.two_sided, "BLEND"
        nodes, connect = material.node_tree.nodes, material.node_tree.links.new
        inputs = nodes["Principled BSDF"].inputs
        values = {
            "Base Color": [*self.base, 1],
            "Emission": [*self.glow, 1],
            "Emission Strength": self.strength,
            "Metallic": self.metallic,
            "Roughness": self.roughness,
            "Alpha": self.alpha,
            "Specular": self.specular,
            "Transmission": self.transmission,
            "Clearcoat": self.coat,
            "IOR": self.ior,
        }
        for name, value in values.items():
            inputs[name].default_value = value
        if self.maps == "color":
            image, mapping = image_node(material, "color"), nodes.new("ShaderNodeMapping")
            mapping.inputs["Location"].default_value[:2] = self.offset
            mapping.inputs["Scale"].default_value[:2] = self.scale
            mapping.inputs["Rotation"].default_value[2] = self.angle
            connect(nodes.new("ShaderNodeTexCoord").outputs["UV"], mapping.inputs["Vector"])
            connect(mapping.outputs[0], image.inputs["Vector"])
            connect(image.outputs["Color"], inputs["Base Color"])
        elif self.maps == "separate":
            connect(image_node(material, "rough").outputs["Color"], inputs["Roughness"])
            connect(image_node(material, "metal").outputs["Color"], inputs["Metallic"])
        elif self.maps == "packed":
            split = nodes.new("ShaderNodeSeparateColor")
            connect(image_node(material, "packed").outputs["Color"], split.inputs[0])
            connect(split.outputs[1], inputs["Roughness"])
            connect(split.outputs[2], inputs["Metallic"])
        return material

    def check_material(self, form, facts):
        what = f"{form} {self.name}:"
        has_maps = self.maps == "separate" or (self.maps == "packed" and form in ("glb", "add-on"))
        expect(f"{what} colour", facts["base_color"], [*([1] * 3 if self.maps == "color" else self.base), self.alpha])
        expect(f"{what} glow", facts["emissive"], numpy.multiply(self.glow, self.strength))
        # Without a highlight, Blender's plain MTL is the same for a full metal and for none.
        if (form, self.specular, self.metallic) != ("obj", 0, 1):
            expect(f"{what} metalness", facts["metallic"], 1 if has_maps else self.metallic)
        expect(f"{what} roughness", facts["roughness"], 1 if has_maps else self.roughness)
        expect(f"{what} maps", "roughness" in facts["textures"] and "metallic" in facts["textures"], has_maps)
        extensions = facts["extensions"]
        if has_maps and self.maps == "packed":
            expect(
                f"{what} channels", [facts["samplings"][role]["channel"] for role in ("roughness", "metallic")], [1, 2]
            )
        if form != "glb":
            tint = extensions.get("specular_tint", [1])[0]
            expect(f"{what} specular", (facts["specular"][0] or 0.5) * tint, self.specular)
        if form in ("glb", "add-on"):
            expect(f"{what} two-sidedness", facts["two_sided"], self.two_sided)
        if form in ("glb", "add-on", "pbr.obj"):
            expect(f"{what} transmission", extensions.get("transmission", 0), self.transmission)
            expect(f"{what} coat", extensions.get("clearcoat", 0), self.coat)
            expect(f"{what} IOR", extensions.get("ior", 1.5) if self.transmission else self.ior, self.ior)

    def check_vertices(self, form, text):
        """`text` is the object's part of an exported OBJ."""
        rows = {
            key: [list(map(float, line.split()[1:])) for line in text.splitlines() if line.startswith(key + " ")]
            for key in ("v", "vt")
        }
        for vertex, uv in zip(rows["v"], rows["vt"], strict=True):
            corner = round(vertex[0])
            # The add-on leaves out colours that the material does not read.
            colors = [] if form == "add-on" else list(map(to_srgb, self.colors[corner]))
            expect(f"{form} {self.name}: vertex colour", [len(vertex), *vertex[3:]], [3 + len(colors), *colors], 6e-3)
            wanted = Vector([*UVS[corner], 0])
            # An MTL has no rotation.
            if self.maps == "color":
                wanted *= Vector([*self.scale, 1])
                wanted.rotate(Euler((0, 0, 0 if form.endswith("obj") else self.angle)))
                wanted += Vector([*self.offset, 0])
            expect(f"{form} {self.name}: UV", uv, wanted[:2])


def add_lights_and_cameras():
    things = []
    for number, kind in enumerate(["POINT", "SPOT", "SUN", "SPOT", "PERSP", "ORTHO"]):
        name = f"{kind}{number}"
        if number < 4:
            data = bpy.data.lights.new(name, kind)
            data.color, data.energy = color(), dice.choice([0.001, 1, 25000])
            if kind == "SPOT":
                data.spot_size, data.spot_blend = dice.uniform(0.1, math.pi), dice.uniform(0.05, 1)
        else:
            data = bpy.data.cameras.new(name)
            data.type, data.lens, data.ortho_scale, data.clip_start = kind, dice.uniform(10, 200), 7, 0.25
        things.append(link(name, data))
        things[-1].location = [dice.uniform(-9, 9) for _ in range(3)]
        things[-1].rotation_euler = [dice.uniform(-3, 3) for _ in range(3)]
    return things


def check_light_or_camera(form, thing, facts):
    data, what = thing.data, f"{form} {thing.name}:"
    own = next(one for one in facts["lights"] + facts["cameras"] if one["name"].startswith(thing.name))
    forward = Vector(own["forward"])
    node = next(node for node in facts["nodes"] if node["name"] == own["name"])
    while True:
        forward.rotate(Quaternion(numpy.roll(node["rotation"], 1)))
        if node["parent"] < 0:
            break
        node = facts["nodes"][node["parent"]]
    expect(f"{what} position", node["translation"], y_up(thing.location))
    if data.type != "POINT":
        expect(f"{what} direction", forward[:], y_up(thing.rotation_euler.to_matrix() @ Vector((0, 0, -1))))
    if thing.type == "LIGHT":
        expect(f"{what} colour", own["color"], data.color[:])
        expect(f"{what} intensity", own["intensity"], 683 * data.energy / (1 if data.type == "SUN" else 4 * math.pi))
    else:
        expect(f"{what} near plane and aspect", [own["near"], own["aspect"]], [0.25, 16 / 9])
    if data.type == "SPOT":
        outer = math.degrees(data.spot_size) / 2
        expect(f"{what} cone", [own["inner_angle"], own["outer_angle"]], [outer * (1 - data.spot_blend), outer])
    elif data.type == "PERSP":
        expect(f"{what} field of view", own["field_of_view"], math.degrees(2 * math.atan(18 * 9 / 16 / data.lens)))
    elif data.type == "ORTHO":
        expect(f"{what} height", own["parallel_height"], 7 * 9 / 16)


def check_model(form, model, samples):
    facts = json.loads(kiln("inspect", model, "--json"))
    kiln("export", model, "-o", "exported.obj")
    objects = {part.split()[0]: part for part in Path("exported.obj").read_text().split("\no ")[1:]}
    for sample in samples:
        sample.check_material(form, next(one for one in facts["materials"] if one["name"] == sample.name))
        sample.check_vertices(form, objects[sample.name] if len(samples) > 1 else next(iter(objects.values())))
    return facts


ART.mkdir()
bpy.data.batch_remove(list(bpy.data.objects))
samples = [Sample(number) for number in range(24)]
others = add_lights_and_cameras()
bpy.ops.export_scene.fbx(filepath=str(ART / "all.fbx"))
bpy.ops.export_scene.gltf(filepath=str(ART / "all.glb"), export_lights=True, export_cameras=True)
bpy.ops.wm.obj_export(filepath=str(ART / "all.obj"), export_colors=True)
bpy.ops.wm.obj_export(filepath=str(ART / "all.pbr.obj"), export_colors=True, export_pbr_extensions=True)

# Linked objects share a mesh if their modifiers give the same result.
row = bpy.data.objects["sample0"].data.copy()
for name, count in (("row_a", 2), ("row_b", 2), ("row_c", 3)):
    link(name, row).modifiers.new("Row", "ARRAY").count = count
bpy.ops.export_scene.kiln_level(filepath=str(ART / "all.level.toml"))
expect("the rows' meshes", " ".join(sorted(file.stem for file in ART.glob("all_meshes/row*"))), "row_a row_c")
expect("the materials left", sum(one.name.startswith("sample") for one in bpy.data.materials), len(samples))

# What the add-on cannot carry gets a warning.
for kind, name in [
    ("ShaderNodeVertexColor", "Roughness"),
    ("ShaderNodeTexNoise", "Base Color"),
    ("ShaderNodeBump", "Normal"),
]:
    odd = bpy.data.materials["sample0"].copy()
    odd.node_tree.links.new(
        odd.node_tree.nodes.new(kind).outputs[0], odd.node_tree.nodes["Principled BSDF"].inputs[name]
    )
    materials = sys.modules["kiln_level"].Materials()
    materials.copy_of(odd)
    expect(f"a warning of {kind}", any(name in warning for warning in materials.warnings), True)

kiln("build", ART, "-o", "cooked", "--strict")
for form in ("fbx", "glb", "obj", "pbr.obj"):
    facts = check_model(form, f"cooked/all.{form}.kmodel", samples)
    for thing in others if form in ("fbx", "glb") else []:
        check_light_or_camera(form, thing, facts)
for sample in samples:
    check_model("add-on", f"cooked/all_meshes/{sample.name}.fbx.kmodel", [sample])
assert not faults, "\n".join(faults)
print(f"{compared} values agree")
