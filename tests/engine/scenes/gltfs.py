"""Small glTF files, written by hand so that any corner of the standard can be reached."""

import base64
import io
import json
import struct

import numpy as np
import trimesh

from engine.scenes.formats.glb import load_glb
from engine.scenes.formats.gltf.schema import COMPONENTS

RED, GREEN, BLUE, GREY = (0.8, 0.02, 0.02, 1), (0.02, 0.8, 0.02, 1), (0.02, 0.02, 0.8, 1), (0.5, 0.5, 0.5, 1)
TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
# A poster 2 m square that faces +Z. Its texture's top left corner is at its own.
POSTER = np.array([[1.5, 0.3, 1], [3.5, 0.3, 1], [3.5, 2.3, 1], [1.5, 2.3, 1]], "f4")
POSTER_UV = np.array([[0, 1], [1, 1], [1, 0], [0, 0]], "f4")
QUAD = np.array([0, 1, 2, 0, 2, 3], "u2")


class Gltf:
    def __init__(self, folder):
        self.folder, self.binary = folder, b""
        self.tree = {"asset": {"version": "2.0"}, "scenes": [{"nodes": []}]}

    def add(self, kind, **entry):
        self.tree.setdefault(kind, []).append(entry)
        return len(self.tree[kind]) - 1

    def view(self, content, **fields):
        start = len(self.binary)
        self.binary += content + bytes(-len(content) % 4)
        return self.add("bufferViews", **{"buffer": 0, "byteOffset": start, "byteLength": len(content), **fields})

    def accessor(self, values, stored=True, **fields):
        rows = values.reshape(len(values), -1)
        component = next(number for number, dtype in COMPONENTS.items() if rows.dtype == dtype)
        where = {"bufferView": self.view(rows.tobytes())} if stored else {}
        shape = {"componentType": component, "count": len(rows), "type": TYPES[rows.shape[1]]}
        return self.add("accessors", **shape | where | fields)

    def texture(self, image, kind="PNG", **sampler):
        image.save(encoded := io.BytesIO(), kind)
        source = self.add("images", bufferView=self.view(encoded.getvalue()))
        return self.add("textures", source=source, sampler=self.add("samplers", **sampler))

    def material(self, colour=(1, 1, 1, 1), texture=None, **fields):
        pbr = {"baseColorFactor": colour} | ({"baseColorTexture": texture} if texture else {})
        return self.add("materials", pbrMetallicRoughness=pbr, **fields)

    def primitive(self, indices=QUAD, **fields):
        """Capitals name attributes, as arrays or accessors. By default it is the poster."""
        given = {"POSITION": POSTER} | {name: fields.pop(name) for name in list(fields) if name.isupper()}
        attributes = {name: a if isinstance(a, int) else self.accessor(a) for name, a in given.items()}
        index = {} if indices is None else {"indices": indices if isinstance(indices, int) else self.accessor(indices)}
        return {"attributes": attributes, **index, **fields}

    def place(self, primitive, name="poster", **fields):
        node = self.add("nodes", name=name, mesh=self.add("meshes", primitives=[primitive]), **fields)
        self.tree["scenes"][0]["nodes"].append(node)
        return node

    def solid(self, mesh, name="", colour=GREY, **fields):
        corners = np.ravel(mesh.faces).astype("u4")
        primitive = self.primitive(corners, POSITION=np.array(mesh.vertices, "f4"), material=self.material(colour))
        return self.place(primitive, name, **fields)

    def box(self, low, high, name="", colour=GREY, **fields):
        return self.solid(trimesh.creation.box(bounds=[low, high]), name, colour, **fields)

    def room(self, x=0, floor=0, walls="nsew", ceiling=False, height=2.6):
        """5 m by 4 m, from (x, 0)."""
        top = floor + height
        self.box((x, floor - 0.1, 0), (x + 5, floor, 4))
        sides = {"n": (-0.1, -0.1, 5.1, 0), "s": (-0.1, 4, 5.1, 4.1), "w": (-0.1, 0, 0, 4), "e": (5, 0, 5.1, 4)}
        for left, back, right, front in map(sides.get, walls):
            self.box((x + left, floor, back), (x + right, top, front))
        if ceiling:
            self.box((x, top, 0), (x + 5, top + 0.1, 4))
        return self

    def sofa(self, floor=0):
        self.box((1.5, floor, 0.05), (3.5, floor + 0.8, 0.95), "sofa", RED)
        return self

    def transform(self, matrix):
        """Puts all that there is under one node with this (3, 3) matrix."""
        pose = np.eye(4)
        pose[:3, :3] = matrix
        scene = self.tree["scenes"][0]
        scene["nodes"] = [self.add("nodes", children=scene["nodes"], matrix=pose.T.ravel().tolist())]
        return self

    def save(self, name="home.glb", uri=None):
        path = self.folder / name
        if name.endswith(".gltf"):
            uri = uri or "data:application/octet-stream;base64," + base64.b64encode(self.binary).decode()
            path.write_text(json.dumps({"buffers": [{"uri": uri}], **self.tree}))
            return path
        text = json.dumps({"buffers": [{}], **self.tree}).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.binary), b"BIN")
        path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks + self.binary)) + chunks + self.binary)
        return path

    def load(self, **options):
        return load_glb(self.save(), **options)
