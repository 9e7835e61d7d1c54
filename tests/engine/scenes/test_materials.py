"""glTF's materials, judged by the pixels of a poster in front of a green wall."""

import numpy as np
import pytest
from PIL import Image

from engine.scenes.formats.glb import export_glb, load_glb
from tests.engine.scenes.gltfs import BLUE, GREEN, POSTER_UV, QUAD, RED
from tests.engine.scenes.homes import facing_the_back_wall

QUARTERS = np.s_[45:76:30, 65:96:30]


def marked(corner="red", rest="blue", mode="RGB", side=64):
    """An image whose top left quarter stands out."""
    image = Image.new(mode, (side, side), rest)
    image.paste(corner, (0, 0, side // 2, side // 2))
    return image


def hang(gltf, image=None, use=(), sampler=(), attributes=(), **material):
    texture = image and {"index": gltf.texture(image, **dict(sampler)), **dict(use)}
    attributes = {"TEXCOORD_0": POSTER_UV, **dict(attributes)}
    gltf.place(gltf.primitive(**attributes, material=gltf.material(texture=texture, **material)))


def transformed(**transform):
    return {"extensions": {"KHR_texture_transform": transform}}


def transmitting(**fields):
    return {"KHR_materials_transmission": {"transmissionFactor": 1, **fields}}


@pytest.fixture
def seen(gltf, renderer):
    """The strongest channel in each quarter of the poster, row by row. The exported GLB must show the same."""

    def quarters(scene):
        return "".join(
            "RGB"[channel] for channel in facing_the_back_wall(renderer, scene)[1][QUARTERS].argmax(axis=2).flat
        )

    def look():
        gltf.room().box((0, 0, 0), (5, 2.6, 0.01), colour=GREEN)
        scene = gltf.load()
        (gltf.folder / "exported.glb").write_bytes(export_glb(scene))
        original = quarters(scene)
        assert quarters(load_glb(gltf.folder / "exported.glb")) == original
        return original

    return look


HOLED = marked((255, 0, 0, 255), (0, 0, 255, 60), "RGBA")
CASES = {
    "plain": ({"image": marked()}, "RBBB"),
    "offset": ({"image": marked(), "use": transformed(offset=[0.5, 0])}, "BRBB"),
    "scale": ({"image": marked(), "use": transformed(scale=[0.5, 1])}, "RRBB"),
    # As in the extension's own example, this offset and rotation turn the image a quarter clockwise.
    "rotation": ({"image": marked(), "use": transformed(offset=[0, 1], rotation=np.pi / 2)}, "BRBB"),
    "second UV set": (
        {"image": marked(), "use": {"texCoord": 1}, "attributes": {"TEXCOORD_1": 1 - POSTER_UV}},
        "BBBR",
    ),
    "UV set of the transform": (
        {"image": marked(), "use": transformed(texCoord=1), "attributes": {"TEXCOORD_1": 1 - POSTER_UV}},
        "BBBR",
    ),
    "clamped": ({"image": marked(), "use": transformed(offset=[-1, 0]), "sampler": {"wrapS": 33071}}, "RRBB"),
    "mirrored": ({"image": marked(), "use": transformed(offset=[0, 1]), "sampler": {"wrapT": 33648}}, "BBRB"),
    "vertex colours": ({"attributes": {"COLOR_0": np.float32([RED] * 4)}}, "RRRR"),
    "vertex colours times a texture": (
        {"image": marked("yellow", "cyan"), "attributes": {"COLOR_0": np.float32([[1, 0, 1]] * 4)}},
        "RBBB",
    ),
    "alpha of an opaque material": ({"image": HOLED}, "RBBB"),
    "mask": ({"image": HOLED, "alphaMode": "MASK"}, "RGGG"),
    "mask with a low cutoff": ({"image": HOLED, "alphaMode": "MASK", "alphaCutoff": 0.1}, "RBBB"),
    "mask by factor": ({"colour": (1, 0, 0, 0.3), "alphaMode": "MASK"}, "GGGG"),
    "blended leaves": ({"image": marked("red", (0, 0, 0, 0), "RGBA"), "alphaMode": "BLEND"}, "RGGG"),
    "thin glass": ({"colour": (1, 0, 0, 0.2), "alphaMode": "BLEND"}, "GGGG"),
    "thick curtain": ({"colour": (1, 0, 0, 0.8), "alphaMode": "BLEND"}, "RRRR"),
    "transmission": ({"colour": RED, "extensions": transmitting()}, "GGGG"),
    "specular-glossiness": ({"extensions": {"KHR_materials_pbrSpecularGlossiness": {"diffuseFactor": BLUE}}}, "BBBB"),
}


@pytest.mark.parametrize(("poster", "expected"), CASES.values(), ids=CASES)
def test_a_material_is_applied(gltf, seen, poster, expected):
    hang(gltf, **poster)
    assert seen() == expected


def test_a_material_without_a_factor_is_its_texture(gltf, seen):
    hang(gltf, marked())
    del gltf.tree["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"]
    assert seen() == "RBBB"


def test_transmission_follows_its_texture(gltf, seen):
    hang(
        gltf, colour=BLUE, extensions=transmitting(transmissionTexture={"index": gltf.texture(marked("red", "black"))})
    )
    assert seen() == "GBBB"


def test_light_baked_into_an_emissive_texture_is_shown(gltf, seen):
    hang(gltf, colour=(0, 0, 0, 1), emissiveFactor=[1, 1, 1], emissiveTexture={"index": gltf.texture(marked())})
    assert seen() == "RBBB"


def test_a_webp_texture_is_read(gltf, seen):
    hang(gltf, marked(), sampler={"kind": "WEBP"})
    texture = gltf.tree["textures"][0]
    texture["extensions"] = {"EXT_texture_webp": {"source": texture.pop("source")}}
    assert seen() == "RBBB"


@pytest.mark.parametrize("front_first", [True, False])
def test_of_two_faces_back_to_back_the_front_is_seen(gltf, renderer, front_first):
    for colour, corners in [(RED, QUAD), (BLUE, QUAD[::-1])][:: 1 if front_first else -1]:
        gltf.place(gltf.primitive(corners, material=gltf.material(colour)))
    assert (facing_the_back_wall(renderer, gltf.room().load())[1][35:85, 55:105].argmax(axis=2) == 0).all()


def test_a_16_bit_texture_looks_like_its_8_bit_twin(gltf, renderer):
    def picture(image):
        gltf.tree["scenes"][0]["nodes"] = []
        hang(gltf.room(), image)
        return facing_the_back_wall(renderer, gltf.load())[1]

    grey = np.asarray(marked(40, 160, "L"))
    assert np.array_equal(picture(Image.fromarray(grey.astype("u2") * 257)), picture(Image.fromarray(grey)))
