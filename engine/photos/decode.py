"""The one photo decoder: whatever a camera or an editor saved, in; an upright sRGB picture, out."""

import contextlib
import io
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pillow_heif
from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError

from engine.storage.errors import RoomlensError

pillow_heif.register_heif_opener()

FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "AVIF", "TIFF", "BMP", "GIF")  # told by content, never by suffix
SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jfif", ".png", ".webp", ".heic", ".heif", ".avif", ".tif", ".tiff", ".bmp", ".gif"}
)
MAX_BYTES = 100_000_000
MAX_PIXELS = 80_000_000
MIN_SIDE = 32
MAX_ASPECT = 10  # a phone's full panorama is about 5 to 1
TOO_MANY_PIXELS = f"the picture is over the limit of {MAX_PIXELS // 10**6} megapixels"


def decode(path: Path, max_side: int = 1024) -> Image.Image:
    """An upright RGB picture no larger than `max_side`, transparency on white, without the file's metadata.

    `info["full_size"]` is its upright size before reduction. An error gives the cause; callers add the name.
    """
    try:
        _check_bytes(path.stat().st_size)
        with Image.open(path, formats=FORMATS) as image:
            _check_size(*image.size)
            long_side, short_side = max(image.size), min(image.size)
            image.draft(None, (max_side, max_side))  # JPEG can skip most of the work
            ImageOps.exif_transpose(image, in_place=True)
            picture = _as_srgb(image)
    except UnidentifiedImageError as error:
        raise RoomlensError(f"not a photo, or a damaged one (readable: {', '.join(FORMATS)})") from error
    except Image.DecompressionBombError as error:
        raise RoomlensError(TOO_MANY_PIXELS) from error
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise RoomlensError(f"cannot open the file: {error.strerror}") from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:  # each decoder has its own habit
        raise RoomlensError(f"the file is damaged or incomplete ({str(error).strip()})") from error
    upright = (long_side, short_side) if picture.width >= picture.height else (short_side, long_side)
    picture.thumbnail((max_side, max_side), Image.Resampling.LANCZOS)
    picture.info = {"full_size": upright}
    return picture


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


def _as_srgb(image: Image.Image) -> Image.Image:
    profile = image.info.get("icc_profile")
    if image.mode.startswith("I"):  # Pillow's own conversion clips 16 bits to white
        image = Image.fromarray((np.asarray(image) >> 8).clip(0, 255).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA")).convert("RGB")
    if profile and image.mode in ("RGB", "CMYK"):
        with contextlib.suppress(ImageCms.PyCMSError):  # viewers ignore a broken profile too
            converted = ImageCms.profileToProfile(
                image, io.BytesIO(profile), ImageCms.createProfile("sRGB"), outputMode="RGB"
            )
            image = converted or image
    return image.convert("RGB")
