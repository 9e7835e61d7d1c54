"""Blender's half of `benchmarks.render`, run by a Python that has bpy: `python render_cycles.py FOLDER`."""

import json
import math
import sys
import time
from pathlib import Path

import bpy  # first: it brings mathutils
from mathutils import Vector

SAMPLES = 16  # with denoising, about the fewest that give a clean picture; Blender's default is 4,096
LAMP_WATTS, LAMP_RADIUS, SKY_STRENGTH = 40, 0.1, 3


def main() -> None:
    folder = Path(sys.argv[1])
    job = json.loads((folder / "job.json").read_bytes())

    def z_up(point: list[float]) -> Vector:
        x, y, z = Vector(point) - Vector(job["centre"])
        return Vector((x, -z, y))

    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(folder / "home.glb"))
    scene = bpy.context.scene
    scene.render.engine, scene.render.use_persistent_data = "CYCLES", True
    scene.render.resolution_x, scene.render.resolution_y = job["size"]
    scene.cycles.device, scene.cycles.samples, scene.cycles.use_denoising = "CPU", SAMPLES, True
    scene.world = bpy.data.worlds.new("sky")
    scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (*[SKY_STRENGTH] * 3, 1)
    for place in job["lamps"]:
        bpy.ops.object.light_add(type="POINT", location=z_up(place))
        bpy.context.object.data.energy, bpy.context.object.data.shadow_soft_size = LAMP_WATTS, LAMP_RADIUS
    bpy.ops.object.camera_add()
    scene.camera = lens = bpy.context.object
    lens.data.sensor_fit = "VERTICAL"

    seconds = []
    for number, camera in enumerate(job["cameras"]):
        lens.location, lens.data.angle_y = z_up(camera["position"]), math.radians(camera["fov"])
        lens.rotation_euler = (z_up(camera["target"]) - lens.location).to_track_quat("-Z", "Y").to_euler()
        scene.render.filepath = str(folder / f"{number:02d}.png")
        start = time.process_time()
        bpy.ops.render.render(write_still=True)
        seconds.append(time.process_time() - start)
    name = f"Cycles {bpy.app.version_string} at {SAMPLES} samples, denoised"
    (folder / "result.json").write_text(json.dumps({"name": name, "seconds": seconds}))


if __name__ == "__main__":
    main()
