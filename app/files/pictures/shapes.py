"""Finds what is not text in a picture: bar codes, QR codes, faces, and the edges of panes."""

from pathlib import Path

import cv2
import numpy as np
import zxingcpp
from PIL import Image

from nymgate.app.files.layout import Box, around

_LONGEST_SIDE = 960  # faces are sought at this size at most
_ROW_STEP = 8
_MOST_DIVIDERS = 16  # more are the grid of a table


def find_codes(pixels: Image.Image) -> list[Box]:
    boxes = []
    for code in zxingcpp.read_barcodes(pixels.convert("L")):
        at = code.position
        box = around(Box(it.x, it.y, it.x, it.y) for it in (at.top_left, at.top_right, at.bottom_left, at.bottom_right))
        margin = 2 + 0.03 * max(box.width, box.height)
        boxes.append(box.grown(margin, margin))
    return boxes


def find_dividers(pixels: Image.Image) -> list[Box]:
    """The straight edges that run down most of the picture."""
    steps = np.diff(np.asarray(pixels.convert("L"))[::_ROW_STEP].astype(np.int16))
    is_edge = (np.abs(steps[1:]) >= 4) & (steps[1:] == steps[:-1])
    extents = ((int(x), np.flatnonzero(is_edge[:, x])) for x in np.flatnonzero(is_edge.sum(axis=0) > 0.6 * len(steps)))
    boxes = [Box(x, int(rows[0]) * _ROW_STEP, x, int(rows[-1] + 2) * _ROW_STEP) for x, rows in extents]
    return boxes if len(boxes) <= _MOST_DIVIDERS else []


def find_faces(pixels: Image.Image) -> list[Box]:
    """Upright faces that are seen from the front."""
    grey = pixels.convert("L")
    grey.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    scale = pixels.width / grey.width
    # One for each call, since threads can't share a classifier.
    classifier = cv2.CascadeClassifier(str(Path(cv2.__file__).parent / "data" / "haarcascade_frontalface_alt2.xml"))
    faces = classifier.detectMultiScale(np.asarray(grey), scaleFactor=1.2, minNeighbors=3)
    boxes = [Box(*(float(edge * scale) for edge in (x, y, x + width, y + height))) for x, y, width, height in faces]
    return [box.grown(0.15 * box.width, 0.25 * box.height) for box in boxes]
