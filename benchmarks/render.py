"""Our cameras against the best of as many random tries; a view's cost against a plain frame and against Cycles."""

import argparse
import json
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import psutil
import shapely
from tabulate import tabulate

from engine.scenes.cameras import sight as seen
from engine.scenes.cameras.candidates import FRAME, HEADINGS, SURE_SHARE, Shot, field_of_view, level_camera
from engine.scenes.cameras.selection import choose_shots
from engine.scenes.cameras.sight import Hits, Sight
from engine.scenes.cameras.spots import EYE_HEIGHT, find_spots
from engine.scenes.formats.glb import export_glb
from engine.scenes.formats.gltf.export import centre_of
from engine.scenes.formats.load import Options, load_scene
from engine.scenes.geometry import unit
from engine.scenes.render.renderer import MAX_VIEWS, SIZE, Renderer, plane_shares
from engine.scenes.scene import Role, Room, Scene

ASPECT = SIZE[0] / SIZE[1]
SMALL = (256, 192)  # of the pictures whose boxes count the pieces shown
JUDGING = (64, 48)  # rays, finer than those that choose the cameras
MOSTLY = 0.5
ARMS_LENGTH, BLOCKED = 0.8, 0.1  # a view is blocked if this share of it is within this many metres
CYCLES_VIEWS = 3
COLUMNS = ("cameras", "views", "pieces shown", "worst home", "poor views", "planes a view", "CPU s to choose")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path, help="a 3D-FRONT root")
    parser.add_argument("--homes", type=int, default=4)
    parser.add_argument("--blender", type=Path, help="a Python that has bpy, to time Cycles on the first home")
    parser.add_argument("--keep", type=Path, help="a folder for the pictures of Cycles")
    options = parser.parse_args()
    random = np.random.default_rng(0)
    rows: dict[str, list] = {}
    costs, memory = [], []
    with Renderer() as renderer:
        for number, path in enumerate(sorted(options.root.glob("3D-FRONT/*.json"))[: options.homes]):
            sight = Sight(load_scene(path, Options()))
            start = time.process_time()
            shots = choose_shots(sight, ASPECT, MAX_VIEWS)
            middle = time.process_time()
            rivals = _best_of_random(sight, shots, random)
            seconds = middle - start, time.process_time() - middle
            for name, cameras, spent in zip(("ours", "best of random"), (shots, rivals), seconds, strict=True):
                rows.setdefault(name, []).append((*_judge(renderer, sight, cameras), spent))
            costs.append(_costs(renderer, sight, shots))
            memory.append(psutil.Process().memory_info().rss / 2**20)
            if options.blender and number == 0:
                _against_cycles(renderer, sight, shots[:CYCLES_VIEWS], options.blender, options.keep)

    print(tabulate([_summary(name, np.array(homes)) for name, homes in rows.items()], COLUMNS, "github"))
    finished, plain = np.mean(costs, axis=0) * 1000
    print(f"\nCPU time of a view: {finished:.0f} ms finished, {plain:.0f} ms plain, a ratio of {finished / plain:.2f}.")
    print(f"Resident memory: {memory[0]:.0f} MB after the first home, {memory[-1]:.0f} MB after {len(memory)}.")


def _summary(name: str, homes: np.ndarray) -> list:
    views, shown, pieces, poor, planes, seconds = homes.T
    coverage = f"{shown.sum() / pieces.sum():.1%}", f"{(shown / np.maximum(pieces, 1)).min():.1%}"
    return [name, views.sum(), *coverage, poor.sum(), f"{planes.sum() / views.sum():.1f}", f"{seconds.mean():.1f}"]


def _best_of_random(sight: Sight, like: list[Shot], random: np.random.Generator) -> list[Shot]:
    """As many views of each room, from as many tries as we have candidates, picked by this benchmark's own measures.

    Each is the try that is not poor and shows the most new pieces, and then the most planes.
    """
    unseen, shots = sight.roles == Role.FURNITURE.value, []
    for room in dict.fromkeys(shot.room for shot in like):
        tries = [_random_shot(room, random) for _ in range(len(find_spots(sight, room)) * HEADINGS)]
        looks = [(shot, _look(sight, shot, FRAME)) for shot in tries]
        parts = [hits.part.ravel() % len(unseen) for _, hits in looks]
        shows = np.array([np.bincount(part, minlength=len(unseen)) >= SURE_SHARE * len(part) for part in parts])
        poor = [_is_poor(sight, *look) for look in looks]
        planes = [(plane_shares(sight, *look)[seen.FLOOR :] >= seen.PLANE_SHARE).sum() for look in looks]
        for _ in range(sum(shot.room is room for shot in like)):
            best = np.lexsort((planes, (shows & unseen).sum(axis=1), np.logical_not(poor)))[-1]
            shots.append(tries[best])
            unseen, poor[best] = unseen & ~shows[best], True  # so that it is not taken twice
    return shots


def _random_shot(room: Room, random: np.random.Generator) -> Shot:
    """Anywhere in the room, facing any way, with our height and lens."""
    corners = np.reshape(room.outline.bounds, (2, 2))
    while True:
        x, z = random.uniform(corners[0], corners[1], size=2)
        if shapely.contains_xy(room.outline, x, z):
            position = np.array([x, room.floor + EYE_HEIGHT, z])
            return Shot(room, level_camera(position, random.uniform(0, 2 * np.pi), field_of_view(room)))


def _look(sight: Sight, shot: Shot, rays: tuple[int, int]) -> Hits:
    return sight.cast(np.array(shot.camera.position), seen.frame_points(*rays) @ seen.lens(shot.camera, ASPECT))


def _is_poor(sight: Sight, shot: Shot, hits: Hits) -> bool:
    """Mostly one wall, mostly sky, or blocked."""
    mostly = max(plane_shares(sight, shot, hits)[seen.LEFT :].max(), np.mean(hits.part == seen.SKY))
    return bool(mostly > MOSTLY or np.mean(hits.distance < ARMS_LENGTH) > BLOCKED)


def _judge(renderer: Renderer, sight: Sight, shots: list[Shot]) -> tuple[int, int, int, int, int]:
    """Views, pieces shown, pieces, poor views, and planes seen."""
    views = [view for view, _ in renderer.photograph(sight, shots, SMALL)]
    shown = {box.instance_id for view in views for box in view.boxes}
    poor = sum(_is_poor(sight, shot, _look(sight, shot, JUDGING)) for shot in shots)
    planes = sum(bool(view.floor) + bool(view.ceiling) + (view.walls or 0) for view in views)
    return len(shots), len(shown), len(sight.scene.pieces), poor, planes


def _against_cycles(renderer: Renderer, sight: Sight, shots: list[Shot], python: Path, keep: Path | None) -> None:
    """The same triangles, textures, cameras and size. Neither side's loading is timed."""
    scene, start = sight.scene, time.process_time()
    list(renderer.photograph(sight, shots, SIZE))
    ours = (time.process_time() - start) / len(shots)
    roofed = tuple(replace(part, role=Role.TRIM) if part.role is Role.CEILING else part for part in scene.parts)
    lamps = [np.insert(room.outline.point_on_surface().coords[0], 1, room.floor + 2).tolist() for room in scene.rooms]
    with tempfile.TemporaryDirectory() as scratch:
        folder = keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "home.glb").write_bytes(export_glb(replace(scene, parts=roofed)))
        job = {"cameras": [asdict(shot.camera) for shot in shots], "lamps": lamps, "size": SIZE}
        (folder / "job.json").write_text(json.dumps({**job, "centre": centre_of(scene).tolist()}))
        script = Path(__file__).with_name("render_cycles.py")
        subprocess.run([python, "-I", script, folder], check=True, stdout=subprocess.DEVNULL)
        result = json.loads((folder / "result.json").read_bytes())
    cycles = np.mean(result["seconds"])
    print(f"CPU time of a view: {ours:.2f} s ours, {cycles:.1f} s {result['name']}, a ratio of {cycles / ours:.0f}.\n")


def _costs(renderer: Renderer, sight: Sight, shots: list[Shot]) -> tuple[float, float]:
    """CPU seconds a view, over all threads, in turns. Ours includes its uploads and shadow maps; plain does not."""
    plain = _plain_frames(renderer, sight.scene)
    plain(shots[0])
    ours = renderer.photograph(sight, shots, SIZE)
    times = []
    for shot in shots:
        start = time.process_time()
        next(ours)
        middle = time.process_time()
        plain(shot)
        times.append((middle - start, time.process_time() - middle))
        renderer._context._platform.make_current()  # pyrender lets go of the context after each frame
    next(ours, None)
    finished, baseline = np.mean(times, axis=0)
    return finished, baseline


def _plain_frames(renderer: Renderer, scene: Scene) -> Callable[[Shot], None]:
    """pyrender as it comes: the whole home, textured, with ambient light and one lamp, and no shadows."""
    import pyrender

    whole = pyrender.Scene(ambient_light=[0.4] * 3)
    for part in scene.parts:
        primitives = []
        for surface in part.surfaces:
            colour, texture = [*surface.material.colour, 1.0], surface.material.texture
            material = pyrender.MetallicRoughnessMaterial(
                baseColorFactor=colour, baseColorTexture=texture, metallicFactor=0.0
            )
            arrays = surface.vertices, surface.normals, None, surface.uv
            primitives.append(pyrender.Primitive(*arrays, indices=surface.faces, material=material))
        whole.add(pyrender.Mesh(primitives))
    camera = whole.add(pyrender.PerspectiveCamera(1.0, seen.FAR / 1000, seen.FAR))
    whole.add(pyrender.PointLight(intensity=8.0), parent_node=camera)
    context = renderer._context
    context.viewport_width, context.viewport_height = SIZE

    def frame(shot: Shot) -> None:
        pose = np.eye(4)
        pose[:3, :3], pose[:3, 3] = unit(seen.lens(shot.camera, ASPECT)).T * [1, 1, -1], shot.camera.position
        camera.camera.yfov = np.radians(shot.camera.fov)
        whole.set_pose(camera, pose)
        context.render(whole)

    return frame


if __name__ == "__main__":
    main()
