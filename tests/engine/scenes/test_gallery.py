import numpy as np
import pytest
import shapely
import trimesh
from PIL import Image

from engine.scenes.cameras.candidates import candidates
from engine.scenes.cameras.sight import SKY, Sight, frame_points, lens
from engine.scenes.formats.front.load import load_front
from engine.scenes.formats.glb import export_glb, load_glb
from tests.engine.scenes.homes import L_SHAPE, RECTANGLE, facing_the_back_wall, furnished, upright

SIZE = (160, 120)


def shown(gallery):
    return {box.instance_id for view, _ in gallery for box in view.boxes}


def test_a_picture_is_upright_unmirrored_and_matches_its_boxes(home, renderer):
    room = home.room()
    home.model("red", paint="red", category="Desk")
    home.model("blue", (0.4, 0.4, 0.4), "blue", category="Pendant Lamp")
    home.place(room, "red", (1.5, 0, 0.6))
    home.place(room, "blue", (3.5, 2, 0.6))
    view, pixels = facing_the_back_wall(renderer, home.load())
    desk, lamp = view.boxes
    assert (desk.category, desk.item, lamp.item) == ("Desk", 0, 1)
    assert desk.xyxy[2] < 0.5 < lamp.xyxy[0] and lamp.xyxy[3] < 0.5 < desk.xyxy[1]
    for box, channel in ((desk, 0), (lamp, 2)):
        rows, columns = np.nonzero(pixels[..., channel] > 2.5 * pixels[..., 1])
        extent = (columns.min() / 160, rows.min() / 120, (columns.max() + 1) / 160, (rows.max() + 1) / 120)
        assert box.xyxy == pytest.approx(extent, abs=0.02)
        assert box.share == pytest.approx(len(rows) / (160 * 120), rel=0.25)
    assert (view.floor, view.ceiling, view.walls, view.components) == (True, True, 3, ("desk",))


def test_a_texture_lies_the_right_way_round(home, renderer):
    folder = home.model("poster")
    corners = ((0, 0), (1, 0), (1, 1), (0, 1))
    lines = [f"v {2 * u - 1} {2 * v} 0\nvt {u} {v}" for u, v in corners]
    (folder / "raw_model.obj").write_text("\n".join([*lines, "f 1/1 2/2 3/3 4/4"]))
    texture = Image.new("RGB", (64, 64), "blue")
    texture.paste("red", (0, 0, 32, 32))
    texture.save(folder / "texture.png")
    home.place(home.room(), "poster", (2.5, 0.3, 1))
    _, pixels = facing_the_back_wall(renderer, home.load())
    assert pixels[45:76:30, 65:96:30].argmax(axis=2).tolist() == [[0, 2], [2, 2]]


def test_a_hidden_piece_has_no_box(home, renderer):
    room = home.room()
    home.model("screen", (2, 2, 0.1))
    home.model("small", (0.4, 0.4, 0.4))
    screen = home.place(room, "screen", (2.5, 0, 1.5))
    home.place(room, "small", (2.5, 0, 0.5))
    view, _ = facing_the_back_wall(renderer, home.load())
    assert [box.instance_id for box in view.boxes] == [screen]


def test_furniture_shades_the_floor_beneath_it(home, renderer):
    room = home.room()
    _, bare = facing_the_back_wall(renderer, home.load())
    home.model("top", (1.4, 0.04, 1))
    home.place(room, "top", (2.5, 0.7, 0.9))
    _, shaded = facing_the_back_wall(renderer, home.load())
    beneath, aside = np.s_[94:99, 74:86], np.s_[110:, :20]
    assert shaded[beneath].mean() < 0.85 * bare[beneath].mean()
    assert shaded[aside].mean() == pytest.approx(bare[aside].mean(), rel=0.03)


def test_edges_are_anti_aliased(home, renderer):
    home.model("box", (1, 1, 0.02), "black")
    home.place(home.room(), "box", (2.5, 0.9, 2), rot=(0, 0, 0.1, 1))
    _, pixels = facing_the_back_wall(renderer, home.load())
    around = pixels[35:80, 45:105, 1]
    assert ((around > 60) & (around < 150)).sum() > 50


@pytest.mark.parametrize(("lining", "bottom", "outside"), [("Window", 0.9, True), ("Door", 0, False)])
def test_a_window_shows_the_outside_and_a_door_to_nowhere_is_closed(home, renderer, lining, bottom, outside):
    home.room_with_opening(lining, bottom, 2.2)
    _, pixels = facing_the_back_wall(renderer, home.load())
    red, green, _ = pixels[63:66, 74:79].mean(axis=(0, 1))
    assert red > 90 and (green > red + 8) == outside


def test_the_gallery_opens_on_the_living_room_and_shows_every_piece(home, renderer):
    scene = furnished(home).load()
    gallery = renderer.gallery(scene, SIZE)
    assert [view.file for view, _ in gallery[:2]] == ["00.webp", "01.webp"]
    assert gallery[0][0].room_type == "LivingRoom"
    assert shown(gallery) == {piece.instance_id for piece in scene.pieces}
    assert [view.room_type for view, _ in renderer.gallery(scene, SIZE, max_views=2)] == ["LivingRoom", "MasterBedroom"]
    assert [(view, picture.tobytes()) for view, picture in renderer.gallery(scene, SIZE)] == [
        (view, picture.tobytes()) for view, picture in gallery
    ]


def test_cameras_stand_level_in_the_open_of_a_raised_l_shaped_room(home, renderer):
    room = home.room(corners=[(x + 20, z) for x, z in L_SHAPE], floor=0.5)
    home.model("wardrobe", (1.2, 2.2, 1.2), category="Wardrobe")
    for x, z in ((0.6, 0.6), (6.4, 0.6), (0.6, 6.4)):
        home.place(room, "wardrobe", (x + 20, 0.5, z))
    scene = home.load()
    gallery = renderer.gallery(scene, SIZE)
    assert len(shown(gallery)) == 3
    for view, _ in gallery:
        x, y, z = position = view.camera.position
        assert y == view.camera.target[1] == pytest.approx(1.75)
        assert shapely.contains_xy(scene.rooms[0].outline, x, z)
        assert not any(((piece.bounds[0] < position) & (position < piece.bounds[1])).all() for piece in scene.pieces)


def test_a_sparse_room_gets_a_view_and_a_bare_one_only_if_all_are_bare(home, renderer):
    sparse = home.room()
    home.room("Bathroom", [(x + 6, z) for x, z in L_SHAPE])
    assert {view.room_type for view, _ in renderer.gallery(home.load(), SIZE)} == {"Bedroom", "Bathroom"}
    home.model("stool", (0.4, 0.4, 0.4))
    stool = home.place(sparse, "stool")
    gallery = renderer.gallery(home.load(), SIZE)
    assert {view.room_type for view, _ in gallery} == {"Bedroom"} and shown(gallery) == {stool}


def test_a_home_without_its_models_shows_every_room_and_not_only_its_fitted_kitchen(home, renderer):
    kitchen = furnished(home).room("Kitchen", [(x + 11, z) for x, z in RECTANGLE])
    home.mesh(kitchen, "Cabinet", trimesh.creation.box(bounds=[(11, 0.8, 0), (14, 0.85, 0.6)]).triangles)
    gallery = renderer.gallery(load_front(home.save()[0], None, None), SIZE)
    assert {view.room_type for view, _ in gallery} == {"LivingRoom", "MasterBedroom", "Kitchen"}


def test_no_view_is_mostly_window(home, renderer):
    """A glazed balcony whose only piece stands at the glass."""
    room = home.room("Balcony", ((0, 0), (5, 0), (5, 1.6), (0, 1.6)), having=("Floor", "Ceiling"))
    home.mesh(
        room,
        "WallInner",
        [upright(*ends, 0, 2.6) for ends in (((5, 0), (5, 1.6)), ((5, 1.6), (0, 1.6)), ((0, 1.6), (0, 0)))],
    )
    home.mesh(room, "Window", [upright((0, 0), (5, 0), 0, 0.01), upright((0, -0.1), (5, -0.1), 2.59, 2.6)])
    home.model("stool", (0.4, 0.9, 0.3), category="Armchair")
    home.place(room, "stool", (2.5, 0, 0.2))
    sight = Sight(home.load())
    pool = candidates(sight, sight.scene.rooms[0], 4 / 3)
    for shot in map(pool.shot, range(len(pool.yaws))):
        hits = sight.cast(np.array(shot.camera.position), frame_points(32, 24) @ lens(shot.camera, 4 / 3))
        assert (hits.part == SKY).mean() < 0.35


def test_a_white_room_without_a_window_is_not_washed_out(home, renderer):
    home.room()
    grey = facing_the_back_wall(renderer, home.load())[1].mean(axis=2)
    left, ahead, right = grey[60, 5], grey[60, 50], grey[60, 155]
    assert min(abs(left - ahead), abs(right - ahead)) > 8, "the corners do not show"
    assert (grey > 235).mean() < 0.05 and 150 < np.median(grey) < 215


def test_a_glb_is_rendered_with_a_ceiling(home, renderer, tmp_path):
    (tmp_path / "home.glb").write_bytes(export_glb(furnished(home).load()))
    gallery = renderer.gallery(load_glb(tmp_path / "home.glb"), SIZE)
    assert len(shown(gallery)) == 3
    assert all(view.floor and view.ceiling and view.room_type is None for view, _ in gallery)


def test_a_scan_keeps_its_vertex_colours(renderer, tmp_path):
    room, floor = trimesh.creation.box((5, 2.6, 4)), trimesh.creation.box(bounds=[(-2.5, -1.4, -2), (2.5, -1.28, 2)])
    room.visual.face_colors, floor.visual.face_colors = (20, 20, 200), (200, 20, 20)
    trimesh.util.concatenate([room, floor]).export(tmp_path / "scan.glb")
    _, picture = renderer.gallery(load_glb(tmp_path / "scan.glb"), SIZE)[0]
    strongest = np.asarray(picture).argmax(axis=2)[:, SIZE[0] // 2]
    assert (strongest[SIZE[1] // 2], strongest[-1]) == (2, 0)


@pytest.mark.shared
def test_the_real_home_is_covered(real_scene, renderer):
    gallery = renderer.gallery(real_scene, (320, 240))
    assert len(shown(gallery)) >= 0.9 * len(real_scene.pieces)
    assert all(
        view.floor + view.ceiling + view.walls >= 3 and np.std(picture.convert("L")) > 15 for view, picture in gallery
    )
