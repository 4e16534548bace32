"""Sets up the process's memory for a server that runs for a long time."""

import ctypes
import gc
import platform

_ALLOCATIONS_A_COLLECTION = 20_000  # at Python's 700, one long history sets off dozens
_M_ARENA_MAX = -8  # from glibc's malloc.h


def before_loading() -> None:
    """glibc would give each thread a heap of its own, and each would stay at its largest size."""
    gc.set_threshold(_ALLOCATIONS_A_COLLECTION)
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def after_loading() -> None:
    """What is loaded stays, so collections need not look through it. What loading used goes back to the system."""
    gc.collect()
    gc.freeze()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
