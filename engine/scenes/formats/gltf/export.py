"""A scene as a GLB file, for the 3D view."""

import io
from functools import cache

import numpy as np
import shapely
import trimesh
from PIL import Image
from trimesh.visual.color import srgb_to_linear
from trimesh.visual.material import PBRMaterial

from engine.scenes.formats.gltf.materials import MATT, ROUGHNESS_PER_GLOSS
from engine.scenes.scene import REPEATING, Material, Role, Scene

JPEG_QUALITY = 80
PALETTE_SIDE = 64  # an image no higher than this is likely swatches, which JPEG would smear together


def export_glb(scene: Scene) -> bytes:
    """One plain, self-contained file with the ceilings off. Each piece is a node named by its instance id."""
    home = trimesh.Scene()
    sources: dict[str, Material] = {}

    @cache
    def convert(material: Material, one_sided: bool) -> PBRMaterial:
        sources[name := f"material {len(sources)}"] = material
        return _exported(name, material, one_sided)

    centred = trimesh.transformations.translation_matrix(-centre_of(scene))
    for part in scene.parts:
        for surface in part.surfaces if part.role not in (Role.CEILING, Role.SCENERY) else ():
            visual = trimesh.visual.TextureVisuals(surface.uv, convert(surface.material, part.role is Role.WALL))
            if surface.colours is not None:
                visual.vertex_attributes["color"] = trimesh.visual.color.to_rgba(srgb_to_linear(surface.colours))
            mesh = trimesh.Trimesh(surface.vertices, surface.faces, None, surface.normals, visual=visual, process=False)
            name = part.instance_id or f"{part.room_id} {part.role.name.lower()}"
            home.add_geometry(mesh, geom_name=name, transform=centred)
    return home.export(file_type="glb", include_normals=True, tree_postprocessor=lambda tree: _wrap(tree, sources))


def centre_of(scene: Scene) -> np.ndarray:
    """The point that becomes the origin, which a viewer orbits."""
    x, z = shapely.total_bounds([room.outline for room in scene.rooms]).reshape(2, 2).mean(axis=0)
    return np.array([x, 0, z])


def _exported(name: str, material: Material, one_sided: bool) -> PBRMaterial:
    texture = material.texture
    if texture and texture.mode == "RGB" and texture.height > PALETTE_SIDE:
        texture.save(encoded := io.BytesIO(), "JPEG", quality=JPEG_QUALITY)
        texture = Image.open(encoded)  # trimesh writes PNG, at ten times the size, unless the image came from a JPEG
    return PBRMaterial(
        name=name,
        baseColorFactor=[*srgb_to_linear(np.array(material.colour)), material.opacity if material.glass else 1.0],
        baseColorTexture=texture,
        metallicFactor=0.0,
        roughnessFactor=MATT - ROUGHNESS_PER_GLOSS * material.gloss,
        alphaMode="BLEND" if material.glass else "MASK" if material.cut_out else "OPAQUE",
        doubleSided=not one_sided,
    )


def _wrap(tree: dict, sources: dict[str, Material]) -> None:
    """Adds the samplers, which trimesh does not write."""
    for written in tree.get("materials", ()):
        wrap, use = sources[written["name"]].wrap, written["pbrMetallicRoughness"].get("baseColorTexture")
        if use and wrap != REPEATING:
            samplers = tree.setdefault("samplers", [])
            tree["textures"][use["index"]]["sampler"] = len(samplers)
            samplers.append({"wrapS": wrap[0].value, "wrapT": wrap[1].value})
