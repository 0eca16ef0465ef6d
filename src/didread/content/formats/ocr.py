"""The writing in a picture, through the `ocr` extra: RapidOCR, with the models in its wheel."""

from __future__ import annotations

import functools
import math
import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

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
_THREADS = min(max(1, (os.cpu_count() or 1) // 2), 4)
_ENGINE = threading.Lock()


class _Models(NamedTuple):
    find: Any
    read: Any


@functools.cache
def _models() -> _Models:
    import rapidocr

    import_module("onnxruntime").disable_telemetry_events()
    # Given no path, the library checks its models, and downloads any that it finds wanting.
    models = Path(rapidocr.__file__).with_name("models")
    paths = {
        f"{step}.model_path": str(max(models.glob(f"*_{step.lower()}_*.onnx")))
        for step in ("Det", "Rec")
    }
    engine: Any = rapidocr.RapidOCR(
        params={
            **paths,
            "Global.log_level": "critical",
            "Global.use_cls": False,
            "Det.limit_side_len": 64,
            "EngineConfig.onnxruntime.intra_op_num_threads": _THREADS,
            "EngineConfig.onnxruntime.inter_op_num_threads": 1,
        }
    )
    # Called as one, they could not be stopped between lines.
    return _Models(engine._load_det_model(), engine._load_rec_model())


def markdown(picture: Any, deadline: Deadline | None) -> str | None:
    """Of an array of rows of blue, green and red. None if it has writing that is not legible.

    Raises `TimeoutError` just before the deadline.
    """
    import numpy as np

    if min(picture.shape[:2]) < 12 or int(picture.max()) - int(picture.min()) < 16:
        return ""
    with _ENGINE:
        if not _models.cache_info().currsize:
            with _LOADING.within(deadline):
                _models()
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


class _Step:
    """Work that cannot be stopped part-way, and so starts only if it should end in time."""

    def __init__(self, seconds: float) -> None:
        self._usual = self._last = seconds

    @contextmanager
    def within(self, deadline: Deadline | None) -> Iterator[None]:
        if deadline and deadline.left < self._usual + self._last:
            self._last /= 2  # the machine may be less busy by the next time
            raise TimeoutError
        start = time.monotonic()
        yield
        self._last = max(self._usual, 1.5 * (time.monotonic() - start))


_LOADING, _FINDING, _READING = _Step(2.0), _Step(0.8), _Step(0.2)


def _find_lines(picture: Any, deadline: Deadline | None) -> list[Any]:
    """The corners of each, clockwise from the top left."""
    import cv2

    scale = min(1, _SIDE_FOR_FINDING / math.sqrt(1.3 * picture.shape[0] * picture.shape[1]))
    small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    with _FINDING.within(deadline):
        boxes = _models().find(small).boxes
    return [] if boxes is None else [box.astype("float32") / scale for box in boxes]


def _read_line(picture: Any, box: Any, deadline: Deadline | None) -> tuple[str, float]:
    from rapidocr.ch_ppocr_rec import TextRecInput
    from rapidocr.utils.process_img import get_rotate_crop_image

    with _READING.within(deadline):
        found = _models().read(TextRecInput(img=get_rotate_crop_image(picture, box)))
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
    # Only a long line shows how the page leans.
    long = [box for box in boxes if _width(box) > 0.6 * _width(boxes[-1])]
    slope = median(float((box[1][1] - box[0][1]) / _width(box)) for box in long)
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
