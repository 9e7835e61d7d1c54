"""Rooms, storeys, the way up and the unit, from bare triangles."""

import numpy as np
import pytest
import trimesh
from scipy.spatial.transform import Rotation

from engine.scenes.axes import METRES
from engine.scenes.formats.glb import load_glb
from engine.scenes.render.outputs import render_home
from engine.scenes.survey.upright import TURNS
from engine.storage.errors import RoomlensError
from tests.engine.scenes.gltfs import GREEN
from tests.engine.scenes.homes import facing_the_back_wall

SOFA = [[1.5, 0, 0.05], [3.5, 0.8, 0.95]]


def rooms_of(scene):
    """(floor, area) of each, in order."""
    return sorted((round(room.floor, 1), round(room.outline.area)) for room in scene.rooms)


def garden(gltf, height=-0.2):
    gltf.box((-30, height - 0.1, -30), (30, height, 30), "lawn", GREEN)
    for x in (-8, 14):
        gltf.solid(trimesh.creation.icosphere(2, 2).apply_translation([x, 3, x]), "tree")
    gltf.solid(
        trimesh.creation.cone(2, 5, transform=trimesh.geometry.align_vectors([0, 0, 1], [0, 1, 0])),
        translation=[2, 1, 12],
    )
    gltf.box((-4, height, 1), (-3, height + 0.7, 2), "garden table")
    return gltf


def pitched_roof(gltf, eaves):
    corners = [[x, eaves, z] for x in (0, 5) for z in (-1, 5)] + [[x, eaves + 2.8, 2] for x in (0, 5)]
    gltf.solid(trimesh.convex.convex_hull(corners))
    return gltf


@pytest.mark.parametrize("ceiling", [False, True])
@pytest.mark.parametrize(("up", "units"), [("y", "m"), ("z", "m"), ("y", "cm"), ("z", "mm"), ("-z", "in")])
def test_the_way_up_and_the_unit_are_recognised_and_said(gltf, up, units, ceiling):
    scene = gltf.room(ceiling=ceiling).sofa().transform(TURNS[up].T / METRES[units]).load()
    assert rooms_of(scene) == [(0, 20)]
    assert np.allclose(scene.pieces[0].bounds, SOFA, atol=1e-3)
    said = " ".join(scene.warnings)
    assert ("Z up" in said, "--units" in said) == (up != "y", units != "m")


def test_a_kitchen_that_hangs_on_one_wall_is_not_turned_onto_it(gltf):
    gltf.room(ceiling=True)
    for x in np.arange(0.1, 4, 0.7):
        gltf.box((x, 1.4, 0), (x + 0.6, 2.1, 0.35))
    assert gltf.load().warnings == ()


def test_what_the_user_says_overrides_and_is_not_remarked_on(gltf):
    gltf.room().sofa().transform(TURNS["z"].T / METRES["ft"])
    scene = gltf.load(up="z", units="ft")
    assert (rooms_of(scene), scene.warnings) == ([(0, 20)], ())
    with pytest.raises(RoomlensError, match=r"no floor.*--units"):
        gltf.load(units="mm")


@pytest.mark.parametrize("scale", [0.1, 4, 20])
def test_a_model_in_no_unit_is_scaled_by_its_walls(gltf, scale):
    scene = gltf.room().sofa().transform(scale * np.eye(3)).load()
    assert scene.rooms[0].outline.area == pytest.approx(20, rel=0.1)
    assert "estimates" in scene.warnings[0]


def test_a_lofty_hall_and_a_sky_dome_stay_in_metres(gltf):
    gltf.room(height=9, ceiling=True).sofa()
    gltf.solid(trimesh.creation.icosphere(0, 200))
    gltf.solid(trimesh.creation.icosphere(3, 0.2).apply_translation([1, 0.2, 3]), "ball")
    scene = gltf.load()
    assert rooms_of(scene) == [(0, 20)] and "--units" not in " ".join(scene.warnings)


@pytest.mark.parametrize("lawn", [-0.6, -0.02, 0])
@pytest.mark.parametrize("ceiling", [False, True])
def test_a_garden_is_no_room(gltf, lawn, ceiling):
    scene = garden(gltf.room(ceiling=ceiling).sofa(), lawn).load()
    assert rooms_of(scene) == [(0, 20)]
    assert [piece.instance_id for piece in scene.pieces] == ["sofa"]


def test_a_walled_yard_beside_a_roofed_house_is_no_room(gltf):
    scene = gltf.room(ceiling=True).room(x=5.1, walls="nse").load()
    assert rooms_of(scene) == [(0, 20)] and scene.rooms[0].outline.centroid.x < 5
    assert "outdoors" in scene.warnings[0]


def test_a_furnished_room_counts_though_only_its_neighbour_has_a_ceiling(gltf):
    assert rooms_of(gltf.room().sofa().room(x=5.1, walls="nse", ceiling=True).load()) == [(0, 20), (0, 20)]


def test_every_storey_has_its_pictures_and_its_plan(gltf, renderer):
    for floor in (-2.8, 0, 2.8):
        gltf.room(floor=floor, ceiling=True).sofa(floor)
    scene = pitched_roof(gltf, 5.6).load()
    assert rooms_of(scene) == [(-2.8, 20), (0, 20), (2.8, 20)]
    rendered = render_home(renderer, scene, (96, 72))
    assert [name for name in rendered.files if "plan" in name] == ["plan.webp", "plan-2.webp", "plan-3.webp"]
    assert {view.room_id for view in rendered.views} == {room.id for room in scene.rooms}
    assert all([box.room_id for box in view.boxes] == [view.room_id] and view.ceiling for view in rendered.views)


def test_a_furnished_attic_is_a_storey(gltf):
    pitched_roof(gltf.room(ceiling=True), 2.8).box((1.5, 2.8, 1.5), (3.5, 3.3, 2.5), "bed")
    assert [floor for floor, _ in rooms_of(gltf.load())] == [0, 2.8]


def test_a_few_steps_make_no_storey(gltf, renderer):
    scene = gltf.room().room(x=5.1, floor=0.5, walls="nse").load()
    assert rooms_of(scene) == [(0, 20), (0.5, 20)]
    assert "plan-2.webp" not in render_home(renderer, scene, (32, 24)).files


@pytest.mark.parametrize("walls", ["nw", "nwe", ""])
def test_a_room_with_walls_left_out_still_has_its_picture(gltf, renderer, walls):
    scene = gltf.room(walls=walls).sofa().transform(Rotation.from_euler("y", 0.5).as_matrix()).load()
    assert scene.rooms[0].outline.area == pytest.approx(20, rel=0.05)
    assert ("no walls" in " ".join(scene.warnings)) == (not walls)
    assert renderer.gallery(scene, (64, 48))[0][0].boxes[0].instance_id == "sofa"


def test_doors_and_windows_are_found_and_divide_rooms(gltf):
    gltf.room(walls="nsw").room(x=5.1, walls="ns")
    for x, bottom in ((5, 0), (10.1, 0.9)):  # each a wall with a hole from z = 1 to 2, up to 2.1 m
        for (low, back), (high, front) in (
            ((0, 0), (2.6, 1)),
            ((0, 2), (2.6, 4)),
            ((2.1, 1), (2.6, 2)),
            ((-0.1, 1), (bottom, 2)),
        ):
            gltf.box((x, low, back), (x + 0.1, high, front))
    scene = gltf.load()
    assert rooms_of(scene) == [(0, 20), (0, 20)]
    found = sorted({(o.is_window, *np.round([o.centre[1], o.centre[2], o.width, o.height], 1)) for o in scene.openings})
    assert found == [(False, 0, 1.5, 1, 2.1), (True, 0.9, 1.5, 1, 1.2)]


def test_furniture_is_found_in_one_merged_mesh_and_a_wardrobe_is_no_wall(gltf):
    legs = [[(x, 0, z), (x + 0.05, 0.7, z + 0.05)] for x in (2, 3) for z in (2, 2.6)]
    boxes = [[(0, 0, 0), (5, 2.6, 4)], [(0.01, 0, 0.01), (1.5, 2.3, 0.6)], [(2, 0.7, 2), (3.05, 0.74, 2.65)], *legs]
    gltf.solid(trimesh.util.concatenate([trimesh.creation.box(bounds=bounds) for bounds in boxes]))
    scene = gltf.load()
    assert rooms_of(scene) == [(0, 20)]
    assert sorted(np.ptp(piece.bounds[:, 1]).round(2) for piece in scene.pieces) == [0.74, 2.3]
    assert len({piece.instance_id for piece in scene.pieces}) == 2


@pytest.fixture
def faults(shared):
    return shared / "faults" / "scenes"


def pixels(renderer, scene):
    return facing_the_back_wall(renderer, scene)[1]


@pytest.mark.shared
@pytest.mark.parametrize(
    "name",
    [
        "plain.gltf",
        "centimetres.glb",
        "gltfpack-default.glb",
        "meshopt.glb",
        "on-a-lawn.glb",
        "quantized.glb",
        "z-up.glb",
    ],
)
def test_a_variant_of_the_plain_room_looks_like_it(faults, renderer, name):
    scene = load_glb(faults / name)
    assert (rooms_of(scene), len(scene.pieces)) == ([(0, 20)], 1)
    difference = pixels(renderer, scene) - pixels(renderer, load_glb(faults / "plain.glb"))
    assert np.abs(difference).mean() < 2


@pytest.mark.shared
def test_the_other_variants_differ_as_they_should(faults, renderer):
    names = ("plain", "texture-transform", "vertex-colours", "instanced-chairs", "two-storeys")
    plain, tiled, painted, chairs, storeys = (load_glb(faults / f"{name}.glb") for name in names)
    edges = [(np.abs(np.diff(pixels(renderer, scene)[-3, :, 0])) > 20).sum() for scene in (plain, tiled)]
    assert edges[1] > 4 * edges[0] > 0
    red, green, _ = pixels(renderer, painted)[84, 80]
    assert red > 2 * green
    assert len(chairs.pieces) == 5
    assert rooms_of(storeys) == [(0, 20), (2.7, 20)]
