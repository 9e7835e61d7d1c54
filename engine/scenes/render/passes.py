"""The passes that make one picture: shadow maps, geometry, shadows, their blur, and the picture itself."""

import zlib
from collections.abc import Iterator

import numpy as np
from OpenGL import GL
from PIL import Image

from engine.homes.views import Camera
from engine.scenes.cameras.sight import FAR, SKY, Hits, lens
from engine.scenes.render.gl import Program, Target, Uploads
from engine.scenes.render.lighting import Rig
from engine.scenes.render.outside import panorama
from engine.scenes.scene import Role, Scene, Surface

NEAR = 0.05
MAP_SIDES = (256, 256, 512)  # from above, from the window, from the sun
MIN_SHADOW_WIDTH = 160  # pixels; shadows are soft, so above this they are worked out at half size
BACK_OFFSET = (1, 16)  # slope and steps of depth by which the back of a one-sided face is pushed away
_CUBE_TO_CLIP = np.array([[2, 0, 0, -1], [0, 2, 0, -1], [0, 0, 2, -1], [0, 0, 0, 1]])


class Passes:
    """Needs a current OpenGL context."""

    def __init__(self) -> None:
        self._depth, self._geometry, self._picture = (
            Program("surface", name) for name in ("depth", "geometry", "picture")
        )
        self._shadows, self._blur, self._outside = (Program("screen", name) for name in ("shadows", "blur", "outside"))
        self._maps = [Target((side, side), depth=True) for side in MAP_SIDES]
        self._targets: list[Target] = []
        self._home, self._scenery = Uploads(), Uploads()

    def forget_home(self) -> None:
        self._home.clear()

    def cast_shadows(self, scene: Scene, rig: Rig) -> None:
        """Once for each room, before its pictures."""
        _set_state(GL.GL_DEPTH_TEST, GL.GL_DEPTH_CLAMP)
        for beam, target in zip(rig.beams, self._maps, strict=True):
            target.bind(clear=True)
            self._depth.use(projection=_CUBE_TO_CLIP @ beam.matrix)
            for index in beam.casters:
                for surface in scene.parts[index].surfaces:
                    if not surface.material.glass:
                        self._draw_outline(self._depth, surface)

    def draw(
        self, scene: Scene, parts: np.ndarray, rig: Rig, camera: Camera, size: tuple[int, int]
    ) -> tuple[Image.Image, Hits]:
        """The picture, and what each cell of a coarser grid shows."""
        geometry, light, half_blurred, samples, picture = self._sized(size)
        eye, rays = np.array(camera.position), lens(camera, size[0] / size[1])
        view = {"eye": eye, "lens": rays, "projection": _projection(eye, rays), **rig.uniforms}

        _set_state(GL.GL_DEPTH_TEST)
        GL.glClearColor(0, 0, 0, FAR)
        geometry.bind(clear=True)
        self._draw_geometry(scene, parts, view, glass=False)

        _set_state()
        light.bind()
        names = ("above", "window", "sun")
        maps = {f"{name}_map": target.depth for name, target in zip(names, self._maps, strict=True)}
        beams = {f"{name}_beam": beam.matrix for name, beam in zip(names, rig.beams, strict=True)}
        self._shadows.use({"geometry": geometry.colour, **maps}, **view, **beams)
        self._shadows.fill()
        for source, target, axis in ((light, half_blurred, (1, 0, 0)), (half_blurred, light, (0, 1, 0))):
            target.bind()
            self._blur.use({"geometry": geometry.colour, "noisy": source.colour}, lens=rays, axis=np.array(axis))
            self._blur.fill()

        _set_state(GL.GL_DEPTH_TEST)
        geometry.bind()
        self._draw_geometry(scene, parts, view, glass=True)  # glass takes no light, but a glass table is seen
        samples.bind(clear=True)
        self._picture.use({"image": 0, "shadows": light.colour}, **view, frame_size=np.array([*size, 0]))
        self._draw_picture(scene, parts, glass=False)
        self._outside.use(lens=rays, turn=zlib.crc32(scene.name.encode(errors="replace")) / 2**32)
        self._scenery.bind(panorama())
        self._outside.fill()
        _set_state(GL.GL_DEPTH_TEST, GL.GL_BLEND)
        self._picture.use()
        self._draw_picture(scene, parts[::-1], glass=True)
        samples.resolve_into(picture)
        return Image.fromarray(picture.read(np.uint8)).convert("RGB"), _hits(geometry.read(np.float32))

    def _draw_geometry(self, scene: Scene, parts: np.ndarray, view: dict, glass: bool) -> None:
        self._geometry.use(projection=view["projection"])
        for index, surface in _surfaces(scene, parts, glass):
            if not glass or scene.parts[index].role is Role.FURNITURE:
                self._geometry.set(part=float(index))
                self._draw_outline(self._geometry, surface)

    def _draw_outline(self, program: Program, surface: Surface) -> None:
        """For the passes without colour, which need a texture only for its holes."""
        material = surface.material
        if material.texture and material.cut_out:
            self._home.bind(material.texture, material.wrap)
        program.set(cut_out=float(material.cut_out))
        self._home.draw(surface)

    def _draw_picture(self, scene: Scene, parts: np.ndarray, glass: bool) -> None:
        for _, surface in _surfaces(scene, parts, glass):
            material = surface.material
            if material.texture:
                self._home.bind(material.texture, material.wrap)
            self._picture.set(
                colour=(*material.colour, material.opacity if glass else 1.0),
                surface=(material.gloss, float(material.glows), float(bool(material.texture))),
            )
            _switch(GL.GL_SAMPLE_ALPHA_TO_COVERAGE, material.cut_out)
            if material.one_sided and not glass:
                self._draw_back_behind_front(surface)
            else:
                self._home.draw(surface)
        _switch(GL.GL_SAMPLE_ALPHA_TO_COVERAGE, False)

    def _draw_back_behind_front(self, surface: Surface) -> None:
        """SketchUp gives each side of a sheet its own face. Culling would part them, but hole a wall wound wrongly."""
        GL.glEnable(GL.GL_CULL_FACE)
        GL.glPolygonOffset(*BACK_OFFSET)
        for culled in (GL.GL_FRONT, GL.GL_BACK):
            GL.glCullFace(culled)
            _switch(GL.GL_POLYGON_OFFSET_FILL, culled == GL.GL_FRONT)
            self._home.draw(surface)

    def _sized(self, size: tuple[int, int]) -> list[Target]:
        if not self._targets or self._targets[-1].size != size:
            for target in self._targets:
                target.delete()
            scale = min(1, max(0.5, MIN_SHADOW_WIDTH / size[0]))
            small = (round(size[0] * scale), round(size[1] * scale))
            self._targets = [
                Target(small, GL.GL_RGBA32F, depth=True),
                Target(small, GL.GL_RGBA32F),
                Target(small, GL.GL_RGBA32F),
                Target(size, GL.GL_RGBA8, depth=True, smooth=True),
                Target(size, GL.GL_RGBA8),
            ]
        return self._targets


def _surfaces(scene: Scene, parts: np.ndarray, glass: bool) -> Iterator[tuple[int, Surface]]:
    """Furniture comes first, as it hides more than it is hidden. Walls are drawn from their front only."""
    for index in sorted(parts, key=lambda index: scene.parts[index].role is not Role.FURNITURE):
        part = scene.parts[index]
        for surface in part.surfaces:
            if surface.material.glass == glass:
                _switch(GL.GL_CULL_FACE, part.role is Role.WALL)
                yield index, surface
    GL.glDisable(GL.GL_CULL_FACE)


def _switch(capability: int, on: bool) -> None:
    (GL.glEnable if on else GL.glDisable)(capability)


def _set_state(*enabled: int) -> None:
    for switch in (GL.GL_DEPTH_TEST, GL.GL_DEPTH_CLAMP, GL.GL_BLEND, GL.GL_CULL_FACE):
        _switch(switch, switch in enabled)
    GL.glDepthFunc(GL.GL_LEQUAL)
    GL.glBlendFunc(GL.GL_SRC_ALPHA, GL.GL_ONE_MINUS_SRC_ALPHA)


def _projection(eye: np.ndarray, rays: np.ndarray) -> np.ndarray:
    """World to clip coordinates, with w the depth in metres."""
    x, y, depth = np.linalg.inv(rays.T) @ np.column_stack([np.eye(3), -eye])
    z = depth * (FAR + NEAR) / (FAR - NEAR) - np.array([0, 0, 0, 2 * FAR * NEAR / (FAR - NEAR)])
    return np.array([x, y, z, depth])


def _hits(geometry: np.ndarray) -> Hits:
    scaled = geometry[..., :3]
    number = np.rint(np.sqrt(np.einsum("ijk,ijk->ij", scaled, scaled)))
    return Hits(number.astype(np.intp) + SKY, geometry[..., 3], scaled / np.maximum(number, 1)[..., None])
