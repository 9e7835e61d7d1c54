import contextlib
import json
import tempfile
from pathlib import Path

import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from engine.homes.description import describe
from engine.homes.facts import Item
from engine.scenes import finishes
from engine.scenes.cameras.sight import Sight
from engine.scenes.formats.front.files import front_fingerprint
from engine.scenes.formats.front.load import load_front
from engine.scenes.formats.front.models import PLAIN
from engine.scenes.geometry import face_normals
from engine.scenes.scene import DEFAULT_HEIGHT, MAX_BYTES, Role
from engine.storage.errors import RoomlensError
from tests.engine.scenes.homes import L_SHAPE, Home, damage, furnished, upright


def surface(scene, role):
    return next(part for part in scene.parts if part.role is role).surfaces[0]


def test_facts_use_canonical_names(home):
    living, bedroom = furnished(home).load().facts.rooms
    assert (living.type, living.area) == ("LivingRoom", 20)
    assert living.furniture == (Item("Loveseat Sofa", "Modern", colour="red"), Item("Coffee Table", material="Marble"))
    assert bedroom.furniture == (Item("King-size Bed"),)


def test_area_is_the_union_of_the_floors(home):
    room = home.room("BedRoom", L_SHAPE)
    home.mesh(room, "Floor", home.data["mesh"][0]["xyz"])
    (facts,) = home.load().facts.rooms
    assert (facts.type, facts.area) == ("Bedroom", 33)


def test_a_piece_is_scaled_then_turned_then_moved(home):
    home.model("box", (1, 0.5, 0.4))
    home.place(home.room(), "box", (3, 0, 2), rot=(0, 0.7071, 0, 0.7071), scale=(2, 1, 1))
    assert home.load().pieces[0].bounds == pytest.approx(np.array([[2.8, 0, 1], [3.2, 0.5, 3]]), abs=1e-3)


def test_a_ref_to_nothing_is_skipped_and_counted(home):
    home.room()["children"] += [{"ref": "gone"}, {"ref": "lost"}]
    assert home.load().warnings == ("References that match nothing: 2",)


def test_a_piece_without_a_model_is_a_fact_where_it_has_a_label(home):
    room = home.room()
    home.labels.append({"model_id": "listed", "category": "Wardrobe", "style": None})
    home.place(room, "listed", category="Desk")
    home.place(room, "a", category="Kayak", title="table/desk")
    home.place(room, "b", title="table/night table")
    home.place(room, "c", title="door/entry")
    home.place(room, "d")
    scene = home.load()
    assert not scene.pieces
    assert [item.category for item in scene.facts.rooms[0].furniture] == ["Wardrobe", "Kayak", "Nightstand"]
    assert load_front(home.path, None, None).facts.rooms[0].furniture[0].category == "Desk"


def test_a_room_without_known_furniture_is_unknown_not_empty(home):
    home.place(home.room("Kitchen"), "missing")
    assert home.load().facts.rooms[0].furniture is None


def test_an_entry_needs_only_its_ids_and_is_never_rescaled(home):
    room = home.room()
    home.model("box")
    home.place(room, "box")
    home.place(room, "box", (4, 0, 2), bbox=[[9, 9, 9]], size=[9, 9, 9], valid=None, title=None)
    assert [np.ptp(piece.bounds, axis=0).tolist() for piece in home.load().pieces] == [pytest.approx([1, 0.6, 1])] * 2


def test_a_piece_at_nan_is_dropped(home):
    home.model("box", category="Desk")
    home.place(home.room(), "box", (float("nan"), 0, 1))
    scene = home.load()
    assert "NaN" in home.path.read_text()
    assert not scene.pieces and "invalid position" in scene.warnings[0]


def test_numbers_as_strings_and_null_uv_are_converted(home):
    home.room()
    home.floor_material(color=[200, 0, 0, 255])
    floor = home.data["mesh"][0]
    floor["xyz"], floor["uv"] = [str(x) for x in floor["xyz"]], [None, "0.25", *floor["uv"][2:]]
    scene = home.load()
    assert scene.facts.area == 20
    assert surface(scene, Role.FLOOR).uv[0].tolist() == [0, 0.25]


def test_normals_come_from_the_winding(home):
    home.mesh(home.room(having=["Floor"]), "WallInner", upright((0, 0), (5, 0), 0, 2.6), normal=[7, 0, -3] * 6)
    assert surface(home.load(), Role.WALL).normals.tolist() == [[0, 0, 1]] * 6


@pytest.mark.parametrize("scale", [(-10, 10, 10), (10, 5, -20), (-10, 10, -10)])
def test_mirrored_unequal_and_large_scales_keep_the_outside_out(home, scale):
    home.model("small", (0.1, 0.1, 0.1))
    home.place(home.room(), "small", scale=scale)
    (piece,) = home.load().pieces
    (box,) = piece.surfaces
    triangles = box.vertices[box.faces]
    outward = triangles.mean(axis=1) - piece.bounds.mean(axis=0)
    assert np.ptp(piece.bounds, axis=0) == pytest.approx(np.abs(scale) / 10)
    assert ((face_normals(triangles) * outward).sum(axis=1) > 0).all()
    assert ((box.normals[box.faces[:, 0]] * outward).sum(axis=1) > 0).all()


def test_a_wall_wound_backwards_still_faces_its_room(home):
    home.mesh(home.room(having=["Floor"]), "WallInner", upright((5, 0), (0, 0), 0, 2.6))
    wall = surface(home.load(), Role.WALL)
    assert face_normals(wall.vertices[wall.faces]).tolist() == [[0, 0, 1]] * 2


def test_the_first_of_a_repeated_uid_is_kept(home):
    home.place(home.room(), "a", category="Desk")
    home.data["furniture"].append({**home.data["furniture"][0], "category": "Wardrobe"})
    home.floor_material(color=[255, 0, 0, 255])
    home.floor_material(color=[0, 0, 255, 255])
    scene = home.load()
    assert scene.facts.rooms[0].furniture == (Item("Desk"),)
    assert surface(scene, Role.FLOOR).material.colour == (1, 0, 0)


def test_a_room_without_a_floor_is_drawn_but_not_counted(home):
    home.room()
    home.model("box", category="Desk")
    other = home.room("OtherRoom", having=["WallInner"])
    home.place(other, "box")
    scene = home.load()
    assert len(scene.rooms) == len(scene.facts.rooms) == 1
    assert {part.role for part in scene.parts if part.room_id == other["instanceid"]} == {Role.WALL, Role.FURNITURE}
    assert scene.pieces[0].item is None


def test_heights_are_per_room_with_a_default(home):
    home.room(floor=0.4, height=3)
    home.room("Kitchen", height=2.4, having=["Floor", "WallInner"])
    home.room("Balcony", having=["Floor"])
    scene = home.load()
    assert np.allclose(
        [(room.floor, room.ceiling) for room in scene.rooms], [(0.4, 3.4), (0, 2.4), (0, DEFAULT_HEIGHT)]
    )
    assert [part.room_id for part in scene.parts if part.role is Role.CEILING] == ["Bedroom-0", "Kitchen-1"]


def test_empty_and_broken_meshes_are_skipped_and_no_colour_is_white(home):
    room = home.room()
    home.data["material"].append({"uid": "bare", "color": []})
    home.mesh(room, "Beam", [])
    home.mesh(room, "Beam", upright((0, 1), (1, 1), 0, 1), faces=[0, 1, 99])
    home.mesh(room, "", upright((0, 2), (1, 2), 0, 1), material="bare")
    home.mesh(room, "Unheard of", upright((0, 3), (1, 3), 0, 1))
    scene = home.load()
    trim = surface(scene, Role.TRIM)
    assert len(trim.faces) == 4 and min(trim.material.colour) > 0.9
    assert scene.warnings == ("Meshes with broken numbers: 1",)


def test_a_truncated_texture_gives_a_plain_colour(home):
    texture = home.model("box") / "texture.png"
    Image.effect_noise((64, 64), 50).save(texture)
    texture.write_bytes(texture.read_bytes()[:900])
    home.place(home.room(), "box")
    material = surface(home.load(), Role.FURNITURE).material
    assert (material.texture, material.colour) == (None, PLAIN)


def test_grey_textures_are_converted_and_alpha_means_nothing(home):
    Image.new("LA", (1024, 1024), (90, 0)).save(home.model("box") / "texture.png")
    home.place(home.room(), "box")
    material = surface(home.load(), Role.FURNITURE).material
    assert material.texture.getpixel((0, 0)) == (90, 90, 90) and not material.glass


def test_glass_groups_are_see_through(home):
    home.model("box", group="glass_001")
    home.place(home.room(), "box")
    assert surface(home.load(), Role.FURNITURE).material.glass


@pytest.mark.parametrize("content", [b"", b"\xff\x00 not a model", b"v 0 0 0\nf 1 2 3", b"v a b c\nf 1 1 1"])
def test_an_unreadable_model_is_left_out_and_named(home, content):
    (home.model("bad", category="Desk") / "raw_model.obj").write_bytes(content)
    home.place(home.room(), "bad")
    scene = home.load()
    assert not scene.pieces and scene.facts.rooms[0].furniture == (Item("Desk"),)
    assert "bad is left out" in scene.warnings[0]


@pytest.mark.parametrize("size", [(120, 75, 60), (9, 0.7, 9)], ids=["centimetres", "shadow"])
def test_a_huge_model_is_left_out_and_named(home, size):
    home.model("huge", size)
    home.place(home.room(), "huge")
    scene = home.load()
    assert not scene.pieces and "huge is left out" in scene.warnings[0]


def test_a_repeat_on_one_spot_is_dropped_but_intersecting_pieces_stay(home):
    room = home.room()
    home.model("box", category="Desk")
    first, _, overlapping = (home.place(room, "box", (x, 0, 2)) for x in (2, 2, 2.3))
    scene = home.load()
    assert [piece.instance_id for piece in scene.pieces] == [first, overlapping]
    assert len(scene.facts.rooms[0].furniture) == 2


@pytest.mark.parametrize("names", [{"jid": "oak"}, {"jid": "", "texture": "https://example.invalid/oak/texture.png"}])
def test_a_floor_texture_is_found_and_its_uv_transformed(home, names):
    home.room()
    (home.textures / "oak").mkdir()
    Image.new("RGB", (4, 4), (1, 2, 3)).save(home.textures / "oak" / "texture.png")
    home.floor_material(**names, UVTransform=[0, 2, 0, 3, 0, 0, 0.5, 0.25, 1])
    floor = surface(home.load(), Role.FLOOR)
    x, _, z = floor.vertices.T
    assert floor.material.texture.getpixel((0, 0)) == (1, 2, 3)
    assert np.allclose(floor.uv, np.column_stack([3 * z + 0.5, 2 * x + 0.25]))


@pytest.mark.parametrize(
    ("kind", "hint", "tiled"), [("Bedroom", [], False), ("Bathroom", [], True), ("Bedroom", ["material/tiles"], True)]
)
def test_a_white_floor_without_its_texture_gets_a_finish(home, kind, hint, tiled):
    home.room(kind)
    home.floor_material(jid=12, color=[255] * 4, contentType=hint)
    assert surface(home.load(), Role.FLOOR).material is (finishes.tiles(on_floor=True) if tiled else finishes.oak())


@pytest.mark.parametrize("group", ["g shadow", "g Shadow_001", "o shadow"])
def test_a_models_shadow_mat_is_left_out(home, group):
    model = home.model("table") / "raw_model.obj"
    model.write_text(f"{model.read_text()}\nv -2 0 -2\nv 2 0 -2\nv 0 0 2\n{group}\nf 9/1 10/1 11/1")
    home.place(home.room(), "table")
    assert np.ptp(home.load().pieces[0].bounds, axis=0) == pytest.approx((1, 0.6, 1))


@pytest.mark.shared
def test_the_shared_model_with_a_shadow(shared):
    root = shared / "faults" / "scenes" / "shadow-model"
    (table,) = load_front(root / "3D-FRONT" / "room.json", root / "3D-FUTURE-model", None).pieces
    assert np.ptp(table.bounds, axis=0) == pytest.approx((0.6, 0.5, 0.6))


def test_a_worktop_and_a_wall_cabinets_front_get_a_carcass(home):
    kitchen = home.room("Kitchen")
    for bounds in ([(1, 0.8, 0), (3, 0.85, 0.6)], [(1, 1.5, 0.33), (1.5, 2.2, 0.35)]):
        home.mesh(kitchen, "Cabinet", trimesh.creation.box(bounds=bounds).triangles)
    sight = Sight(home.load())
    from_the_side = np.array([(0.2, 0.4, 0.3), (0.2, 1.8, 0.15), (0.2, 1.2, 0.15), (0.2, 1.8, 0.5)])
    hit = sight.roles[sight.cast(from_the_side, np.array([1, 0, 0])).part]
    assert [Role(role) for role in hit] == [Role.BUILT_IN, Role.BUILT_IN, Role.WALL, Role.WALL]


def test_models_and_textures_that_have_gone_are_counted(home):
    furnished(home).floor_material(jid="carpet")
    assert (home.load().missing_files, load_front(home.path, None, None).missing_files) == (1, 4)


def test_a_jid_never_leads_out_of_the_models_folder(home):
    outside = home.model("box").rename(home.models.parent / "outside")
    room = home.room()
    for jid in ("../outside", str(outside), "..", "", "a\0b", "x" * 5000):
        home.place(room, jid)
    assert not home.load().pieces


def test_a_model_edited_in_place_is_read_again(home):
    home.model("box")
    home.place(home.room(), "box")
    home.load()
    home.model("box", (1, 1.25, 1))
    assert home.load().pieces[0].bounds[1, 1] == 1.25


def test_the_fingerprint_follows_only_what_the_scene_uses(home):
    before = front_fingerprint(*furnished(home).save())
    home.model("unused", category="Desk")
    assert front_fingerprint(*home.save()) == before
    home.labels[0]["style"] = "Nordic"
    relabelled = front_fingerprint(*home.save())
    Image.new("RGB", (64, 64), "pink").save(home.models / "bed" / "texture.png")
    assert len({before, relabelled, front_fingerprint(*home.save())}) == 3


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(home, encoding):
    facts = furnished(home).load().facts
    home.path.write_text(json.dumps(home.data, indent=1), encoding, newline="\r\n")
    assert load_front(home.path, home.models, None).facts == facts


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"scene": {"room": [', "not valid JSON"),
        ("[" * 100_000, "not valid JSON"),
        ("[]", "not a 3D-FRONT scene"),
        ('{"scene": {"room": []}}', "no room with a floor"),
        (json.dumps({"scene": {"room": [{}] * 101}}), "at most 100"),
    ],
    ids=["truncated", "nested", "list", "roomless", "too many rooms"],
)
def test_a_broken_scene_is_named(home, content, message):
    home.path.write_text(content)
    with pytest.raises(RoomlensError, match=rf"home\.json.*{message}"):
        load_front(home.path, None, None)


def test_an_oversized_file_is_refused_unread(home):
    with home.path.open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(RoomlensError, match="limit of 200 MB"):
        load_front(home.path, None, None)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@given(st.data())
def test_any_damaged_value_loads_or_is_refused_with_a_message(data):
    with tempfile.TemporaryDirectory() as folder:
        home = Home(Path(folder))
        home.place(home.room_with_opening("Window", 1, 2), "box", [2, 0, 2], [0, 0, 0, 1], [1, 1, 1], title="desk")
        home.model("box")
        home.floor_material(color=[9, 9, 9], UVTransform=[1] * 9)
        damage(home.data, data)
        with contextlib.suppress(RoomlensError):
            assert describe(home.load().facts).startswith("This home has one room")


@pytest.mark.shared
def test_the_real_home(real_scene):
    assert (len(real_scene.rooms), len(real_scene.pieces)) == (9, 24)
    assert real_scene.facts.area == pytest.approx(80, abs=1)
    assert sum(opening.is_window for opening in real_scene.openings) == 4
