"""Weights on disk, at a byte or less each."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

_SCALE = ":scale"


def quantise(matrix: NDArray[Any], levels: int = 127) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Whole numbers within ±`levels`, and each row's scale."""
    scale = (np.abs(matrix).max(axis=1, keepdims=True).clip(1e-9) / levels).astype(np.float32)
    return np.rint(matrix / scale).astype(np.int8), scale


def save(path: Path, tensors: Mapping[str, NDArray[Any]], levels: int = 127) -> None:
    arrays: dict[str, Any] = dict(tensors)
    for name, tensor in tensors.items():
        if tensor.ndim == 2 and tensor.size > 50_000:
            arrays[name], arrays[name + _SCALE] = quantise(tensor, levels)
    np.savez_compressed(path, **arrays)


def load(path: Path) -> dict[str, NDArray[np.float32]]:
    with np.load(path) as arrays:
        return {name: arrays[name] * arrays.get(name + _SCALE, 1) for name in arrays if not name.endswith(_SCALE)}
