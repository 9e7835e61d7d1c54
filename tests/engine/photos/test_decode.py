import io
import struct
import subprocess
import sys
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageCms, ImageOps

from engine.photos import decode as decoding
from engine.photos.decode import decode, find_photos
from engine.storage.errors import RoomlensError
from tests.pictures import room

CLEAN = room(1, (320, 240))
ORIENTATION = 0x0112


def difference(one, other):
    assert one.size == other.size
    return np.abs(np.asarray(one, float) - np.asarray(other, float)).mean()


def encoded(picture, kind, **options):
    buffer = io.BytesIO()
    picture.save(buffer, kind, **options)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("name", "kind", "mode"),
    [
        ("a.JPG", "JPEG", "RGB"),
        ("a.heic", "HEIF", "RGB"),
        ("heic-renamed.jpg", "HEIF", "RGB"),
        ("a.webp", "WEBP", "RGB"),
        ("a.avif", "AVIF", "RGB"),
        ("a.tif", "TIFF", "RGB"),
        ("cmyk.jpg", "JPEG", "CMYK"),
        ("cmyk.tif", "TIFF", "CMYK"),
        ("no suffix", "PNG", "RGBA"),
    ],
)
def test_every_format_gives_the_clean_picture(tmp_path, name, kind, mode):
    CLEAN.convert(mode).save(tmp_path / name, kind)
    picture = decode(tmp_path / name)
    assert picture.mode == "RGB"
    assert difference(picture, CLEAN) < 3


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "HEIF", "AVIF"])
@pytest.mark.parametrize(("orientation", "turn"), [(6, 90), (3, 180), (8, 270)])
def test_exif_rotation_is_applied_once(tmp_path, kind, orientation, turn):
    exif = Image.Exif()
    exif[ORIENTATION] = orientation
    (tmp_path / "a").write_bytes(encoded(CLEAN.rotate(turn, expand=True), kind, exif=exif.tobytes()))
    picture = decode(tmp_path / "a")
    assert difference(picture, CLEAN) < 4
    assert picture.info == {"full_size": CLEAN.size}


@pytest.mark.parametrize("suffix", ["png", "tif"])
def test_eight_and_sixteen_bit_grey_agree(tmp_path, suffix):
    grey = CLEAN.convert("L")
    grey.save(tmp_path / f"8.{suffix}")
    Image.fromarray(np.asarray(grey).astype(np.uint16) * 257).save(tmp_path / f"16.{suffix}")
    assert decode(tmp_path / f"8.{suffix}").tobytes() == grey.convert("RGB").tobytes()
    assert decode(tmp_path / f"16.{suffix}").tobytes() == grey.convert("RGB").tobytes()


@pytest.mark.parametrize("mode", ["RGBA", "LA", "P"])
def test_transparency_is_white(tmp_path, mode):
    ImageOps.expand(CLEAN.convert("RGBA"), 20, (0, 0, 0, 0)).convert(mode).save(tmp_path / "a.png")
    picture = decode(tmp_path / "a.png")
    assert picture.getpixel((5, 5)) == (255, 255, 255)
    assert picture.getpixel((180, 250)) != (255, 255, 255)


@pytest.mark.parametrize("profile", [b"broken", ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()])
def test_a_colour_profile_does_no_harm(tmp_path, profile):
    CLEAN.save(tmp_path / "a.png", icc_profile=profile)
    assert difference(decode(tmp_path / "a.png"), CLEAN) < 1


def test_a_48_megapixel_photo_is_reduced(tmp_path):
    CLEAN.resize((8000, 6000), Image.Resampling.NEAREST).save(tmp_path / "a.jpg")
    picture = decode(tmp_path / "a.jpg", 320)
    assert picture.info["full_size"] == (8000, 6000)
    assert difference(picture, CLEAN) < 4


PEAK_MEMORY = """
import pathlib, sys
from engine.photos.decode import decode
print(*decode(pathlib.Path(sys.argv[1])).size, next(l.split()[1] for l in open("/proc/self/status") if "VmHWM" in l))
"""


@pytest.mark.parametrize(("name", "most_megabytes"), [("a.jpg", 150), ("a.png", 400)])
def test_200_megapixels_are_read_without_a_full_size_copy(tmp_path, name, most_megabytes):
    """Grey keeps the test quick: such a picture takes 200 MB, and a copy in colour 800."""
    CLEAN.convert("L").resize((16_320, 12_240), Image.Resampling.NEAREST).save(tmp_path / name, compress_level=1)
    done = subprocess.run([sys.executable, "-c", PEAK_MEMORY, tmp_path / name], capture_output=True, text=True)
    assert done.stderr == ""
    width, height, kilobytes = map(int, done.stdout.split())
    assert (width, height) == (1024, 768)
    assert kilobytes < 1000 * most_megabytes


def test_a_phones_panorama_is_read(tmp_path):
    CLEAN.resize((8000, 400)).save(tmp_path / "a.jpg")
    assert decode(tmp_path / "a.jpg").size == (1024, 51)


JPEG_FORMS = [{}, {"progressive": True}, {"restart_marker_rows": 1}]


@pytest.mark.parametrize("options", JPEG_FORMS)
@pytest.mark.parametrize("ending", [b"", b"\xff", b"\0\0\1\2Panorama_Shot_Info\xff\x81\0\7SEFT"])
def test_a_jpeg_without_its_end_marker_is_whole(tmp_path, options, ending):
    whole = encoded(CLEAN, "JPEG", **options)
    (tmp_path / "whole.jpg").write_bytes(whole)
    (tmp_path / "a.jpg").write_bytes(whole[:-2] + ending)
    assert decode(tmp_path / "a.jpg") == decode(tmp_path / "whole.jpg")


@pytest.mark.parametrize("options", JPEG_FORMS)
@pytest.mark.parametrize("share", [0.2, 0.5, 0.8, 0.97])
def test_a_jpeg_that_is_cut_short_is_refused(tmp_path, options, share):
    whole = encoded(CLEAN, "JPEG", **options)
    (tmp_path / "a.jpg").write_bytes(whole[: int(share * len(whole))])
    with pytest.raises(RoomlensError, match="damaged"):
        decode(tmp_path / "a.jpg")


def test_a_jpeg_that_is_cut_at_a_restart_marker_is_refused(tmp_path):
    whole = encoded(CLEAN, "JPEG", restart_marker_rows=1)
    (tmp_path / "a.jpg").write_bytes(whole[: whole.rindex(b"\xff\xd7")])
    with pytest.raises(RoomlensError, match="damaged"):
        decode(tmp_path / "a.jpg")


@pytest.mark.parametrize("size", [(30_000, 7_400), (17_000, 13_000), (40_000, 30_000)])
@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
def test_a_huge_picture_is_refused_from_its_header(tmp_path, size):
    png = encoded(CLEAN, "PNG")
    header = b"IHDR" + struct.pack(">II", *size) + png[24:29]
    (tmp_path / "a.png").write_bytes(png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:])
    with pytest.raises(RoomlensError, match="limit of 200 megapixels"):
        decode(tmp_path / "a.png")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"Dear guest", "not a photo"),
        (encoded(CLEAN, "JPEG")[:2000], "damaged or incomplete"),
        (encoded(CLEAN, "PNG")[:900], "damaged or incomplete"),
        (encoded(CLEAN, "HEIF")[:900], "damaged"),
        (encoded(CLEAN.resize((2048, 9)), "PNG"), "at least 32 pixels"),
        (encoded(CLEAN.resize((2048, 64)), "PNG"), "limit of 25 to 1"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_names_its_cause(tmp_path, content, cause):
    (tmp_path / "a.jpg").write_bytes(content)
    with pytest.raises(RoomlensError, match=cause):
        decode(tmp_path / "a.jpg")


def test_missing_and_oversized_files(tmp_path):
    with pytest.raises(RoomlensError, match="No such file"):
        decode(tmp_path / "a.jpg")
    with (tmp_path / "a.jpg").open("wb") as file:
        file.truncate(decoding.MAX_BYTES + 1)
    with pytest.raises(RoomlensError, match="limit of 100 MB"):
        decode(tmp_path / "a.jpg")


SMALL = [encoded(room(2, (64, 48)), kind) for kind in decoding.FORMATS]


@given(st.sampled_from(SMALL), st.lists(st.tuples(st.integers(0, 400), st.integers(0, 255)), max_size=4))
@pytest.mark.filterwarnings("ignore")
def test_corruption_gives_a_picture_or_a_message(tmp_path_factory, content, changes):
    damaged = bytearray(content)
    for place, value in changes:
        damaged[place % len(damaged)] = value
    path = tmp_path_factory.getbasetemp() / "damaged"
    path.write_bytes(damaged)
    try:
        assert decode(path).mode == "RGB"
    except RoomlensError as error:
        assert str(error)


def test_folders_are_searched_for_photos_only(tmp_path):
    for name in ["b/room.JPG", "a/room.jpg", "a/._room.jpg", ".cache/x.jpg", "notes.txt"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    found = find_photos([tmp_path, tmp_path / "notes.txt"])
    assert [str(path.relative_to(tmp_path)) for path in found] == ["a/room.jpg", "b/room.JPG", "notes.txt"]
