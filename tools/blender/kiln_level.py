"""A Blender add-on that writes a scene as a kiln level: File > Export > kiln level."""

import itertools
import json
import math
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import bpy
from bpy_extras.io_utils import ExportHelper, axis_conversion
from mathutils import Matrix

bl_info = {
    "name": "kiln level",
    "description": "Exports the scene's objects as a level, with each mesh once as FBX",
    "blender": (3, 4, 0),
    "location": "File > Export",
    "category": "Import-Export",
}

ENDING = ".level.toml"
# The next export replaces the placements whose headings have this, and drops such objects once nothing places them.
MARK = "# from Blender"
HEADING = r"\[\[?[\w\"'. \t-]+\]\]?[ \t]*(?:#.*)?$"


def keys_of(own_heading: str) -> str:
    """A pattern for the lines of a table, up to a heading that is not one of its own, and the comments above that."""
    return rf"(?:(?:[ \t]*(?:#.*)?\n)*[ \t]*(?:(?={own_heading})|(?!{HEADING}))[^\s#].*\n)*"


PLACEMENTS = re.compile(rf"(?m)(?:^\n)?^\[\[place\]\] {MARK}: (.*)\n" + keys_of(r"\[place\."))
OBJECTS = re.compile(rf"(?m)(?:^\n)?^\[objects\.\"?([\w-]+)\"?\] {MARK}\n" + keys_of(r"\[objects\.\"?\1\"?\."))
TO_Y_UP = axis_conversion(to_forward="-Z", to_up="Y").to_4x4()


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def numbers(values: Iterable[float]) -> str:
    return "[" + ", ".join(f"{round(value, 6) + 0.0:.7g}" for value in values) + "]"


def properties_of(owner: Any) -> str:
    """Its custom properties that are text or numbers, as a line, or nothing."""
    pairs = []
    for key, value in sorted(owner.items()):
        if isinstance(value, str):
            pairs.append(f"{quoted(key)} = {quoted(value)}")
        elif isinstance(value, int | float):
            pairs.append(f"{quoted(key)} = {value + 0}")
        elif hasattr(value, "to_list") and len(value) > 0:
            pairs.append(f"{quoted(key)} = {numbers(value.to_list())}")
    return f"properties = {{ {', '.join(pairs)} }}\n" if pairs else ""


def has_shear(matrix: Any) -> bool:
    rebuilt = Matrix.LocRotScale(*matrix.decompose())
    return any((rebuilt.col[axis] - matrix.col[axis]).length > 1e-4 * matrix.col[axis].length for axis in range(3))


def placement(name: str | None, source: Any, owner: Any, matrix: Any, metres_a_unit: float) -> str:
    """`owner` is what one selects: the source itself, or what instances it."""
    position, rotation, scale = (TO_Y_UP @ matrix @ TO_Y_UP.inverted()).decompose()
    text = f"\n[[place]] {MARK}: {quoted(owner.name)}\n" + (f"object = {quoted(name)}\n" if name else "")
    text += f"name = {quoted(source.name)}\nposition = {numbers(position * metres_a_unit)}\n"
    if (angles := numbers(round(math.degrees(angle), 4) for angle in rotation.to_euler("XYZ"))) != "[0, 0, 0]":
        text += f"rotation = {angles}\n"
    if numbers(scale) != "[1, 1, 1]":
        text += f"scale = {numbers(scale)}\n"
    return text + properties_of(source)


def stem_for(source: Any, materials: list[Any], is_sheared: bool) -> str:
    """What it is named unless another has that name."""
    if source.type != "MESH" or source.modifiers or is_sheared:
        return str(bpy.path.clean_name(source.name))
    others = [
        mine.name for mine, usual in zip(materials, source.data.materials, strict=False) if mine and mine != usual
    ]
    return str(bpy.path.clean_name("_".join([source.data.name, *others])))


def own_objects(level: str) -> set[str]:
    """The names in the manifest that no export has put there."""
    level = OBJECTS.sub("", level)
    key = r"[ \t]*[\"']?([\w-]+)[\"']?[ \t]*[=.\]]"
    table = re.search(r"(?m)^\[objects\].*\n" + keys_of("(?!)"), level)
    return {*re.findall(rf"(?m)^\[?objects\.{key}", level), *re.findall(rf"(?m)^{key}", table[0] if table else "")}


class Shapes:
    """A copy of each mesh that the scene shows, as it is after its modifiers, by its name in the manifest."""

    def __init__(self, level: str) -> None:
        self._taken = {name.lower() for name in own_objects(level)}
        self.meshes: dict[str, Any] = {}
        self._names: dict[object, str] = {}

    def name_for(self, shown: Any, shear: Any | None) -> str | None:
        """Nothing if it has no faces. A placement cannot shear, so a mesh that is sheared has that built in."""
        materials = [slot.material and slot.material.original for slot in shown.material_slots]
        key = (shown.data.as_pointer(), tuple(materials), shear and shear.freeze())
        if key not in self._names and shown.data.polygons:
            mesh = shown.data.copy()
            for slot, material in enumerate(materials[: len(mesh.materials)]):
                mesh.materials[slot] = material
            if shear:
                mesh.transform(shear)
                if shear.is_negative:
                    mesh.flip_normals()
            name = self._free_name(stem_for(shown.original, materials, shear is not None))
            self._names[key] = name
            self.meshes[name] = mesh
        return self._names.get(key)

    def _free_name(self, stem: str) -> str:
        """Unlike the others in any letter case."""
        names = (stem if number == 1 else f"{stem}_{number}" for number in itertools.count(1))
        name = next(name for name in names if name.lower() not in self._taken)
        self._taken.add(name.lower())
        return name


def write_fbx(context: Any, name: str, mesh: Any, path: Path) -> None:
    holder = bpy.data.objects.new(name, mesh)
    context.scene.collection.objects.link(holder)
    nodes = [node for paint in mesh.materials if paint and paint.node_tree for node in paint.node_tree.nodes]
    packed = any(node.type == "TEX_IMAGE" and node.image and node.image.packed_file for node in nodes)
    try:
        with context.temp_override(selected_objects=[holder]):
            bpy.ops.export_scene.fbx(
                filepath=str(path),
                use_selection=True,
                bake_anim=False,
                path_mode="COPY" if packed else "RELATIVE",
                embed_textures=packed,
            )
    finally:
        bpy.data.objects.remove(holder)


def merged(level: str, placements: list[str], models: dict[str, str], owners: set[str] | None) -> str:
    """With `owners`, an earlier export's placements stay unless they are of one of those."""
    level = PLACEMENTS.sub(lambda old: "" if owners is None or old[1] in owners else old[0], level)
    placed = set(re.findall(r"\bobject *= *[\"']([^\"']*)", level))
    level = OBJECTS.sub(lambda old: old[0] if old[1] in models or old[1] in placed else "", level).rstrip("\n") + "\n"
    for name in sorted(models.keys() - set(OBJECTS.findall(level))):
        level += f"\n[objects.{name}] {MARK}\nmodel = {quoted(models[name])}\n"
    return (level + "".join(sorted(placements))).lstrip("\n")


def export_level(context: Any, path: Path, selected_only: bool = False) -> int:
    """Writes the level, and its meshes into a folder beside it. Returns the count of placements."""
    old = path.read_bytes() if path.exists() else b""
    level = old.decode().replace("\r\n", "\n").rstrip("\n") + "\n"
    if re.search(r"(?m)^[ \t]*(?:place|objects)[ \t]*=", re.split(rf"(?m)^[ \t]*{HEADING}", level)[0]):
        raise ValueError("it lists its objects or placements in braces; write them under headings")
    shapes = Shapes(level)
    metres_a_unit = 1.0 if context.scene.unit_settings.system == "NONE" else context.scene.unit_settings.scale_length
    folder = path.with_name(path.name.removesuffix(ENDING) + "_meshes")
    owners = {quoted(chosen.name) for chosen in context.selected_objects} if selected_only else None
    placements = []
    models = {}
    try:
        for instance in context.evaluated_depsgraph_get().object_instances:
            shown, matrix = instance.object, instance.matrix_world.copy()
            owner = (instance.parent if instance.is_instance else shown).original
            if not owner.visible_get() or matrix.determinant() == 0:
                continue
            # What is not selected is named too, so that each mesh has the name that a whole export gives it.
            shear = matrix.to_3x3().to_4x4() if shown.type == "MESH" and has_shear(matrix) else None
            name = shapes.name_for(shown, shear) if shown.type == "MESH" and instance.show_self else None
            is_marker = shown.type == "EMPTY" and shown.instance_type == "NONE"
            if (name or is_marker) and (owners is None or quoted(owner.name) in owners):
                matrix = Matrix.Translation(matrix.translation) if shear else matrix
                placements.append(placement(name, shown.original, owner, matrix, metres_a_unit))
                if name:
                    models[name] = f"{folder.name}/{name}.fbx"
        folder.mkdir(parents=True, exist_ok=True)
        for name in models:
            write_fbx(context, name, shapes.meshes[name], folder / f"{name}.fbx")
    finally:
        bpy.data.batch_remove(list(shapes.meshes.values()))

    text = merged(level, placements, models, owners)
    staged = path.with_name(f".{path.name}.new")
    staged.write_text(text, encoding="utf-8", newline="\r\n" if b"\r\n" in old else "\n")
    os.replace(staged, path)
    return len(placements)


class ExportLevel(bpy.types.Operator, ExportHelper):  # type: ignore[misc]
    """Write the visible objects as a kiln level. What else the file has is kept"""

    bl_idname = "export_scene.kiln_level"
    bl_label = "Export kiln level"
    filename_ext = ENDING
    check_extension = None
    selected_only: bpy.props.BoolProperty(name="Selected only")  # type: ignore[valid-type]

    def execute(self, context: Any) -> set[str]:
        path = Path(bpy.path.abspath(self.filepath))
        path = path.with_name(path.name.removesuffix(".toml").removesuffix(".level") + ENDING)
        mode = context.object.mode if context.object else "OBJECT"
        try:
            # A mesh that is being edited has no faces to be read.
            if mode != "OBJECT":
                bpy.ops.object.mode_set(mode="OBJECT")
            self.report({"INFO"}, f"{export_level(context, path, self.selected_only)} placements in {path.name}")
        except (OSError, ValueError) as error:
            self.report({"ERROR"}, f"{path.name} was not written: {error}")
            return {"CANCELLED"}
        finally:
            if mode != "OBJECT":
                bpy.ops.object.mode_set(mode=mode)
        return {"FINISHED"}


def add_to_menu(menu: Any, _context: Any) -> None:
    menu.layout.operator(ExportLevel.bl_idname, text=f"kiln level ({ENDING})")


def register() -> None:
    bpy.utils.register_class(ExportLevel)
    bpy.types.TOPBAR_MT_file_export.append(add_to_menu)


def unregister() -> None:
    bpy.types.TOPBAR_MT_file_export.remove(add_to_menu)
    bpy.utils.unregister_class(ExportLevel)
