"""The format of every picture that a catalogue stores."""

import io

from PIL import Image


def as_webp(picture: Image.Image, quality: int) -> bytes:
    picture.save(encoded := io.BytesIO(), "WEBP", quality=quality, method=6)
    return encoded.getvalue()
