"""Small homes, written in 3D-FRONT's own format."""

import json

import numpy as np
import shapely
import trimesh
from hypothesis import strategies as st
from PIL import Image

from engine.scenes.cameras.candidates import Shot, level_camera
from engine.scenes.cameras.sight import Sight
from engine.scenes.formats.front.load import load_front
from engine.scenes.geometry import level_triangles

RECTANGLE = ((0, 0), (5, 0), (5, 4), (0, 4))
L_SHAPE = ((0, 0), (7, 0), (7, 3), (3, 3), (3, 7), (0, 7))
HALF_TURN = (0, 1, 0, 0)
JUNK = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4)


class Home:
    def __init__(self, root):
        self.path = root / "3D-FRONT" / "home.json"
        self.models, self.textures = root / "3D-FUTURE-model", root / "3D-FRONT-texture"
        for folder in (self.path.parent, self.models, self.textures):
            folder.mkdir(parents=True)
        self.data = {"furniture": [], "mesh": [], "material": [], "scene": {"room": []}}
        self.labels = []

    def room(self, kind="Bedroom", corners=RECTANGLE, floor=0.0, height=2.6, having=("Floor", "Ceiling", "WallInner")):
        """Corners run so that the walls face in."""
        room = {"type": kind, "instanceid": f"{kind}-{len(self.data['scene']['room'])}", "children": []}
        self.data["scene"]["room"].append(room)
        for name, level in (("Floor", floor), ("Ceiling", floor + height)):
            if name in having:
                self.mesh(room, name, level_triangles(shapely.Polygon(corners), level))
        if "WallInner" in having:
            for start, end in zip(corners, (*corners[1:], corners[0]), strict=True):
                self.mesh(room, "WallInner", upright(start, end, floor, floor + height))
        return room

    def room_with_opening(self, lining, bottom, top):
        """A RECTANGLE with a hole from x = 2 to 3 in the wall at z = 0."""
        room = self.room(having=("Floor", "Ceiling"))
        walls = [
            upright(a, b, 0, 2.6)
            for a, b in zip(((3, 0), *RECTANGLE[1:], (0, 0)), (*RECTANGLE[1:], (0, 0), (2, 0)), strict=True)
        ]
        walls += [upright((2, 0), (3, 0), 0, bottom), upright((2, 0), (3, 0), top, 2.6)]
        self.mesh(room, "WallInner", np.concatenate(walls))
        self.mesh(room, lining, np.concatenate([upright((x, 0), (x, -0.2), bottom, top) for x in (2, 3)]))
        return room

    def mesh(self, room, kind, triangles, **fields):
        corners = np.reshape(triangles, (-1, 3))
        mesh = {
            "uid": f"mesh-{len(self.data['mesh'])}",
            "type": kind,
            "xyz": corners.ravel().tolist(),
            "uv": corners[:, ::2].ravel().tolist(),
            "faces": list(range(len(corners))),
            **fields,
        }
        self.data["mesh"].append(mesh)
        room["children"].append({"ref": mesh["uid"], "instanceid": f"mesh/{mesh['uid']}"})
        return mesh

    def floor_material(self, **fields):
        """Gives the first room's floor this material."""
        self.data["material"].append({"uid": "finish", **fields})
        self.data["mesh"][0]["material"] = "finish"

    def model(self, jid, size=(1, 0.6, 1), paint="red", group="solid_001", **labels):
        """A box that stands on y = 0."""
        box = trimesh.creation.box(size)
        lines = [f"v {x} {y + size[1] / 2} {z}" for x, y, z in box.vertices]
        lines += ["vt 0.5 0.5", f"g {group}", *(f"f {a}/1 {b}/1 {c}/1" for a, b, c in box.faces + 1)]
        folder = self.models / jid
        folder.mkdir(exist_ok=True)
        (folder / "raw_model.obj").write_text("\n".join(lines))
        Image.new("RGB", (32, 32), paint).save(folder / "texture.png")
        if labels:
            self.labels.append({"model_id": jid, **labels})
        return folder

    def place(self, room, jid, pos=(2, 0, 2), rot=(0, 0, 0, 1), scale=(1, 1, 1), **entry):
        uid = f"{len(self.data['furniture'])}/model"
        self.data["furniture"].append({"uid": uid, "jid": jid, **entry})
        child = {"ref": uid, "instanceid": f"furniture/{uid[:-6]}", "pos": pos, "rot": rot, "scale": scale}
        room["children"].append(child)
        return child["instanceid"]

    def save(self):
        self.path.write_text(json.dumps(self.data))
        (self.models / "model_info.json").write_text(json.dumps(self.labels))
        return self.path, self.models, self.textures

    def load(self):
        return load_front(*self.save())


def upright(start, end, bottom, top):
    a, b, c, d = ((x, y, z) for (x, z), y in ((start, bottom), (end, bottom), (end, top), (start, top)))
    return np.array([[a, b, c], [a, c, d]], dtype=float)


def furnished(home):
    """A living room and, apart from it, a bedroom."""
    living = home.room("LivingRoom")
    bedroom = home.room("MasterBedroom", [(x + 5.24, z) for x, z in RECTANGLE])
    home.model("sofa", (2, 0.8, 0.9), "red", category="Loveseat Sofa", style="Modern", colour="Red")
    home.model("table", (1, 0.4, 0.6), "green", category="Tea Table", material="Marble")
    home.model("bed", (1.8, 0.6, 2), "blue", category="Double Bed")
    home.place(living, "sofa", (2.5, 0, 0.5))
    home.place(living, "table", (2.5, 0, 1.8))
    home.place(bedroom, "bed", (7.7, 0, 1.05))
    return home


def facing_the_back_wall(renderer, scene):
    """The view and pixels of a RECTANGLE, wherever it lies, from 1.3 m up by the front wall. +X is on the right."""
    room = min(scene.rooms, key=lambda room: room.floor)
    left, back, _, _ = np.round(room.outline.bounds, 1)
    shot = Shot(room, level_camera(np.array([left + 2.5, 1.3, back + 3.7]), -np.pi / 2, 75))
    ((view, picture),) = renderer.photograph(Sight(scene), [shot], (160, 120))
    return view, np.array(picture, dtype=int)


def damage(tree, data):
    """Replaces one value, at any depth of a JSON tree, with junk that Hypothesis draws."""
    holder, key = tree, data.draw(st.sampled_from(list(tree)))
    while isinstance(inner := holder[key], dict | list) and inner and data.draw(st.integers(0, 9)) < 9:
        holder, key = inner, data.draw(st.sampled_from(list(inner) if isinstance(inner, dict) else range(len(inner))))
    holder[key] = data.draw(JUNK | st.lists(JUNK, max_size=3))
