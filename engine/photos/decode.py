"""The one photo decoder: whatever a camera or an editor saved, in; an upright sRGB picture, out."""

import contextlib
import io
import math
import re
import threading
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pillow_heif
from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError
from PIL.ExifTags import Base
from PIL.JpegImagePlugin import JpegImageFile

from engine.storage.errors import RoomlensError

pillow_heif.register_heif_opener()

FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "AVIF", "TIFF", "BMP", "GIF")  # told by content, never by suffix
SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jfif", ".png", ".webp", ".heic", ".heif", ".avif", ".tif", ".tiff", ".bmp", ".gif"}
)
MAX_BYTES = 100_000_000
MAX_PIXELS = 16_384 * 12_288  # the largest sensor sold as 200 megapixels
MIN_SIDE = 32
MAX_ASPECT = 25  # a phone turned full circle through its long lens gives about 20 to 1
TOO_MANY_PIXELS = "the picture is over the limit of 200 megapixels"
LARGE_PIXELS = 30_000_000  # a decoder holds up to 6 bytes a pixel, so larger pictures take turns
STRIP_ROWS = 64  # of the reduced picture

END_OF_JPEG = b"\xff\xd9"
# Any marker but those that can stand within or between a JPEG's scans.
PAST_THE_SCANS = re.compile(rb"\xff[^\x00\xd0-\xd7\xc4\xda\xdd\xff]|\xff?\Z")
# Arbitrary picture data, after each restart marker too, since a file may be cut where one is due.
FILLING = b"".join(bytes([*range(255), 0xFF, restart]) for restart in range(0xD0, 0xD8)) * 2

Image.MAX_IMAGE_PIXELS = MAX_PIXELS  # Pillow's own limit is lower, and can only be set for the whole process
_decoding_large = threading.Lock()


def decode(path: Path, max_side: int = 1024) -> Image.Image:
    """An upright RGB picture no larger than `max_side`, transparency on white, without the file's metadata.

    `info["full_size"]` is its upright size before reduction. An error gives the cause; callers add the name.
    """
    try:
        _check_bytes(path.stat().st_size)
        try:
            return _read(path, max_side)
        except OSError:
            if picture := _read_unterminated_jpeg(path, max_side):
                return picture
            raise
    except UnidentifiedImageError as error:
        raise RoomlensError(f"not a photo, or a damaged one (readable: {', '.join(FORMATS)})") from error
    except Image.DecompressionBombError as error:
        raise RoomlensError(TOO_MANY_PIXELS) from error
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise RoomlensError(f"cannot open the file: {error.strerror}") from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:  # each decoder has its own habit
        raise RoomlensError(f"the file is damaged or incomplete ({str(error).strip()})") from error


def find_photos(paths: Iterable[Path]) -> Iterator[Path]:
    """Each path that is not a folder, as given; for a folder, the photos anywhere below it, sorted."""
    for path in paths:
        if path.is_dir():
            yield from (f for f in sorted(path.rglob("*")) if is_photo_name(f.relative_to(path)) and f.is_file())
        else:
            yield path


def is_photo_name(path: Path) -> bool:
    """False for hidden files too, such as the `._room.jpg` that macOS leaves."""
    return path.suffix.lower() in SUFFIXES and not any(part.startswith(".") for part in path.parts)


def as_jpeg(picture: Image.Image, quality: int = 90) -> bytes:
    buffer = io.BytesIO()
    picture.save(buffer, "JPEG", quality=quality)
    return buffer.getvalue()


def _check_bytes(size: int) -> None:
    if size == 0:
        raise RoomlensError("the file is empty")
    if size > MAX_BYTES:
        raise RoomlensError(f"the file is over the limit of {MAX_BYTES // 10**6} MB")


def _check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise RoomlensError(TOO_MANY_PIXELS)
    if min(width, height) < MIN_SIDE:
        raise RoomlensError(f"the picture is {width}×{height}: each side must be at least {MIN_SIDE} pixels")
    if max(width, height) > MAX_ASPECT * min(width, height):
        raise RoomlensError(f"the picture is {width}×{height}: a strip beyond the limit of {MAX_ASPECT} to 1")


def _read(file: Path | BinaryIO, max_side: int) -> Image.Image:
    with Image.open(file, formats=FORMATS) as image:
        _check_size(*image.size)
        long_side, short_side = max(image.size), min(image.size)
        with _decoding_large if long_side * short_side > LARGE_PIXELS else contextlib.nullcontext():
            width, height = (math.ceil(side * max_side / long_side) for side in image.size)
            image.draft(None, (width, height))  # JPEG can skip most of the work
            image.load()
            picture = _in_srgb(_reduced(image, max_side), image.info.get("icc_profile"))
            picture.getexif()[Base.Orientation] = image.getexif().get(Base.Orientation, 1)
            image.close()  # frees the pixels before the next large picture's turn
    ImageOps.exif_transpose(picture, in_place=True)
    upright = (long_side, short_side) if picture.width >= picture.height else (short_side, long_side)
    picture.thumbnail((max_side, max_side), Image.Resampling.LANCZOS)
    picture.info = {"full_size": upright}
    return picture


def _read_unterminated_jpeg(path: Path, max_side: int) -> Image.Image | None:
    """Some phones leave out the end marker. None for any other file, and for a JPEG that really is cut short.

    Given the marker, a decoder fills whatever is missing without a word. So the file is ended in two ways:
    only if its picture is whole does the filling before the marker make no difference.
    """
    file = io.BytesIO(path.read_bytes())
    if not isinstance(Image.open(file, formats=FORMATS), JpegImageFile):
        return None
    end = PAST_THE_SCANS.search(file.getvalue(), file.tell())  # opening stops where the first scan starts
    scans = file.getvalue()[: end and end.start()]
    one, other = (_read(io.BytesIO(scans + filling + END_OF_JPEG), max_side) for filling in (b"", FILLING))
    return one if one == other else None


def _reduced(image: Image.Image, max_side: int) -> Image.Image:
    """Opaque RGB or CMYK, at least twice `max_side` if it was. A strip at a time, so as not to copy a large picture."""
    factor = max(max(image.size) // (2 * max_side), 1)
    size = (math.ceil(image.width / factor), math.ceil(image.height / factor))
    reduced = Image.new("CMYK" if image.mode == "CMYK" else "RGB", size)
    for row in range(0, reduced.height, STRIP_ROWS):
        strip = image.crop((0, row * factor, image.width, min((row + STRIP_ROWS) * factor, image.height)))
        reduced.paste(_opaque(strip).convert(reduced.mode).reduce(factor), (0, row))
    return reduced


def _opaque(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):  # Pillow's own conversion clips 16 bits to white
        return Image.fromarray((np.asarray(image) >> 8).clip(0, 255).astype(np.uint8))
    if image.has_transparency_data:
        return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image


def _in_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    if profile:
        with contextlib.suppress(ImageCms.PyCMSError):  # viewers too ignore a profile that is broken or does not fit
            converted = ImageCms.profileToProfile(
                image, io.BytesIO(profile), ImageCms.createProfile("sRGB"), outputMode="RGB"
            )
            image = converted or image
    return image.convert("RGB")
