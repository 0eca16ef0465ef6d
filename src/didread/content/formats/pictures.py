"""A picture's writing: a scan, a screenshot or a photograph of a notice."""

from __future__ import annotations

import io
import math
import warnings
from collections.abc import Iterator
from typing import Any

from didread.content import limits
from didread.content.formats import ocr
from didread.content.formats.registry import Body, can_recognise
from didread.content.formats.sheets import Sheet, joined
from didread.values.codes import Code
from didread.values.results import Failure, Page

_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "TIFF", "BMP")
_LARGEST_ICON = 64  # pixels
_NO_WRITING = "It is a picture in which no writing could be read."


def read(body: Body) -> Page | Failure:
    if not can_recognise():
        return Failure(code=Code.UNSUPPORTED_TYPE, note=ocr.ADVICE)
    from PIL import Image

    sheets, stopped = [], None
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(body.data), formats=_FORMATS)
            for frame in _frames(image) if max(image.size) > _LARGEST_ICON else ():
                text = ocr.markdown(frame, body.deadline)
                sheets.append(Sheet(text or "", unread=text is None, recognised=True))
    except TimeoutError:
        stopped = Code.DEADLINE
    except Image.DecompressionBombError:
        return limits.refusal(limits.PIXELS, "pixels")
    except (OSError, ValueError, SyntaxError):  # Pillow's words for a damaged file
        return Failure(code=Code.UNREADABLE)
    if not any(sheet.text for sheet in sheets):
        return Failure(code=stopped or Code.UNSUPPORTED_TYPE, note="" if stopped else _NO_WRITING)
    if len(sheets) > 1 or stopped:
        return joined(sheets, getattr(image, "n_frames", 1), stopped)
    return Page(text=f"{ocr.MARK}\n\n{sheets[0].text}", note=f"{ocr.CAUTION}.")


def _frames(image: Any) -> Iterator[Any]:
    """The pages of a TIFF, or the first frame of anything else."""
    import numpy as np
    from PIL import Image, ImageOps, ImageSequence

    for frame in ImageSequence.Iterator(image) if image.format == "TIFF" else [image]:
        if frame.width * frame.height > limits.PIXELS:
            raise Image.DecompressionBombError
        frame = ImageOps.exif_transpose(frame)
        if frame.mode.startswith("I;16"):
            frame = frame.point(lambda value: value / 256)
        if frame.has_transparency_data:
            frame = Image.alpha_composite(
                Image.new("RGBA", frame.size, "white"), frame.convert("RGBA")
            )
        frame = frame.convert("RGB")
        # By its area, so that a long screenshot stays legible.
        scale = 1.4 * ocr.LONGEST_SIDE / math.sqrt(1.3 * frame.width * frame.height)
        if scale < 1:
            frame = frame.resize([math.ceil(side * scale) for side in frame.size])
        yield np.asarray(frame)[..., ::-1].copy()
