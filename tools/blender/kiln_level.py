"""A Blender add-on that writes a scene as a kiln level: File > Export > kiln level."""

import hashlib
import itertools
import json
import math
import os
import re
from array import array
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
# The next export updates the placements whose headings have this, and drops such objects once nothing places them.
MARK = "# from Blender"
HEADING = r"\[\[?[\w\"'. \t-]+\]\]?[ \t]*(?:#.*)?$"


def keys_of(own_heading: str) -> str:
    """A pattern for the lines of a table, up to a heading that is not one of its own, and the comments above that."""
    return rf"(?:(?:[ \t]*(?:#.*)?\n)*[ \t]*(?:(?={own_heading})|(?!{HEADING}))[^\s#].*\n)*"


PLACEMENTS = re.compile(rf"(?m)(?:^\n)?^\[\[place\]\] {MARK}: (.*)\n" + keys_of(r"\[place\."))
OBJECTS = re.compile(rf"(?m)(?:^\n)?^\[objects\.\"?([\w-]+)\"?\] {MARK}\n" + keys_of(r"\[objects\.\"?\1\"?\."))
KEY = re.compile(r"[ \t]*[\"']?([\w-]+)[\"']?[ \t]*[.=]|[ \t]*\[place\.[\"']?([\w-]+)")
# In the folder of the meshes: each placement as Blender last gave it, which is the base of a three-way merge.
RECORD = "exported.json"
# The Principled BSDF's inputs, by their names before and since Blender 4.0, and kiln's names for them.
TEXTURE_INPUTS = {
    "Base Color": "base_color",
    "Alpha": "opacity",
    "Metallic": "metallic",
    "Roughness": "roughness",
    "Emission": "emissive",
    "Emission Color": "emissive",
}
EXTENSION_INPUTS = {
    "Anisotropic": "anisotropy",
    "IOR": "ior",
    "Transmission": "transmission",
    "Transmission Weight": "transmission",
    "Clearcoat": "clearcoat",
    "Coat Weight": "clearcoat",
    "Clearcoat Roughness": "clearcoat_roughness",
    "Coat Roughness": "clearcoat_roughness",
    "Sheen": "sheen_color",
    "Sheen Weight": "sheen_color",
    "Sheen Roughness": "sheen_roughness",
}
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


def placement(name: str | None, source: Any, matrix: Any, metres_a_unit: float) -> str:
    """Returns the lines of a placement's table, without its heading."""
    position, rotation, scale = (TO_Y_UP @ matrix @ TO_Y_UP.inverted()).decompose()
    text = f"object = {quoted(name)}\n" if name else ""
    text += f"name = {quoted(source.name)}\nposition = {numbers(position * metres_a_unit)}\n"
    if (angles := numbers(round(math.degrees(angle), 4) for angle in rotation.to_euler("XYZ"))) != "[0, 0, 0]":
        text += f"rotation = {angles}\n"
    if numbers(scale) != "[1, 1, 1]":
        text += f"scale = {numbers(scale)}\n"
    return text + properties_of(source)


def stem_for(source: Any, materials: list[Any], is_sheared: bool) -> str:
    """Returns the name for an object's exported mesh, before it is made unique."""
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


def digest_of(mesh: Any) -> bytes:
    """A hash of all that an export holds of a mesh."""
    if hasattr(mesh, "calc_normals_split"):
        mesh.calc_normals_split()
    fields = [
        (mesh.vertices, "co", "f", 3),
        (mesh.loops, "vertex_index", "i", 1),
        (mesh.loops, "normal", "f", 3),
        (mesh.polygons, "loop_total", "i", 1),
        (mesh.polygons, "material_index", "i", 1),
        *((layer.data, "uv", "f", 2) for layer in mesh.uv_layers),
        *((layer.data, "color", "f", 4) for layer in mesh.color_attributes),
    ]
    digest = hashlib.sha256()
    for items, name, kind, width in fields:
        values = array(kind, bytes(4 * width * len(items)))
        items.foreach_get(name, values)
        digest.update(values)
    return digest.digest()


class Shapes:
    """A copy of each mesh that the scene shows, as it is after its modifiers, by its name in the manifest."""

    def __init__(self, taken: Iterable[str]) -> None:
        self._taken = {name.lower() for name in taken}
        self.meshes: dict[str, Any] = {}
        # Those in `meshes`, and those that turned out to equal one of them.
        self.copies: list[Any] = []
        self._names: dict[object, str] = {}

    def name_for(self, shown: Any, shear: Any | None) -> str | None:
        """Nothing if it has no faces. A placement cannot shear, so a mesh that is sheared has that built in."""
        materials = [slot.material and slot.material.original for slot in shown.material_slots]
        key = (shown.data.as_pointer(), tuple(materials), shear and shear.freeze())
        if key not in self._names and shown.data.polygons:
            mesh = shown.data.copy()
            self.copies.append(mesh)
            for slot, material in enumerate(materials[: len(mesh.materials)]):
                mesh.materials[slot] = material
            if shear:
                mesh.transform(shear)
                if shear.is_negative:
                    mesh.flip_normals()
            # Each object with modifiers has a mesh of its own, though linked objects often get equal ones.
            content = (shown.original.data, tuple(materials), digest_of(mesh)) if shown.original.modifiers else key
            if content not in self._names:
                self._names[content] = self._free_name(stem_for(shown.original, materials, shear is not None))
                self.meshes[self._names[content]] = mesh
            self._names[key] = self._names[content]
        return self._names.get(key)

    def _free_name(self, stem: str) -> str:
        """Unlike the others in any letter case."""
        names = (stem if number == 1 else f"{stem}_{number}" for number in itertools.count(1))
        name = next(name for name in names if name.lower() not in self._taken)
        self._taken.add(name.lower())
        return name


def source_of(socket: Any) -> Any | None:
    """The output that feeds an input, past any reroutes."""
    output = socket.links[0].from_socket if socket.is_linked else None
    return source_of(output.node.inputs[0]) if output and output.node.type == "REROUTE" else output


def factors_of(node: Any) -> list[Any]:
    """The two inputs of a node that multiplies them, or else nothing."""
    inputs = [socket for socket in node.inputs if socket.enabled]
    if node.type == "MATH" and node.operation == "MULTIPLY":
        return inputs
    is_product = (
        node.type in ("MIX", "MIX_RGB")
        and node.blend_type == "MULTIPLY"
        and getattr(node, "data_type", "RGBA") == "RGBA"
    )
    return inputs[1:] if is_product and not inputs[0].is_linked and inputs[0].default_value == 1 else []


def color_of(value: Any) -> list[float]:
    return [value] * 3 if isinstance(value, float) else list(value)[:3]


def is_mapped_by_uvs(image: Any) -> bool:
    """Returns whether an image node reads UVs, directly or through one constant Mapping node of type Point."""
    output = source_of(image.inputs["Vector"])
    if output and output.node.type == "MAPPING":
        if output.node.vector_type != "POINT" or any(socket.is_linked for socket in output.node.inputs[1:]):
            return False
        output = source_of(output.node.inputs["Vector"])
    return bool(image.projection == "FLAT" and (output is None or output.name == "UV"))


class InputReader:
    """Reads what feeds a shader's input as a constant times one image, or one channel of an image."""

    def __init__(self, socket: Any) -> None:
        self.factor = [1.0, 1.0, 1.0]
        self.image: Any | None = None
        self.channel: str | None = None
        self.has_vertex_colors = False
        self.is_understood = True
        self._read(socket)

    def _read(self, socket: Any) -> None:
        output = source_of(socket)
        if output is None or output.node.type in ("RGB", "VALUE"):
            self.factor = [a * b for a, b in zip(self.factor, color_of((output or socket).default_value), strict=True)]
        elif output.node.type == "TEX_IMAGE" and self.image is None:
            self.image, self.channel = output.node, "a" if output.name == "Alpha" else self.channel
            self.is_understood &= is_mapped_by_uvs(output.node)
        elif (
            output.node.type in ("SEPRGB", "SEPXYZ", "SEPARATE_COLOR") and getattr(output.node, "mode", "RGB") == "RGB"
        ):
            self.channel = "rgb"[list(output.node.outputs).index(output)]
            self._read(output.node.inputs[0])
        elif factors := factors_of(output.node):
            for factor in factors:
                self._read(factor)
        elif output.node.type in ("VERTEX_COLOR", "ATTRIBUTE"):
            self.has_vertex_colors = True
        else:
            self.is_understood = False

    def fits(self, role: str) -> bool:
        """Returns whether kiln can feed that role in this way."""
        channels = {"metallic": "rgba", "roughness": "rgba", "opacity": "a"}.get(role, "")
        has_right_colors = role in ("base_color", "opacity") or not self.has_vertex_colors
        return self.is_understood and has_right_colors and (self.channel or "") in channels

    def uv_set(self) -> str:
        """The name of the UV map that the image reads, if a node names one."""
        output = self.image and source_of(self.image.inputs["Vector"])
        if output and output.node.type == "MAPPING":
            output = source_of(output.node.inputs["Vector"])
        return str(output.node.uv_map) if output and output.node.type == "UVMAP" else ""


class Materials:
    """Copies of materials, wired as the FBX exporter expects. What FBX has no field for is in custom properties."""

    def __init__(self) -> None:
        self.copies: dict[Any, Any] = {}
        # The copies whose base colour reads vertex colours.
        self.vertex_colored: set[Any] = set()
        self.warnings: list[str] = []

    def copy_of(self, original: Any) -> Any:
        if original not in self.copies:
            material = self.copies[original] = original.copy()
            material["kiln_name"] = original.name
            material["kiln_two_sided"] = int(not original.use_backface_culling)
            if output := material.use_nodes and material.node_tree.get_output_node("ALL"):
                self._read_nodes(material, output)
        return self.copies[original]

    def _read_nodes(self, material: Any, output: Any) -> None:
        surface = source_of(output.inputs["Surface"])
        if surface and surface.node.type == "BSDF_PRINCIPLED":
            self._read_alpha(material, surface.node)
            self._read_textures(material, surface.node)
            self._read_extensions(material, surface.node)
        else:
            self._warn(material, output.inputs["Surface"])
        for socket in (output.inputs["Volume"], output.inputs["Displacement"]):
            if socket.is_linked:
                self._warn(material, socket)

    def _warn(self, material: Any, socket: Any) -> None:
        name = quoted(material["kiln_name"])
        self.warnings.append(f"the input {socket.name} of material {name} is not exported as it is; bake it")

    def _read_alpha(self, material: Any, shader: Any) -> None:
        # Before 4.2, EEVEE ignores the alpha of a material whose blend mode is Opaque.
        has_modes = bpy.app.version < (4, 2) and bpy.context.scene.render.engine == "BLENDER_EEVEE"
        is_solid = not shader.inputs["Alpha"].is_linked and shader.inputs["Alpha"].default_value >= 1
        if is_solid or (has_modes and material.blend_method == "OPAQUE"):
            material["kiln_alpha"] = "opaque"
        elif getattr(material, "blend_method", None) == "CLIP":
            material["kiln_alpha"], material["kiln_alpha_cutoff"] = "cutout", material.alpha_threshold

    def _read_textures(self, material: Any, shader: Any) -> None:
        normals = source_of(shader.inputs["Normal"])
        sockets = {role: shader.inputs[name] for name, role in TEXTURE_INPUTS.items() if name in shader.inputs}
        if normals and normals.node.type == "NORMAL_MAP" and normals.node.space == "TANGENT":
            sockets["normal"] = normals.node.inputs["Color"]
        elif normals:
            self._warn(material, shader.inputs["Normal"])
        for role, socket in sockets.items():
            if not socket.is_linked:
                continue
            found = InputReader(socket)
            if found.has_vertex_colors and found.fits(role):
                self.vertex_colored.add(material)
            if not found.fits(role):
                self._warn(material, socket)
            elif found.image:
                material.node_tree.links.new(found.image.outputs["Color"], socket)
                material[f"kiln_{role}_factor"], material[f"kiln_{role}_uv_set"] = found.factor, found.uv_set()
                material[f"kiln_{role}_filter"] = "nearest" if found.image.interpolation == "Closest" else "linear"
                # Without a channel, kiln takes an opacity from the image's alpha if it has one.
                if found.channel and role in ("metallic", "roughness"):
                    material[f"kiln_{role}_channel"] = found.channel
            else:
                socket.default_value = [*found.factor, 1.0] if socket.type == "RGBA" else found.factor[0]

    def _read_extensions(self, material: Any, shader: Any) -> None:
        values = {key: shader.inputs[name] for name, key in EXTENSION_INPUTS.items() if name in shader.inputs}
        for socket in (shader.inputs.get(name) for name in ("Subsurface", "Subsurface Weight")):
            if socket and (socket.is_linked or socket.default_value > 0):
                self._warn(material, socket)
        for keys in (
            ["transmission", "ior"],
            ["clearcoat", "clearcoat_roughness"],
            ["sheen_color", "sheen_roughness"],
            ["anisotropy"],
        ):
            sockets = {key: values[key] for key in keys if key in values}
            for socket in sockets.values():
                if socket.is_linked:
                    self._warn(material, socket)
            if sockets[keys[0]].default_value > 0:
                for key in keys:
                    material[f"kiln_{key}"] = sockets[key].default_value if key in sockets else 0.5


def staged(path: Path) -> Path:
    return path.with_name(f".new.{path.name}")


def commit(path: Path) -> None:
    """Renames the staged file into place once it is on the disk, so that a power cut leaves the old or the new."""
    with staged(path).open("r+b") as file:
        os.fsync(file.fileno())
    os.replace(staged(path), path)


def write_fbx(context: Any, name: str, mesh: Any, materials: Materials, path: Path) -> None:
    for slot, material in enumerate(mesh.materials):
        mesh.materials[slot] = material and materials.copy_of(material)
    # kiln multiplies the base colour by any vertex colours, and Blender only where a node reads them.
    if mesh.color_attributes and any(mesh.materials) and materials.vertex_colored.isdisjoint(mesh.materials):
        materials.warnings.append(f"no material of {quoted(name)} reads its vertex colours, so they are left out")
        while mesh.color_attributes:
            mesh.color_attributes.remove(mesh.color_attributes[0])
    holder = bpy.data.objects.new(name, mesh)
    context.scene.collection.objects.link(holder)
    nodes = [node for one in mesh.materials if one and one.node_tree for node in one.node_tree.nodes]
    packed = any(node.type == "TEX_IMAGE" and node.image and node.image.packed_file for node in nodes)
    try:
        with context.temp_override(selected_objects=[holder]):
            bpy.ops.export_scene.fbx(
                filepath=str(staged(path)),
                use_selection=True,
                bake_anim=False,
                use_custom_props=True,
                path_mode="COPY" if packed else "RELATIVE",
                embed_textures=packed,
            )
    finally:
        bpy.data.objects.remove(holder)


def values_of(lines: str) -> dict[str, str]:
    """A placement's lines, by their keys. `on_ground` goes with `position`, whose meaning it changes."""
    values: dict[str, str] = {}
    key, in_subtable = "", False
    for line in lines.splitlines(keepends=True):
        if (found := KEY.match(line)) and (found[2] or not in_subtable):
            key, in_subtable = (found[1] or found[2]).replace("on_ground", "position"), bool(found[2])
        values[key] = values.get(key, "") + line
    return values


def meaning(lines: str) -> list[str | float]:
    """The words and numbers of a value, however they are spaced and commented."""
    words = re.findall(r"\"(?:\\.|[^\"\\])*\"|'[^']*'|#.*|[^\s,=\[\]{}#]+", lines)
    is_number = re.compile(r"[-+]?\d+(\.\d+)?([eE][-+]?\d+)?").fullmatch
    return [float(word) if is_number(word) else word.strip("\"'") for word in words if not word.startswith("#")]


def is_same(one: str, other: str) -> bool:
    return sorted(map(str, map(meaning, values_of(one).values()))) == sorted(
        map(str, map(meaning, values_of(other).values()))
    )


def owner_of(label: str) -> str:
    """A label is the quoted name of what one selects in Blender; and for an instance, more that tells it apart."""
    found = re.match(r"\"(?:\\.|[^\"\\])*\"", label)
    return found[0] if found else label


def labelled(instances: dict[str, list[str]], base: dict[str, str]) -> dict[str, str]:
    """Numbers the placements that share a label. One that is as it was last exported keeps its number."""
    earlier = {(re.sub(r" \d+$", "", label), lines): label for label, lines in base.items()}
    placements = {}
    for label, group in instances.items():
        changed = []
        for lines in group:
            if known := earlier.pop((label, lines), None):
                placements[known] = lines
            else:
                changed.append(lines)
        numbered = [label, *(f"{label} {number}" for number in range(2, len(group) + 1))]
        placements.update(zip([free for free in numbered if free not in placements], changed, strict=False))
    return placements


class Merge:
    """Merges an export into a level, key by key, so that what was changed there since the last export stays."""

    def __init__(self, base: dict[str, str], exported: dict[str, str], owners: set[str] | None, force: bool) -> None:
        """With `owners`, only their placements are exported. With `force`, Blender's values replace the level's."""
        self.base, self.exported, self.owners, self.force = base, exported, owners, force
        self.record = {label: lines for label, lines in base.items() if not self.covers(label)} | exported
        self.warnings: list[str] = []
        # Whether anything is lost that may have been a person's work.
        self.replaces_edits = False

    def covers(self, label: str) -> bool:
        return self.owners is None or owner_of(label) in self.owners

    def apply(self, level: str) -> str:
        new = dict(self.exported)
        level = PLACEMENTS.sub(lambda old: self.updated(old, new) if self.covers(old[1].strip()) else old[0], level)
        added = ""
        for label, lines in sorted(new.items()):
            if label in self.base and not self.force:
                self.warnings.append(f"{label} was deleted in the level, and stays deleted")
            else:
                added += f"\n[[place]] {MARK}: {label}\n{lines}"
        return level.rstrip("\n") + "\n" + added

    def updated(self, old: re.Match[str], new: dict[str, str]) -> str:
        label = old[1].strip()
        heading, own = old[0][: old.end(1) - old.start() + 1], old[0][old.end(1) - old.start() + 1 :]
        exported, base = new.pop(label, None), self.base.get(label)
        if exported is not None and base is not None and not self.force:
            return heading + self.merged_keys(label, values_of(base), values_of(own), values_of(exported))
        if not is_same(own, base or exported or ""):
            self.replaces_edits = True
            fate = "replaced" if exported else "removed"
            self.warnings.append(f"{label} may have been edited in the level, and is {fate}")
        return "" if exported is None else heading + exported

    def merged_keys(self, label: str, base: dict[str, str], own: dict[str, str], exported: dict[str, str]) -> str:
        merged, recorded = dict(own), dict(exported)
        for key in [*exported, *(key for key in base if key not in exported)]:
            old, mine, new = (meaning(values.get(key, "")) for values in (base, own, exported))
            if mine == old and new != old:
                merged[key] = exported.get(key, "")
            elif new not in (old, mine):
                # The base stays, so that this is said again until it is settled.
                recorded[key] = base.get(key, "")
                self.warnings.append(f"the {key} of {label} was changed both here and in the level, whose value stays")
        self.record[label] = "".join(recorded.values())
        return "".join(sorted(merged.values(), key=lambda lines: lines.lstrip().startswith("[")))


def with_objects(level: str, models: dict[str, str]) -> str:
    """Adds the exported meshes to the manifest, and takes out those of earlier exports that nothing places."""
    placed = set(re.findall(r"\bobject *= *[\"']([^\"']*)", level))
    level = OBJECTS.sub(lambda old: old[0] if old[1] in models or old[1] in placed else "", level).rstrip("\n") + "\n"
    for name in sorted(models.keys() - set(OBJECTS.findall(level))):
        level += f"\n[objects.{name}] {MARK}\nmodel = {quoted(models[name])}\n"
    return level.lstrip("\n")


def set_aside(path: Path, content: bytes) -> Path:
    copies = (path.with_name(f"{path.name}.conflict" + (f"_{n}" if n > 1 else "")) for n in itertools.count(1))
    copy = next(copy for copy in copies if not copy.exists())
    staged(copy).write_bytes(content)
    commit(copy)
    return copy


def export_level(context: Any, path: Path, selected_only: bool = False, force: bool = False) -> tuple[int, list[str]]:
    """Writes the level, and its meshes into a folder beside it. Returns the count of placements, and any warnings."""
    old = path.read_bytes() if path.exists() else b""
    level = old.decode().replace("\r\n", "\n").rstrip("\n") + "\n"
    if re.search(r"(?m)^[ \t]*(?:place|objects)[ \t]*=", re.split(rf"(?m)^[ \t]*{HEADING}", level)[0]):
        raise ValueError("it lists its objects or placements in braces; write them under headings")
    metres_a_unit = 1.0 if context.scene.unit_settings.system == "NONE" else context.scene.unit_settings.scale_length
    folder = path.with_name(path.name.removesuffix(ENDING) + "_meshes")
    record = json.loads((folder / RECORD).read_bytes()) if (folder / RECORD).exists() else {}
    own_meshes = {*record.get("meshes", []), *OBJECTS.findall(level)}
    shapes = Shapes(own_objects(level) | {file.stem for file in folder.glob("*.fbx")} - own_meshes)
    owners = {quoted(chosen.name) for chosen in context.selected_objects} if selected_only else None
    instances: dict[str, list[str]] = {}
    materials = Materials()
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
                label = quoted(owner.name) + (f" {quoted(shown.original.name)}" if instance.is_instance else "")
                instances.setdefault(label, []).append(placement(name, shown.original, matrix, metres_a_unit))
                if name:
                    models[name] = f"{folder.name}/{name}.fbx"
        folder.mkdir(parents=True, exist_ok=True)
        for name in models:
            write_fbx(context, name, shapes.meshes[name], materials, folder / f"{name}.fbx")
    finally:
        bpy.data.batch_remove([*shapes.copies, *materials.copies.values()])

    # A level with nothing from Blender in it is a new one, whatever an earlier one of its name had.
    base = record.get("placements", {}) if MARK in level else {}
    placements = labelled(instances, base)
    merge = Merge(base, placements, owners, force)
    text = with_objects(merge.apply(with_objects(level, models)), models)
    if merge.replaces_edits:
        merge.warnings.append(f"the level as it was is kept in {set_aside(path, old).name}")
    staged(path).write_text(text, encoding="utf-8", newline="\r\n" if b"\r\n" in old else "\n")
    record = {"meshes": sorted(own_meshes | models.keys()), "placements": merge.record}
    staged(folder / RECORD).write_text(json.dumps(record, indent=1, sort_keys=True) + "\n", newline="\n")
    for file in [*(folder / f"{name}.fbx" for name in models), path, folder / RECORD]:
        commit(file)
    return len(placements), materials.warnings + merge.warnings


class ExportLevel(bpy.types.Operator, ExportHelper):  # type: ignore[misc]
    """Write the visible objects as a kiln level. What else the file has is kept"""

    bl_idname = "export_scene.kiln_level"
    bl_label = "Export kiln level"
    filename_ext = ENDING
    check_extension = None
    selected_only: bpy.props.BoolProperty(name="Selected only")  # type: ignore[valid-type]

    force: bpy.props.BoolProperty(name="Replace edits made in the level")  # type: ignore[valid-type]

    def execute(self, context: Any) -> set[str]:
        path = Path(bpy.path.abspath(self.filepath))
        path = path.with_name(path.name.removesuffix(".toml").removesuffix(".level") + ENDING)
        mode = context.object.mode if context.object else "OBJECT"
        try:
            # A mesh that is being edited has no faces to be read.
            if mode != "OBJECT":
                bpy.ops.object.mode_set(mode="OBJECT")
            count, warnings = export_level(context, path, self.selected_only, self.force)
            self.report({"INFO"}, f"{count} placements in {path.name}")
            for warning in warnings:
                self.report({"WARNING"}, warning)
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
