"""Run in Blender: builds a scene, exports it with the add-on, and writes where Blender has each thing's vertices."""

import contextlib
import json
import sys
from pathlib import Path

import bpy

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parents[3] / "tools" / "blender"))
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


def export(path, *selected, force=False):
    for thing in bpy.context.scene.objects:
        thing.select_set(thing.name in selected)
    bpy.ops.export_scene.kiln_level(filepath=str(path), selected_only=bool(selected), force=force)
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

# What the editor has moved, added to or deleted stays, while what Blender has changed comes through.
edited = other.read_text().replace("position = [-2, 0, -2.5]", "position = [7, 0, 7]\non_ground = true")
before, _, after = edited.partition('\n[[place]] # from Blender: "mirrored"\n')
other.write_text(before + after[after.index("\n[[place]]") :])
bpy.data.objects["turned"].scale = (4, 4, 4)
turned = next(table for table in export(other).split("\n\n") if 'name = "turned"' in table)
assert "position = [7, 0, 7]\non_ground = true\n" in turned, turned
assert "scale = [4, 4, 4]" in turned, turned
assert '"mirrored"' not in other.read_text()

# A value that both have changed stays the editor's, with a warning each time, until Blender's is asked for.
bpy.data.objects["turned"].location = (2, 0, 0)
for _ in range(2):
    warnings = sys.modules["kiln_level"].export_level(bpy.context, other)[1]
    assert any('position of "turned"' in warning for warning in warnings), warnings
    assert "[7, 0, 7]" in other.read_text()
assert "[7, 0, 7]" not in export(other, force=True)
assert '"mirrored"' in other.read_text()
assert "[7, 0, 7]" in Path(f"{other}.conflict").read_text()

# A placement is replaced with all its lines, and a file that cannot take headings is left alone.
other.write_text(other.read_text() + "more = [\n  [1, 2]\n]\n\n[place.properties]\nmine = 1\n\n# Fog\n[fog]\nend = 9\n")
assert "mine = 1" in export(other)
assert export(other, force=True).startswith("[objects.")
assert "mine" not in other.read_text()
assert "\n\n# Fog\n[fog]\nend = 9\n" in other.read_text()
assert "\n]" not in other.read_text()
other.write_text("place = []\n")
with contextlib.suppress(RuntimeError):
    export(other)
assert other.read_text() == "place = []\n"

# When one of several like instances goes, the others keep their labels, and so what was added to them in the level.
labelled = sys.modules["kiln_level"].labelled
assert labelled({'"a"': ["two", "new"]}, {'"a"': "one", '"a" 2': "two", '"a" 3': "three"}) == {
    '"a"': "new",
    '"a" 2': "two",
}
