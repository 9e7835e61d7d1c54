"""Each way that glTF has of storing geometry gives the same triangles."""

import contextlib
import ctypes
import struct
import tempfile
from ctypes.util import find_library
from pathlib import Path

import DracoPy
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from engine.scenes.formats.glb import glb_fingerprint, load_glb
from engine.scenes.formats.gltf import meshopt
from engine.scenes.formats.gltf.document import Document
from engine.scenes.formats.gltf.materials import Materials
from engine.scenes.formats.gltf.nodes import Nodes
from engine.scenes.geometry import bounds_of, face_normals
from engine.storage.errors import RoomlensError
from engine.storage.files import file_digest
from tests.engine.scenes.gltfs import POSTER, POSTER_UV, QUAD, Gltf
from tests.engine.scenes.homes import damage

QUARTER_TURN = [0, 0.5**0.5, 0, 0.5**0.5]


def placed(gltf):
    document = Document(gltf.save(), gltf.folder)
    return Nodes(document, Materials(document)).placed


def quantised(gltf):
    steps = np.rint((POSTER - POSTER[0]) / 2 * 32767).astype("i2")
    padded = gltf.view(np.pad(steps, ((0, 0), (0, 1))).tobytes(), byteStride=8)
    position = gltf.accessor(steps, stored=False, bufferView=padded, normalized=True)
    gltf.place(gltf.primitive(POSITION=position), translation=POSTER[0].tolist(), scale=[2, 2, 2])


def interleaved(gltf):
    view = gltf.view(np.hstack([POSTER_UV, POSTER]).tobytes(), byteStride=20)
    gltf.place(gltf.primitive(POSITION=gltf.accessor(POSTER, stored=False, bufferView=view, byteOffset=8)))


def sparse(gltf):
    indices = {"bufferView": gltf.view(bytes([1, 3])), "componentType": 5121}
    changes = {"count": 2, "indices": indices, "values": {"bufferView": gltf.view(POSTER[1::2].tobytes())}}
    gltf.place(gltf.primitive(POSITION=gltf.accessor(POSTER[[0, 0, 2, 2]], sparse=changes)))


def strip(gltf):
    gltf.place(gltf.primitive(None, POSITION=POSTER[[0, 1, 3, 2]], mode=5))


def fan(gltf):
    gltf.place(gltf.primitive(None, mode=6))


def morphed(gltf):
    gltf.place(gltf.primitive(POSITION=POSTER / 2, targets=[{"POSITION": gltf.accessor(POSTER)}]), weights=[0.5])


def skinned(gltf):
    joint = gltf.add("nodes", translation=[0, 0, 3])
    gltf.tree["scenes"][0]["nodes"].append(joint)
    unbind = np.eye(4, dtype="f4")
    unbind[3, 2] = -1  # column-major
    skin = gltf.add("skins", joints=[joint], inverseBindMatrices=gltf.accessor(unbind[None]))
    pulls = {"JOINTS_0": np.zeros((4, 4), "u1"), "WEIGHTS_0": np.tile(np.float32([1, 0, 0, 0]), (4, 1))}
    gltf.place(gltf.primitive(POSITION=POSTER - np.float32([0, 0, 2]), **pulls), skin=skin, translation=[9, 9, 9])


def turned_in_a_mirror(gltf):
    gltf.place(gltf.primitive(QUAD[::-1], POSITION=POSTER[:, ::-1] * np.float32([-1, 1, -1])), rotation=QUARTER_TURN)
    gltf.transform(np.diag([-1, 1, 1]))


def flattened(gltf):
    gltf.place(gltf.primitive(), scale=[1, 1, 0], translation=[0, 0, 1])


def draco(gltf):
    packed = DracoPy.encode(POSTER, QUAD.reshape(-1, 3), quantization_bits=16)
    (position,) = DracoPy.decode(packed).attributes
    extension = {"bufferView": gltf.view(packed), "attributes": {"POSITION": position["unique_id"]}}
    unstored = {"POSITION": gltf.accessor(POSTER, stored=False), "indices": gltf.accessor(QUAD, stored=False)}
    gltf.place(gltf.primitive(**unstored, extensions={"KHR_draco_mesh_compression": extension}))


def meshopt_packed(gltf):
    library, size = ctypes.CDLL(find_library("meshoptimizer")), ctypes.c_size_t
    library.meshopt_encodeVertexVersion(0)

    def accessor(values, encoder, arguments, **fields):
        room = ctypes.create_string_buffer(4096)
        length = library[f"meshopt_encode{encoder}"](room, size(len(room)), *arguments)
        gltf.view(room.raw[:length])
        stored = gltf.tree["bufferViews"][-1]
        extension = {**stored, "count": len(values), "byteStride": values[0].nbytes, **fields}
        view = gltf.add(
            "bufferViews", buffer=1, byteLength=values.nbytes, extensions={"EXT_meshopt_compression": extension}
        )
        return gltf.accessor(values, stored=False, bufferView=view)

    exponential = (np.rint(POSTER * 2**16).astype("i4") | -16 << 24).tobytes()  # 24 bits times 2 to the power of 8 bits
    position = accessor(
        POSTER, "VertexBuffer", (exponential, size(4), size(12)), mode="ATTRIBUTES", filter="EXPONENTIAL"
    )
    indices = accessor(QUAD, "IndexBuffer", (QUAD.astype("u4").tobytes(), size(6)), mode="TRIANGLES")
    gltf.place(gltf.primitive(indices, POSITION=position))


FORMS = [
    quantised,
    interleaved,
    sparse,
    strip,
    fan,
    morphed,
    skinned,
    turned_in_a_mirror,
    flattened,
    draco,
    meshopt_packed,
]


@pytest.mark.parametrize("write", FORMS)
def test_a_form_of_geometry_gives_the_same_poster(gltf, write):
    write(gltf)
    ((surface,),) = (node.surfaces for node in placed(gltf))
    assert np.allclose(bounds_of([surface]), POSTER[::2], atol=1e-3)
    assert surface.area == pytest.approx(4, abs=0.01)
    assert np.allclose([*face_normals(surface.triangles), *surface.normals], [0, 0, 1], atol=1e-3)


def test_instances_are_placed_within_their_node(gltf):
    rows = {
        "TRANSLATION": [[0, 0, 0], [0, 1, 0]],
        "ROTATION": [[0, 0, 0, 1], QUARTER_TURN],
        "SCALE": [[1] * 3, [2] * 3],
    }
    attributes = {name: gltf.accessor(np.float32(values)) for name, values in rows.items()}
    gltf.place(
        gltf.primitive(), translation=[10, 0, 0], extensions={"EXT_mesh_gpu_instancing": {"attributes": attributes}}
    )
    bounds = [bounds_of(node.surfaces) for node in placed(gltf)]
    assert np.allclose(bounds, [[[11.5, 0.3, 1], [13.5, 2.3, 1]], [[12, 1.6, -7], [12, 5.6, -3]]], atol=1e-5)


def test_only_the_visible_nodes_of_the_default_scene_are_drawn(gltf):
    _, shown, hidden = (gltf.place(gltf.primitive(), name) for name in ("other scene", "shown", "hidden"))
    parent = gltf.add("nodes", children=[hidden], extensions={"KHR_node_visibility": {"visible": False}})
    gltf.tree["scene"] = gltf.add("scenes", nodes=[shown, parent])
    assert [node.name for node in placed(gltf)] == ["shown"]


def test_what_cannot_be_drawn_is_told(gltf):
    gltf.room().place(gltf.primitive(mode=1))
    gltf.place(gltf.primitive(POSITION=POSTER * np.float32([[1], [np.nan], [1], [1]])))
    texture = gltf.add("textures", source=gltf.add("images", uri="textures/oak%20floor.png"))
    gltf.place(gltf.primitive(material=gltf.material(texture={"index": texture})))
    scene = gltf.load()
    assert scene.missing_files == 1
    assert scene.warnings == (
        "Meshes of points or lines, not drawn: 1",
        "Triangles with broken numbers: 1",
        "Textures that are missing or unreadable, drawn plain: textures/oak floor.png",
    )


@pytest.mark.parametrize("uri", [None, "my%20data/home.bin", "my data/home.bin", "My Data\\HOME.BIN"])
def test_a_gltf_file_finds_its_buffer(gltf, uri):
    (gltf.folder / "my data").mkdir()
    (gltf.folder / "my data" / "home.bin").write_bytes(gltf.room().sofa().binary)
    assert [piece.instance_id for piece in load_glb(gltf.save("home.gltf", uri)).pieces] == ["sofa"]


def test_a_gltf_file_reads_nothing_outside_its_folder(gltf, tmp_path):
    outside = tmp_path / "outside.bin"
    outside.write_bytes(gltf.room().binary)
    gltf.folder = tmp_path / "scene"
    gltf.folder.mkdir()
    (gltf.folder / "link.bin").symlink_to(outside)
    for uri in ("../outside.bin", str(outside), outside.as_uri(), "link.bin", "a%00b", "x" * 5000):
        with pytest.raises(RoomlensError, match="which is not in its folder"):
            load_glb(gltf.save("home.gltf", uri))


def test_the_fingerprint_follows_the_files_that_a_scene_names(gltf):
    assert glb_fingerprint(gltf.room().save()) == file_digest(gltf.save())
    path, prints = gltf.save("home.gltf", "home.bin"), set()
    for content in (b"one", b"two"):
        (gltf.folder / "home.bin").write_bytes(content)
        prints.add(glb_fingerprint(path))
    assert len(prints) == 2


def test_only_a_required_extension_that_we_lack_is_refused(gltf):
    gltf.room().tree |= {"extensionsUsed": ["ACME_sparkle"], "extensionsRequired": ["KHR_materials_unlit"]}
    assert gltf.load().rooms
    gltf.tree["extensionsRequired"].append("KHR_texture_basisu")
    with pytest.raises(RoomlensError, match="requires KHR_texture_basisu, which"):
        gltf.load()


def test_without_the_meshoptimizer_library_the_message_names_its_package(gltf, monkeypatch):
    meshopt_packed(gltf)
    monkeypatch.setattr(meshopt, "_library", lambda: None)
    with pytest.raises(RoomlensError, match="libmeshoptimizer2d"):
        gltf.load()


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda content: b"not a model", "no valid JSON"),
        (lambda content: content[:-40], "cut short"),
        (lambda content: b"glTF" + struct.pack("<I", 1) + content[8:], "glTF 1.0"),
        (lambda content: b"version https://git-lfs.github.com/spec/v1", "Git LFS"),
        (lambda content: content.replace(b'"mesh": 0', b'"mesh": 9'), "mesh 9"),
        (lambda content: content.replace(b'"count": 8', b'"count": 9'), "past the end"),
        (lambda content: content.replace(b'"mesh": 0', b'"mesh":-1'), r"nodes\.0\.mesh"),
    ],
)
def test_a_damaged_file_is_refused_with_the_cause(gltf, spoil, message):
    path = gltf.room().save()
    path.write_bytes(spoil(path.read_bytes()))
    with pytest.raises(RoomlensError, match=rf"home\.glb is not a readable GLB.*{message}") as refusal:
        load_glb(path)
    assert "Error" not in str(refusal.value)


def test_a_node_that_is_its_own_child_is_refused(gltf):
    gltf.place(gltf.primitive(), children=[0])
    with pytest.raises(RoomlensError, match="its own ancestor"):
        gltf.load()


@pytest.mark.parametrize(("copies", "message"), [(3_000_000, "5,000,000 triangles"), (200_000, "100,000 meshes")])
def test_a_small_file_that_claims_too_much_is_refused_unread(gltf, copies, message):
    attributes = {"TRANSLATION": gltf.accessor(POSTER, stored=False, count=copies)}
    gltf.place(gltf.primitive(), extensions={"EXT_mesh_gpu_instancing": {"attributes": attributes}})
    with pytest.raises(RoomlensError, match=message):
        gltf.load()


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@given(st.data())
def test_any_damaged_value_loads_or_is_refused_with_a_message(data):
    with tempfile.TemporaryDirectory() as folder:
        gltf = Gltf(Path(folder))
        data.draw(st.sampled_from(FORMS))(gltf)
        material = gltf.material(texture={"index": gltf.texture(Image.new("RGBA", (2, 2)))}, alphaMode="MASK")
        gltf.place(gltf.primitive(TEXCOORD_0=POSTER_UV, material=material))
        gltf.box((0, 0, 0), (5, 2.6, 4))
        damage(gltf.tree, data)
        with contextlib.suppress(RoomlensError):
            assert gltf.load().rooms
