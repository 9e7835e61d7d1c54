"""Programs, render targets and meshes over pyrender's own. Import it only once pyrender has an EGL context.

pyrender's renderer takes no custom shaders and spends about a millisecond on each mesh, so the drawing is done here.
"""

from pathlib import Path

import numpy as np
import pyrender
from OpenGL import GL
from PIL import Image
from pyrender.shader_program import ShaderProgram

from engine.scenes.scene import REPEATING, Surface, Wrap

SHADERS = Path(__file__).with_name("shaders")
SAMPLES = 4
COLOUR_ATTRIBUTE = 3  # as in surface.vert.glsl


class Program:
    def __init__(self, vertex: str, fragment: str) -> None:
        self._program = ShaderProgram(str(SHADERS / f"{vertex}.vert.glsl"), str(SHADERS / f"{fragment}.frag.glsl"))
        self._program._add_to_context()
        self._locations: dict[str, int] = {}

    def use(self, textures: dict[str, int] | None = None, **uniforms: np.ndarray | float) -> None:
        """The first of `textures` gets unit 0, which stays active."""
        self._program._bind()
        for slot, (name, texture) in reversed(list(enumerate((textures or {}).items()))):
            GL.glActiveTexture(GL.GL_TEXTURE0 + slot)
            GL.glBindTexture(GL.GL_TEXTURE_2D, texture)
            GL.glUniform1i(self._location(name), slot)
        self.set(**uniforms)

    def set(self, **uniforms: np.ndarray | tuple | float) -> None:
        """A tuple is a vector. An array is a matrix where the shader says so, else one or more vec3."""
        for name, value in uniforms.items():
            location = self._location(name)
            if isinstance(value, tuple):
                (GL.glUniform3f if len(value) == 3 else GL.glUniform4f)(location, *value)
            elif not isinstance(value, np.ndarray):
                GL.glUniform1f(location, value)
            elif value.shape == (4, 4):
                GL.glUniformMatrix4fv(location, 1, True, value.astype(np.float32, "C"))
            elif name == "lens":
                GL.glUniformMatrix3fv(location, 1, False, value.astype(np.float32, "C"))
            else:
                GL.glUniform3fv(location, value.size // 3, value.astype(np.float32, "C"))

    def fill(self) -> None:
        """Run over the whole target."""
        GL.glBindVertexArray(self._program._vao_id)
        GL.glDrawArrays(GL.GL_TRIANGLES, 0, 3)

    def _location(self, name: str) -> int:
        if name not in self._locations:
            self._locations[name] = GL.glGetUniformLocation(self._program._program_id, name)
        return self._locations[name]


class Target:
    """A framebuffer whose `colour` (of that GL format) and `depth` are textures; 0 for one that it lacks."""

    def __init__(self, size: tuple[int, int], colour: int = 0, depth: bool = False, smooth: bool = False) -> None:
        self.size = size
        self._framebuffer = GL.glGenFramebuffers(1)
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self._framebuffer)
        self.colour = self._attach(GL.GL_COLOR_ATTACHMENT0, colour, smooth) if colour else 0
        self.depth = self._attach(GL.GL_DEPTH_ATTACHMENT, GL.GL_DEPTH_COMPONENT32F, smooth) if depth else 0

    def bind(self, clear: bool = False) -> None:
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self._framebuffer)
        GL.glViewport(0, 0, *self.size)
        if clear:
            GL.glClear(GL.GL_COLOR_BUFFER_BIT | GL.GL_DEPTH_BUFFER_BIT)

    def read(self, dtype: type) -> np.ndarray:
        """(height, width, 4) uint8 or float32, top row first."""
        self.bind()
        pixels: np.ndarray = np.empty((*self.size[::-1], 4), dtype)
        GL.glReadPixels(
            0, 0, *self.size, GL.GL_RGBA, GL.GL_FLOAT if dtype is np.float32 else GL.GL_UNSIGNED_BYTE, pixels
        )
        return pixels[::-1]

    def resolve_into(self, other: "Target") -> None:
        self.bind()
        GL.glBindFramebuffer(GL.GL_DRAW_FRAMEBUFFER, other._framebuffer)
        GL.glBlitFramebuffer(0, 0, *self.size, 0, 0, *self.size, GL.GL_COLOR_BUFFER_BIT, GL.GL_NEAREST)

    def delete(self) -> None:
        GL.glDeleteTextures([self.colour, self.depth])
        GL.glDeleteFramebuffers(1, [self._framebuffer])

    def _attach(self, attachment: int, storage: int, smooth: bool) -> int:
        texture, kind = GL.glGenTextures(1), GL.GL_TEXTURE_2D_MULTISAMPLE if smooth else GL.GL_TEXTURE_2D
        GL.glBindTexture(kind, texture)
        if smooth:
            GL.glTexImage2DMultisample(kind, SAMPLES, storage, *self.size, True)
        else:
            GL.glTexStorage2D(kind, 1, storage, *self.size)
        GL.glFramebufferTexture2D(GL.GL_FRAMEBUFFER, attachment, kind, texture, 0)
        return texture


class Uploads:
    """The surfaces and images of one home, each sent to OpenGL when it is first drawn."""

    def __init__(self) -> None:
        self._primitives: dict[Surface, pyrender.Primitive] = {}
        self._textures: dict[int, tuple[Image.Image, int]] = {}
        self._unused_material = pyrender.MetallicRoughnessMaterial()

    def draw(self, surface: Surface) -> None:
        if surface not in self._primitives:
            self._primitives[surface] = pyrender.Primitive(
                surface.vertices,
                surface.normals,
                None,
                surface.uv,
                color_0=surface.colours,
                indices=surface.faces,
                material=self._unused_material,
            )
            self._primitives[surface]._add_to_context()
        self._primitives[surface]._bind()
        if surface.colours is None:  # pyrender then puts the pose in that place
            GL.glDisableVertexAttribArray(COLOUR_ATTRIBUTE)
            GL.glVertexAttrib4f(COLOUR_ATTRIBUTE, 1, 1, 1, 1)
        GL.glDrawElements(GL.GL_TRIANGLES, surface.faces.size, GL.GL_UNSIGNED_INT, None)

    def bind(self, image: Image.Image, wrap: tuple[Wrap, Wrap] = REPEATING) -> None:
        if id(image) not in self._textures:
            self._textures[id(image)] = image, _upload(image)  # holding the image keeps its id its own
        GL.glBindTexture(GL.GL_TEXTURE_2D, self._textures[id(image)][1])
        GL.glTexParameteri(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_WRAP_S, wrap[0].value)
        GL.glTexParameteri(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_WRAP_T, wrap[1].value)

    def clear(self) -> None:
        for primitive in self._primitives.values():
            primitive.delete()
        for _, texture in self._textures.values():
            GL.glDeleteTextures([texture])
        self._primitives.clear()
        self._textures.clear()


def _upload(image: Image.Image) -> int:
    """Pillow makes the mipmaps: Mesa's software renderer takes ten times as long over them."""
    texture, levels = GL.glGenTextures(1), min(image.size).bit_length()
    GL.glBindTexture(GL.GL_TEXTURE_2D, texture)
    GL.glTexStorage2D(GL.GL_TEXTURE_2D, levels, GL.GL_RGBA8, *image.size)
    GL.glTexParameteri(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_MIN_FILTER, GL.GL_LINEAR_MIPMAP_NEAREST)
    # As RGBX, Pillow reduces alpha like any other channel, and does not blacken the colours where it is zero.
    image = Image.frombytes("RGBX", image.size, image.convert("RGBA").tobytes())
    for level in range(levels):
        if level:
            image = image.reduce(2, (0, 0, image.width & ~1, image.height & ~1))
        pixels = image.tobytes("raw", "RGBX", 0, -1)  # OpenGL starts at the bottom row
        GL.glTexSubImage2D(GL.GL_TEXTURE_2D, level, 0, 0, *image.size, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, pixels)
    return texture
