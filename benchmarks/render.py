"""Chosen against random cameras, the cost of a view, and memory: `python -m benchmarks.render ROOT`."""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import psutil
import shapely

from engine.scenes.cameras import sight as seen
from engine.scenes.cameras.candidates import Shot, level_camera
from engine.scenes.cameras.selection import choose_shots
from engine.scenes.cameras.sight import Sight
from engine.scenes.cameras.spots import EYE_HEIGHT
from engine.scenes.formats.front.files import folders_beside
from engine.scenes.formats.front.load import load_front
from engine.scenes.geometry import unit
from engine.scenes.render.renderer import MAX_VIEWS, SIZE, Renderer, plane_shares
from engine.scenes.scene import Scene

ASPECT = SIZE[0] / SIZE[1]
SMALL = (256, 192)
MOSTLY = 0.5
BLANK = 8  # the standard deviation of a blank picture's grey levels is below this


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path, help="a 3D-FRONT root")
    parser.add_argument("--compare", type=int, default=10, help="homes that also get random cameras and plain frames")
    parser.add_argument("--homes", type=int, default=10, help="homes in all; the further ones are drawn small")
    options = parser.parse_args()
    root, random = options.root, np.random.default_rng(0)
    chosen, drawn, costs, memory, seconds = [], [], [], [], []
    with Renderer() as renderer:
        for number, path in enumerate(sorted(root.glob("3D-FRONT/*.json"))[: options.homes]):
            start = time.process_time()
            scene = load_front(path, *folders_beside(path))
            sight = Sight(scene)
            shots = choose_shots(sight, ASPECT, MAX_VIEWS)
            chosen.append(_judge(renderer, sight, shots, SIZE if number < options.compare else SMALL))
            seconds.append(time.process_time() - start)
            memory.append(psutil.Process().memory_info().rss / 2**20)
            if number < options.compare:
                drawn.append(_judge(renderer, sight, [_random_shot(shot, random) for shot in shots], SIZE))
                costs.append(_costs(renderer, sight, shots))

    print("| cameras | homes | views | pieces shown | in the worst home | blank or mostly one wall |")
    print("|---|---|---|---|---|---|")
    for name, rows in (("chosen", chosen[: len(drawn)]), ("random", drawn), ("chosen, all homes", chosen)):
        views, shown, pieces, poor = np.array(rows).T
        coverage = f"{shown.sum() / pieces.sum():.1%} | {(shown / np.maximum(pieces, 1)).min():.1%}"
        print(f"| {name} | {len(rows)} | {views.sum()} | {coverage} | {poor.sum()} |")
    finished, plain = np.mean(costs, axis=0) * 1000
    print(f"\nCPU time of a view: {finished:.0f} ms finished, {plain:.0f} ms plain, a ratio of {finished / plain:.2f}.")
    for size, times in ((SIZE, seconds[: options.compare]), (SMALL, seconds[options.compare :])):
        if times:
            print(
                f"CPU time of a home at {size[0]}x{size[1]}, from files to pictures: median {np.median(times):.1f} s."
            )
    marks = sorted({max(1, len(memory) * fifth // 5) for fifth in range(1, 6)})
    print("Resident memory:", ", ".join(f"{memory[mark - 1]:.0f} MB after {mark}" for mark in marks), "homes.")


def _random_shot(like: Shot, random: np.random.Generator) -> Shot:
    """Anywhere in the same room, facing any way, with the same height and lens."""
    corners = np.reshape(like.room.outline.bounds, (2, 2))
    while True:
        x, z = corners[0] + random.random(2) * (corners[1] - corners[0])
        if shapely.contains_xy(like.room.outline, x, z):
            position = np.array([x, like.room.floor + EYE_HEIGHT, z])
            return Shot(like.room, level_camera(position, random.uniform(0, 2 * np.pi), like.camera.fov))


def _judge(renderer: Renderer, sight: Sight, shots: list[Shot], size: tuple[int, int]) -> tuple[int, int, int, int]:
    """Views, pieces shown, pieces, and poor views. Walls are measured afresh, on finer rays than chose the cameras."""
    shown, poor = set(), 0
    for shot, (view, picture) in zip(shots, renderer.photograph(sight, shots, size), strict=True):
        shown |= {box.instance_id for box in view.boxes}
        hits = sight.cast(np.array(shot.camera.position), seen.frame_points(64, 48) @ seen.lens(shot.camera, ASPECT))
        poor += (
            plane_shares(sight, shot, hits)[seen.LEFT :].max() > MOSTLY or np.array(picture.convert("L")).std() < BLANK
        )
    return len(shots), len(shown), len(sight.scene.pieces), int(poor)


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
