"""Run in Blender: builds a scene, exports it with the add-on, and writes where Blender has each thing's vertices."""

import contextlib
import json
import sys
from pathlib import Path

import bpy

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parents[2] / "tools" / "blender"))
bpy.ops.preferences.addon_enable(module="kiln_level")
METRES_A_UNIT = 0.5


def add(name, data, location, rotation=(0, 0, 0), scale=(1, 1, 1), parent=None, collection=None):
    thing = bpy.data.objects.new(name, data)
    thing.location, thing.rotation_euler, thing.scale, thing.parent = location, rotation, scale, parent
    (collection or bpy.context.scene.collection).objects.link(thing)
    return thing


bpy.data.batch_remove(list(bpy.data.objects))
bpy.context.scene.unit_settings.scale_length = METRES_A_UNIT
wedge = bpy.data.meshes.new("Wedge")
wedge.from_pydata([(0, 0, 0), (1, 0, 0), (0, 2, 0), (0, 0, 3)], [], [(0, 2, 1), (0, 1, 3), (0, 3, 2), (1, 2, 3)])
add('plain "one"', wedge, (1, 2, 3))["loot"] = 7
add("turned", wedge, (-4, 5, 0), (0.3, 0.7, 2.0), (1, 2, 0.5))
add("mirrored", wedge, (0, -6, 1), (0, 0, 1), (-1, 1, 1))
add("repeated", wedge, (9, 0, 0)).modifiers.new("Row", "ARRAY").count = 3
add("sheared", wedge, (1, 1, 0), (0, 0, 0.8), parent=add("marker", None, (0, 12, 0), scale=(3, 1, 1)))
add("hidden", wedge, (99, 0, 0)).hide_set(True)
add("word", bpy.data.curves.new("Word", "FONT"), (0, 0, -5)).data.body = "L"
kit = bpy.data.collections.new("Kit")
add("in a kit", wedge, (0, 0, 1), collection=kit)
user = add("kit", None, (-9, -9, 0), (0, 0, 0.5))
user.instance_type, user.instance_collection = "COLLECTION", kit

bounds = {}
for instance in bpy.context.evaluated_depsgraph_get().object_instances:
    if instance.object.type == "MESH" and instance.object.name != "hidden":
        points = [instance.matrix_world @ vertex.co * METRES_A_UNIT for vertex in instance.object.data.vertices]
        axes = list(zip(*((x, z, -y) for x, y, z in points), strict=True))
        bounds[instance.object.name] = [min(axis) for axis in axes] + [max(axis) for axis in axes]
Path("bounds.json").write_text(json.dumps(bounds))

level = Path("art/scene.level.toml").absolute()
assert bpy.ops.export_scene.kiln_level(filepath=str(level)) == {"FINISHED"}
# Nothing may be lost by a second export: not what was set since, nor what is being edited, nor what is not selected.
level.write_text(level.read_text().replace('/Wedge_2.fbx"\n', '/Wedge_2.fbx"\nsolid = false\n'))
bpy.context.view_layer.objects.active = bpy.data.objects["repeated"]
bpy.data.objects["repeated"].select_set(True)
bpy.ops.object.mode_set(mode="EDIT")
for selected_only in (False, True):
    assert bpy.ops.export_scene.kiln_level(filepath=str(level), selected_only=selected_only) == {"FINISHED"}


def export(path, *selected):
    for thing in bpy.context.scene.objects:
        thing.select_set(thing.name in selected)
    bpy.ops.export_scene.kiln_level(filepath=str(path), selected_only=bool(selected))
    return path.read_text()


# Exporting any part of a scene that has not changed changes nothing, also where names are shared.
bpy.ops.object.mode_set(mode="OBJECT")
twin = add("twin", None, (5, 5, 5))
twin.instance_type, twin.instance_collection = "COLLECTION", kit
add("Wedge", wedge, (0, 0, 9)).modifiers.new("Row", "ARRAY").count = 2
twin["Wedge"] = 1
other = Path("elsewhere/other.level.toml").absolute()
whole = sorted(export(other).split("\n\n"), key=str.strip)
for name in ("twin", "Wedge", "turned"):
    assert sorted(map(str.strip, export(other, name).split("\n\n"))) == list(map(str.strip, whole)), name

# A placement goes with all its lines, and a file that cannot take headings is left alone.
other.write_text(other.read_text() + "more = [\n  [1, 2]\n]\n\n[place.properties]\nmine = 1\n\n# Fog\n[fog]\nend = 9\n")
assert export(other).startswith("[objects.")
assert "mine" not in other.read_text()
assert "\n\n# Fog\n[fog]\nend = 9\n" in other.read_text()
assert "\n]" not in other.read_text()
other.write_text("place = []\n")
with contextlib.suppress(RuntimeError):
    export(other)
assert other.read_text() == "place = []\n"
