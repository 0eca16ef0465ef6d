"""The writing in a picture, through the `ocr` extra: RapidOCR, with the models in its wheel."""

from __future__ import annotations

import functools
import math
import threading
from importlib import import_module
from pathlib import Path
from statistics import median
from typing import Any

from didread.content.formats.layout import page as layout
from didread.content.formats.layout.lines import Run
from didread.errors import MissingExtra
from didread.values.deadline import Deadline

MARK = "[Recognised from a picture]"
CAUTION = "Recognised by OCR, so letters and figures may be wrong"
ADVICE = str(MissingExtra("ocr"))
LONGEST_SIDE = 2000  # pixels: about 170 to the inch on a page

_SIDE_FOR_FINDING = 1280  # lines can be found at a lower resolution than they are read at
_SURE = 0.9  # the usual score of print that was read right is above 0.97
_LEAST_SCORE = 0.6
_TIME_TO_FIND_LINES = 1.5  # seconds; that step cannot be stopped part-way
_TIME_TO_READ_A_LINE = 0.3
_ENGINE = threading.Lock()


@functools.cache
def _engine() -> Any:
    import rapidocr

    import_module("onnxruntime").disable_telemetry_events()
    # Given no path, the library checks its models, and downloads any that it finds wanting.
    models = Path(rapidocr.__file__).with_name("models")
    paths = {
        f"{step}.model_path": str(max(models.glob(f"*_{step.lower()}_*.onnx")))
        for step in ("Det", "Rec")
    }
    return rapidocr.RapidOCR(
        params={
            **paths,
            "Global.log_level": "critical",
            "Global.use_cls": False,
            "Det.limit_side_len": 64,
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,
            "EngineConfig.onnxruntime.inter_op_num_threads": 1,
        }
    )


def markdown(picture: Any, deadline: Deadline | None) -> str | None:
    """Of an array of rows of blue, green and red. None if it has writing that is not legible.

    Raises `TimeoutError` just before the deadline.
    """
    import numpy as np

    if int(picture.max()) - int(picture.min()) < 16:
        return ""
    with _ENGINE:
        boxes = _find_lines(picture, deadline)
        if sum(_height(box) > 1.5 * _width(box) for box in boxes) > len(boxes) / 2:
            boxes = _find_lines(picture := np.rot90(picture).copy(), deadline)
        if not boxes:
            return ""
        longest = sorted(boxes, key=_width)[-3:]
        if (score := _score(picture, longest, deadline)) < _SURE:
            corner = np.array(picture.shape[1::-1], np.float32)
            turned = picture[::-1, ::-1].copy()
            if _score(turned, [np.roll(corner - b, 2, 0) for b in longest], deadline) > max(
                score, _SURE
            ):
                picture, boxes = turned, [np.roll(corner - box, 2, 0) for box in boxes]
        lines = [(box, *_read_line(picture, box, deadline)) for box in boxes]
    if sum(_width(box) * score for box, _, score in lines) < _SURE * sum(map(_width, boxes)):
        return None if len(lines) > 2 else ""
    return layout.markdown(_runs(lines), [], []).replace("\v", " ")


def _allow(seconds: float, deadline: Deadline | None) -> None:
    if deadline and deadline.left < seconds:
        raise TimeoutError


def _find_lines(picture: Any, deadline: Deadline | None) -> list[Any]:
    """The corners of each, clockwise from the top left."""
    import cv2

    _allow(_TIME_TO_FIND_LINES, deadline)
    scale = min(1, _SIDE_FOR_FINDING / math.sqrt(1.3 * picture.shape[0] * picture.shape[1]))
    small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    boxes = _engine()._load_det_model()(small).boxes
    return [] if boxes is None else [box.astype("float32") / scale for box in boxes]


def _read_line(picture: Any, box: Any, deadline: Deadline | None) -> tuple[str, float]:
    from rapidocr.ch_ppocr_rec import TextRecInput
    from rapidocr.utils.process_img import get_rotate_crop_image

    _allow(_TIME_TO_READ_A_LINE, deadline)
    found = _engine()._load_rec_model()(TextRecInput(img=get_rotate_crop_image(picture, box)))
    return found.txts[0].strip(), float(found.scores[0])


def _score(picture: Any, boxes: list[Any], deadline: Deadline | None) -> float:
    return median(_read_line(picture, box, deadline)[1] for box in boxes)


def _width(box: Any) -> float:
    return math.dist(box[0], box[1])


def _height(box: Any) -> float:
    return math.dist(box[0], box[3])


def _runs(lines: list[tuple[Any, str, float]]) -> list[Run]:
    """Straightened, and at the scale of print: a usual line is of ten points."""
    boxes = sorted((box for box, *_ in lines), key=_width)
    slope = median(float((b[1][1] - b[0][1]) / _width(b)) for b in boxes[len(boxes) // 2 :])
    usual = median(map(_height, boxes))
    scale = 13 / usual  # a line's box has room above and below it
    runs = []
    for box, text, score in lines:
        x, y = (float(each) for each in box.mean(axis=0))
        x, y, half = (x + slope * y) * scale, (y - slope * x) * scale, _width(box) * scale / 2 - 1
        size = 10 * ratio if (ratio := _height(box) / usual) > 1.5 else 10
        if text:
            word = (x - half, x + half, " " + (text if score > _LEAST_SCORE else "\ufffd"))
            runs.append(Run(x - half, x + half, y + 0.3 * size, size, [word], 0))
    return runs
