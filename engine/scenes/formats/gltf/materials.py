"""glTF's materials as the renderer's: a colour, its texture, and what shows through."""

import io
from dataclasses import dataclass
from functools import cache
from urllib.parse import unquote

import numpy as np
from PIL import Image
from trimesh.visual.color import linear_to_srgb

from engine.scenes import finishes
from engine.scenes.formats.gltf import schema
from engine.scenes.formats.gltf.document import Document, pick
from engine.scenes.formats.textures import TEXTURE_SIDE, open_texture
from engine.scenes.scene import GLASS_OPACITY, Material

MAX_SIDE = 2048  # for a scan or a baked scene, where one image covers a whole room
TEXELS = 4 * MAX_SIDE**2  # shared between a file's images
BLOCKY_SIDE = 256  # a palette or pixel art is enlarged to this, so that smoothing leaves its squares sharp
SOLID = 0.9  # the alpha from which a surface hides what is behind it
SOLID_SHARE = 0.05  # of a texture: with more it is leaves or lace, with less tinted glass or a sheer curtain
MATT, ROUGHNESS_PER_GLOSS = 0.9, 0.5  # a gloss of 0 to 1 is a roughness of 0.9 to 0.4
GLOWING = 0.5  # the least emission of a lamp; exporters give ordinary surfaces a little, as ambient light
BLACK = 0.02  # a base colour this dark beside an emissive texture means that the light is baked into that texture


@dataclass(frozen=True)
class Finish:
    """A material, and how its texture lies on a mesh."""

    material: Material
    use: schema.TextureUse | None = None

    def uv(self, attributes: dict[str, np.ndarray]) -> np.ndarray:
        """(n, 2), with v up as OpenGL has it. glTF's runs down."""
        if not self.use or self.use.attribute not in attributes:
            return np.zeros((len(attributes["POSITION"]), 2))
        transform = self.use.transform
        cos, sin = np.cos(transform.rotation), np.sin(transform.rotation)
        uv = (attributes[self.use.attribute] * np.array(transform.scale)) @ [[cos, -sin], [sin, cos]] + transform.offset
        return np.nan_to_num(uv * (1, -1) + (0, 1))


class Materials:
    """Reads each material and image once. `missing` names the images that could not be read."""

    def __init__(self, document: Document) -> None:
        self.missing: list[str] = []
        self._document, self._gltf = document, document.gltf
        textured = {use.index for source in self._gltf.materials if (use := _base(source)[1])}
        self._side = int(np.clip(np.sqrt(TEXELS / max(len(textured), 1)), TEXTURE_SIDE, MAX_SIDE))
        self.finish, self._texture = cache(self._finish), cache(self._read_texture)

    def _finish(self, index: int | None) -> Finish:
        if index is None:
            return Finish(finishes.PAINT)
        source = pick(self._gltf.materials, index, "material")
        factor, use, roughness = _base(source)
        glows = max(source.emissive_factor) >= GLOWING and not source.emissive_texture
        colour = source.emissive_factor if glows and not use else factor[:3]
        texture, use, alpha = self._painted(source, factor[3], use)
        glass = bool((alpha >= SOLID).mean() < SOLID_SHARE) and source.alpha_mode != "MASK"
        varies = bool(np.ptp(alpha) > 0)
        if texture and varies:
            texture = texture.copy()
            texture.putalpha(Image.fromarray((alpha * 255).round().astype(np.uint8)))
        sampler = self._sampler(use.index) if use else schema.Sampler()
        red, green, blue = np.asarray(linear_to_srgb(np.clip(colour, 0.0, 1.0))).tolist()
        material = Material(
            (red, green, blue),
            texture,
            gloss=float(np.clip((MATT - roughness) / ROUGHNESS_PER_GLOSS, 0, 1)),
            glass=glass or bool(alpha.max() < SOLID),
            glows=glows,
            opacity=1.0 if varies else float(alpha.max()),
            wrap=(sampler.wrap_s, sampler.wrap_t),
            one_sided=not source.double_sided,
        )
        return Finish(material, use)

    def _painted(
        self, source: schema.Material, opacity: float, use: schema.TextureUse | None
    ) -> tuple[Image.Image | None, schema.TextureUse | None, np.ndarray]:
        """The RGB texture, how it lies, and alpha from 0 to 1: one number, or one for each texel."""
        texture, texel_alpha = self._texture(use.index) if use else (None, None)
        alpha = np.array(np.clip(opacity, 0, 1), np.float32)
        if source.alpha_mode == "OPAQUE":
            alpha = np.ones_like(alpha)
        elif texel_alpha:
            alpha = alpha * np.asarray(texel_alpha) / np.float32(255)
        if source.alpha_mode == "MASK":
            alpha = np.array(alpha >= source.alpha_cutoff, np.float32)

        clear, mask_use = (
            np.clip(source.transmission.transmission_factor, 0, 1),
            source.transmission.transmission_texture,
        )
        if clear and mask_use and (mask := self._texture(mask_use.index)[0]):
            if not texture:
                texture, use = Image.new("RGB", mask.size, "white"), mask_use
            clear = clear * np.asarray(mask.getchannel("R").resize(texture.size)) / 255
        return texture, use, np.asarray(alpha * (1 - clear * (1 - GLASS_OPACITY)))

    def _sampler(self, texture: int) -> schema.Sampler:
        index = pick(self._gltf.textures, texture, "texture").sampler
        return schema.Sampler() if index is None else pick(self._gltf.samplers, index, "sampler")

    def _read_texture(self, index: int) -> tuple[Image.Image | None, Image.Image | None]:
        """Its colours, and its alpha if it has any."""
        texture = pick(self._gltf.textures, index, "texture")
        source = texture.source if texture.other_source is None else texture.other_source
        image = schema.Image() if source is None else pick(self._gltf.images, source, "image")
        if image.buffer_view is not None:
            content = bytes(self._document.view(image.buffer_view))
        else:
            content = (image.uri and self._document.read(image.uri)) or b""
        colours, alpha = open_texture(io.BytesIO(content), self._side)
        if not colours:
            in_a_file = image.uri and not image.uri.startswith("data:")
            self.missing.append(unquote(image.uri or "") if in_a_file else image.name or f"texture {index}")
        elif self._sampler(index).mag_filter == schema.NEAREST and (times := BLOCKY_SIDE // max(colours.size)) > 1:
            size = (colours.width * times, colours.height * times)
            colours = colours.resize(size, Image.Resampling.NEAREST)
            alpha = alpha and alpha.resize(size, Image.Resampling.NEAREST)
        return colours, alpha


def _base(source: schema.Material) -> tuple[schema.Rgba, schema.TextureUse | None, float]:
    """The linear colour, its texture and the roughness, from whichever model the material uses."""
    pbr = source.pbr_metallic_roughness
    factor, use, roughness = pbr.base_color_factor, pbr.base_color_texture, pbr.roughness_factor
    if older := source.specular_glossiness:
        shine = older.glossiness_factor if max(older.specular_factor) else 0
        factor, use, roughness = older.diffuse_factor, older.diffuse_texture, 1 - shine
    if source.emissive_texture and max(factor[:3]) < BLACK:
        return (*source.emissive_factor, factor[3]), source.emissive_texture, roughness
    return factor, use, roughness
