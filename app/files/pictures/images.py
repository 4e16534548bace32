"""Decodes a picture to plain pixels, and encodes pixels again with no metadata."""

import io
import warnings
from contextlib import suppress
from typing import NamedTuple

from PIL import Image, ImageOps, UnidentifiedImageError

from nymgate.app.files.texts import FileError, TooLarge

with suppress(ImportError):  # the `pictures` extra
    import pi_heif

    pi_heif.register_heif_opener()

MOST_PIXELS = 50_000_000
ENCODERS = {
    **dict.fromkeys(("jpg", "jpeg"), "JPEG"),
    **dict.fromkeys(("tif", "tiff"), "TIFF"),
    **{extension: extension.upper() for extension in ("png", "webp", "gif", "bmp")},
}
"""Pillow's name for the format of each extension that can be written."""

_DECODERS = {*ENCODERS.values(), "HEIF", "AVIF"}
_PHOTOS = ("JPEG", "MPO", "HEIF", "AVIF")

warnings.simplefilter("ignore", Image.DecompressionBombWarning)  # the limit here is lower


class Picture(NamedTuple):
    pixels: Image.Image
    """In RGB, and turned as its rotation tag says."""
    extension: str
    """Of the nearest format that can be written."""
    frames: int


def decode(data: bytes) -> Picture:
    too_large = TooLarge(f"The picture has more than {MOST_PIXELS // 10**6} million pixels. Make it smaller.")
    Image.init()
    try:
        image = Image.open(io.BytesIO(data), formats=[name for name in Image.ID if name in _DECODERS])
        if image.width * image.height > MOST_PIXELS:
            raise too_large
        is_photo = image.format in _PHOTOS
        frames = 1 if is_photo else getattr(image, "n_frames", 1)
        extension = "jpeg" if is_photo else str(image.format).lower()
        return Picture(_flattened(ImageOps.exif_transpose(image)), extension, frames)
    except Image.DecompressionBombError:
        raise too_large from None
    except UnidentifiedImageError:
        raise FileError("The picture is damaged, or is not PNG, JPEG, WebP, HEIC, AVIF, GIF, BMP or TIFF.") from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError):
        raise FileError("The picture is damaged.") from None


def encode(pixels: Image.Image, extension: str) -> bytes:
    bare = pixels.copy()
    bare.info = {}
    bare.save(output := io.BytesIO(), ENCODERS[extension], **({"quality": 88} if "tif" not in extension else {}))
    return output.getvalue()


def _flattened(image: Image.Image) -> Image.Image:
    """What is transparent is dropped, so that nothing can hide there."""
    if image.mode.startswith("I;16"):
        image = image.convert("I").point(lambda value: value / 256)
    if not image.has_transparency_data:
        return image.convert("RGB")
    image = image.convert("RGBA")
    # Light text on a transparent ground needs a dark one.
    shades = image.convert("L").histogram(image.getchannel("A"))
    ground = "black" if sum(shades[200:]) > 0.9 * sum(shades) else "white"
    return Image.alpha_composite(Image.new("RGBA", image.size, ground), image).convert("RGB")
