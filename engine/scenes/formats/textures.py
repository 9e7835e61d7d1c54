"""Images as the renderer takes them."""

from PIL import Image

TEXTURE_SIDE = 512  # about one texel for each pixel of a 640x480 view


def as_texture(image: Image.Image) -> Image.Image:
    """RGB of a bounded size. Alpha is dropped first: in an atlas it means nothing."""
    texture = image.convert("RGB")
    texture.thumbnail((TEXTURE_SIDE, TEXTURE_SIDE), Image.Resampling.BOX)
    return texture
