"""Masks and restores the names of files and folders."""

import re
from collections.abc import Callable

from nymgate.app.files.texts import SEAM, Role, Texts, context, joined, piece

_EXTENSION = re.compile(r"(?:\.(?i:pdf|png|jpe?g|heic|rtf|msg))?\.[A-Za-z][A-Za-z0-9]{1,5}\Z")
_UNSAFE = re.compile(r'[\0-\x1f<>:"/\\|?*]')


def as_words(name: str) -> str:
    """For a model to read. The name in `Ann_Rudd_CV.pdf` is found only as separate words."""
    return re.sub(r"[_+]|%20|\.(?=\w+\Z)", " ", name)


def read_name(name: str, texts: Texts, is_file: bool = True) -> Callable[[], str]:
    """List a name, with its underscores read as spaces. Whatever is put into it, it stays one step of a path."""
    stem = _EXTENSION.sub("", name) if is_file else name
    words = re.split(r"(_)(?![^\[\]]*\]|\S*@)", stem)  # not inside a placeholder or an e-mail address
    pieces = [context(word, f"{SEAM} ") if word == "_" else piece(word) for word in words]
    texts.add([context("", "/\n"), *pieces], Role.ASIDE)

    def written() -> str:
        if not any(item.is_edited for item in pieces):
            return name
        return (_UNSAFE.sub("_", joined(pieces)) + name[len(stem) :]).rstrip(". ") or "_"

    return written
