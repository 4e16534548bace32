"""Masks or restores a file or a folder on disk, and writes the results."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from nymgate.app.files.converter import Converted, Converter, convert_file
from nymgate.app.files.names import read_name
from nymgate.app.files.readers import format_of
from nymgate.app.files.texts import FileError, Pictures, Texts, TooLarge
from nymgate.types import NymgateError

_LARGEST = 200_000_000
_SKIPPED_PREFIXES = (".", "~$", "Thumbs.db", "desktop.ini")


@dataclass(frozen=True)
class Outcome:
    source: Path
    warnings: list[str] = field(default_factory=list)
    error: str = ""


class Batch:
    def __init__(self, source: Path, out: Path, into_folder: bool, force: bool, pictures: Pictures) -> None:
        """`out` is a folder if `into_folder` says so, if `source` is one, or if it exists as one."""
        self._out, self._force, self._pictures = out, force, pictures
        self._endings: dict[Path, str] = {}
        self._root = source if source.is_dir() else source.parent
        self._into_folder = into_folder or source.is_dir() or out.is_dir()
        if out.resolve() == source.resolve():
            raise NymgateError("--out names the original, which is never overwritten.")
        if self._into_folder and out.is_file():
            raise NymgateError("--out names a file, but a folder is needed.")
        self.sources = sorted(_walk(source, out.resolve())) if source.is_dir() else [source]
        if not self.sources:
            raise NymgateError("The folder holds no files.")
        self._originals = {_identity(path) for path in self.sources if path.exists()}
        self.written: list[Path] = []

    def run(self, converter: Converter) -> Iterator[Outcome]:
        """One outcome a file, and one more for each that then can't be put in its place."""
        folder = self._out if self._into_folder else self._out.parent
        try:
            folder.mkdir(parents=True, exist_ok=True)
            scratch = TemporaryDirectory(prefix=".nymgate-", dir=folder)
        except OSError as error:
            raise NymgateError(f"Nothing can be written at --out: {_reason(error)}") from None
        # Names are masked last: a folder may be named after someone who is only found in its last file.
        with scratch as waiting:
            ready: dict[Path, Path] = {}
            for index, source in enumerate(self.sources):
                try:
                    data, self._endings[source], warnings = self._convert(source, converter)
                    (temporary := Path(waiting, str(index))).write_bytes(data)
                except (NymgateError, OSError) as error:
                    yield Outcome(source, error=_reason(error))
                else:
                    ready[source] = temporary
                    yield Outcome(source, warnings)
            for source, target in self._targets(list(ready), converter).items():
                try:
                    self._place(ready[source], target)
                except (NymgateError, OSError) as error:
                    yield Outcome(source, error=_reason(error))

    def _convert(self, source: Path, converter: Converter) -> Converted:
        if not source.is_file():
            raise FileError("It is neither a plain file nor a folder that can be entered.")
        format_of(source.name)  # before a film is read into memory
        if source.stat().st_size > _LARGEST:
            raise TooLarge(f"The file is larger than {_LARGEST // 10**6} MB. Split it.")
        target = "" if self._into_folder else self._out.name
        return convert_file(source.read_bytes(), source.name, "", converter, self._pictures, target)

    def _targets(self, sources: list[Path], converter: Converter) -> dict[Path, Path]:
        if not (self._into_folder and sources):
            return dict.fromkeys(sources, self._out)
        texts = Texts(converter.restoring)
        steps = {source: source.relative_to(self._root).parts for source in sources}
        folders = dict.fromkeys(name for parts in steps.values() for name in parts[:-1])
        folder_names = {name: read_name(name, texts, is_file=False) for name in folders}
        file_names = {source: read_name(source.name, texts) for source in sources}
        converter.convert(texts)
        targets, taken = {}, set[str]()
        for source in sources:
            name = file_names[source]() + self._endings[source]
            wanted = self._out.joinpath(*(folder_names[step]() for step in steps[source][:-1]), name)
            options = (wanted.with_stem(f"{wanted.stem} ({n})") if n > 1 else wanted for n in count(1))
            targets[source] = next(option for option in options if str(option).casefold() not in taken)
            taken.add(str(targets[source]).casefold())
        return targets

    def _place(self, temporary: Path, target: Path) -> None:
        if target.exists():
            if _identity(target) in self._originals:
                raise FileError("Its result would take the place of an original, which is never overwritten.")
            if not target.is_file():
                raise FileError("Something that is not a file is in the place of its result.")
            if not self._force and target.stat().st_size and target.read_bytes() != temporary.read_bytes():
                raise FileError("Another file is in the place of its result. Use --force to replace it.")
        target.parent.mkdir(parents=True, exist_ok=True)
        temporary.replace(target)
        self.written.append(target)


def _walk(folder: Path, out: Path) -> Iterator[Path]:
    """Every file but the hidden ones and earlier results. A folder that can't be entered is listed, and so fails."""
    closed: list[OSError] = []
    for parent, folders, files in os.walk(folder, onerror=closed.append):
        folders[:] = [name for name in folders if not name.startswith(".") and Path(parent, name).resolve() != out]
        yield from (Path(parent, name) for name in files if not name.startswith(_SKIPPED_PREFIXES))
        yield from (path for name in folders if (path := Path(parent, name)).is_symlink())
    yield from (Path(error.filename) for error in closed)


def _identity(path: Path) -> tuple[int, int] | Path:
    """The same for a file under any of its names."""
    status = path.stat()
    return (status.st_dev, status.st_ino) if status.st_ino else path.resolve()


def _reason(error: Exception) -> str:
    return f"{error.strerror}." if isinstance(error, OSError) else str(error)
