"""The JSON of glTF 2.0 and of its extensions, as far as it decides a still picture. Defaults are the standard's."""

from typing import Annotated, Literal, Self

from pydantic import AliasChoices, AliasPath, BaseModel, ConfigDict, Field, NonNegativeInt, model_validator
from pydantic.alias_generators import to_camel
from pydantic.fields import FieldInfo

from engine.scenes.formats.records import without_nulls
from engine.scenes.scene import MAX_TRIANGLES, Wrap

MESHOPT = ("EXT_meshopt_compression", "KHR_meshopt_compression")
DRACO = "KHR_draco_mesh_compression"
INSTANCING = "EXT_mesh_gpu_instancing"
OTHER_IMAGES = ("EXT_texture_webp", "EXT_texture_avif")
SPECULAR_GLOSSINESS = "KHR_materials_pbrSpecularGlossiness"
TRANSFORM, TRANSMISSION, VISIBILITY = "KHR_texture_transform", "KHR_materials_transmission", "KHR_node_visibility"
READ = {*MESHOPT, DRACO, INSTANCING, *OTHER_IMAGES, SPECULAR_GLOSSINESS, TRANSFORM, TRANSMISSION, VISIBILITY}
READ |= {"KHR_mesh_quantization"}
# These only refine how light falls or is reflected, and the renderer brings its own light.
_FINISHES = "anisotropy clearcoat dispersion emissive_strength ior iridescence sheen specular unlit variants volume"
ABOUT_LIGHT = {"KHR_lights_punctual", *(f"KHR_materials_{name}" for name in _FINISHES.split())}

TRIANGLES, STRIP, FAN = 4, 5, 6  # lower modes are points and lines
NEAREST = 9728
COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT2": 4, "MAT3": 9, "MAT4": 16}

Index = NonNegativeInt
Count = Annotated[int, Field(ge=0, le=3 * MAX_TRIANGLES)]
Vector = tuple[float, float, float]
Rgba = tuple[float, float, float, float]


def _within(extensions: str | tuple[str, ...], *keys: str) -> FieldInfo:
    """A field that lies under `extensions`, in the first of these that is there."""
    names = (extensions,) if isinstance(extensions, str) else extensions
    return Field(validation_alias=AliasChoices(*(AliasPath("extensions", name, *keys) for name in names)))


class _Record(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, coerce_numbers_to_str=True, frozen=True, allow_inf_nan=False)
    _null_is_absent = model_validator(mode="before")(without_nulls)


class Buffer(_Record):
    uri: str | None = None


class _Range(_Record):
    buffer: Index
    byte_offset: NonNegativeInt = 0
    byte_length: NonNegativeInt


class Meshopt(_Range):
    byte_stride: int = Field(ge=1, le=256)
    count: Count
    mode: Literal["ATTRIBUTES", "TRIANGLES", "INDICES"]
    filter: Literal["NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"] = "NONE"

    @model_validator(mode="after")
    def _fits_its_decoder(self) -> Self:
        """The decoder trusts its caller in this, and would abort the process."""
        if self.mode == "ATTRIBUTES":
            strides = {"OCTAHEDRAL": (4, 8), "COLOR": (4, 8), "QUATERNION": (8,)}.get(self.filter)
            fits = self.byte_stride in strides if strides else self.byte_stride % 4 == 0
        else:
            fits = (
                self.byte_stride in (2, 4) and self.filter == "NONE" and (self.mode == "INDICES" or self.count % 3 == 0)
            )
        if not fits:
            raise ValueError("its stride, count and filter do not go together")
        return self


class BufferView(_Range):
    byte_stride: NonNegativeInt = 0  # none: the rows follow each other
    meshopt: Annotated[Meshopt | None, _within(MESHOPT)] = None


class SparseValues(_Record):
    buffer_view: Index
    byte_offset: NonNegativeInt = 0


class SparseIndices(SparseValues):
    component_type: int


class Sparse(_Record):
    count: Count
    indices: SparseIndices
    values: SparseValues


class Accessor(_Record):
    buffer_view: Index | None = None
    byte_offset: NonNegativeInt = 0
    component_type: int
    normalized: bool = False
    count: Count
    type: str
    sparse: Sparse | None = None


class Image(_Record):
    name: str = ""
    uri: str | None = None
    buffer_view: Index | None = None


class Sampler(_Record):
    mag_filter: int | None = None
    wrap_s: Wrap = Wrap.REPEAT
    wrap_t: Wrap = Wrap.REPEAT


class Texture(_Record):
    sampler: Index | None = None
    source: Index | None = None
    other_source: Annotated[Index | None, _within(OTHER_IMAGES, "source")] = None


class Transform(_Record):
    offset: tuple[float, float] = (0, 0)
    rotation: float = 0
    scale: tuple[float, float] = (1, 1)
    tex_coord: Index | None = None


class TextureUse(_Record):
    index: Index
    tex_coord: Index = 0
    transform: Annotated[Transform, _within(TRANSFORM)] = Transform()

    @property
    def attribute(self) -> str:
        return f"TEXCOORD_{self.tex_coord if self.transform.tex_coord is None else self.transform.tex_coord}"


class MetallicRoughness(_Record):
    base_color_factor: Rgba = (1, 1, 1, 1)
    base_color_texture: TextureUse | None = None
    roughness_factor: float = 1


class SpecularGlossiness(_Record):
    diffuse_factor: Rgba = (1, 1, 1, 1)
    diffuse_texture: TextureUse | None = None
    glossiness_factor: float = 1
    specular_factor: Vector = (1, 1, 1)


class Transmission(_Record):
    transmission_factor: float = 0
    transmission_texture: TextureUse | None = None


class Material(_Record):
    pbr_metallic_roughness: MetallicRoughness = MetallicRoughness()
    emissive_factor: Vector = (0, 0, 0)
    emissive_texture: TextureUse | None = None
    alpha_mode: Literal["OPAQUE", "MASK", "BLEND"] = "OPAQUE"
    alpha_cutoff: float = 0.5
    double_sided: bool = False
    specular_glossiness: Annotated[SpecularGlossiness | None, _within(SPECULAR_GLOSSINESS)] = None
    transmission: Annotated[Transmission, _within(TRANSMISSION)] = Transmission()


class Draco(_Record):
    buffer_view: Index
    attributes: dict[str, Index]


class Primitive(_Record):
    attributes: dict[str, Index]
    indices: Index | None = None
    material: Index | None = None
    mode: int = TRIANGLES
    targets: list[dict[str, Index]] = []
    draco: Annotated[Draco | None, _within(DRACO)] = None


class Mesh(_Record):
    name: str = ""
    primitives: list[Primitive] = []
    weights: tuple[float, ...] = ()


class Skin(_Record):
    joints: list[Index]
    inverse_bind_matrices: Index | None = None


class Node(_Record):
    name: str = ""
    children: list[Index] = []
    mesh: Index | None = None
    skin: Index | None = None
    weights: tuple[float, ...] = ()
    matrix: Annotated[list[float], Field(min_length=16, max_length=16)] | None = None
    translation: Vector = (0, 0, 0)
    rotation: tuple[float, float, float, float] = (0, 0, 0, 1)
    scale: Vector = (1, 1, 1)
    instances: Annotated[dict[str, Index], _within(INSTANCING, "attributes")] = {}
    visible: Annotated[bool, _within(VISIBILITY, "visible")] = True


class Scene(_Record):
    nodes: list[Index] = []


class Asset(_Record):
    version: str


class Header(_Record):
    """What decides whether the rest can be read."""

    asset: Asset
    extensions_required: list[str] = []


class Gltf(_Record):
    scene: Index = 0
    scenes: list[Scene] = []
    nodes: list[Node] = []
    meshes: list[Mesh] = []
    skins: list[Skin] = []
    materials: list[Material] = []
    textures: list[Texture] = []
    samplers: list[Sampler] = []
    images: list[Image] = []
    accessors: list[Accessor] = []
    buffer_views: list[BufferView] = []
    buffers: list[Buffer] = []
