"""Images as the renderer takes them."""

from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import Image

TEXTURE_SIDE = 512  # about one texel for each pixel of a 640x480 view
MAX_TEXELS = 8192**2  # of an image that has to be decoded whole: 256 MB
FORMATS = ("PNG", "JPEG", "WEBP", "AVIF", "BMP", "GIF", "TIFF", "TGA")


def open_texture(file: Path | BinaryIO, side: int = TEXTURE_SIDE) -> tuple[Image.Image | None, Image.Image | None]:
    """RGB and alpha, no larger than `side`. Alpha is None if there is none, and both if the image cannot be read.

    They are reduced apart: together, the colours would turn black wherever alpha is zero.
    """
    try:
        with Image.open(file, formats=FORMATS) as opened:
            opened.draft("RGB", (side, side))
            if opened.width * opened.height > MAX_TEXELS:
                return None, None
            # Pillow reduces 16-bit colour itself, but would clip 16-bit grey to white.
            image = Image.fromarray((np.asarray(opened) >> 8).astype(np.uint8)) if "I" in opened.mode else opened
            whole = image.convert("RGBA" if image.has_transparency_data else "RGB")
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        return None, None
    colours, alpha = whole.convert("RGB"), whole.getchannel("A") if whole.mode == "RGBA" else None
    for layer in filter(None, (colours, alpha)):
        layer.thumbnail((side, side), Image.Resampling.BOX)
    return colours, alpha
