"""Measures what a picture costs, and searches masked pictures and PDFs for their values.

    python -m benchmarks.pictures [PICTURE...]

With pictures, it gives only their cost. It needs Tesseract and LibreOffice, and exits with 1 if a value is found.
"""

import io
import os
import re
import subprocess
import sys
import textwrap
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
import pypdfium2
from faker import Faker
from PIL import Image, ImageDraw, ImageFilter, ImageFont
from pypdf import PdfReader
from pypdf.generic import IndirectObject, StreamObject

from nymgate.app.files.converter import Masking, convert_file
from nymgate.app.files.readers import extract
from nymgate.app.masking.masker import ConversationRef, Masker
from nymgate.app.masking.storage import open_vault
from nymgate.app.pipelines import build_pipeline
from nymgate.app.settings import load_settings
from nymgate.caches import clear_all

Convert = Callable[[bytes, str, str], bytes]
"""Masks a file, given its name and the name of its result."""

_RUNS = 3
_SEED = 19
_LETTERS = {
    "en_GB": "Dear {surname},\nThe engineer, {first} {other}, will come on Monday morning to look at the boiler.\n"
    "If that does not suit you, please ring {phone} or write to {email} by Friday.\nWe will charge the card {card}.",
    "ru_RU": "Добрый день, {first} {surname}!\nМастер {other} приедет в понедельник утром и осмотрит котёл.\n"
    "Если время не подходит, позвоните по номеру {phone} или напишите на {email} до пятницы.\nКарта: {card}.",
}


def letter(locale: str, seed: int) -> tuple[str, list[str]]:
    """A short letter, and the invented values in it."""
    (fake := Faker(locale)).seed_instance(seed)
    values = {
        "first": fake.first_name_male(),
        "surname": fake.last_name_male(),
        "other": fake.last_name_male(),
        "phone": fake.numerify("07700 900###" if locale == "en_GB" else "+7 916 ###-##-##"),
        "email": fake.free_email(),
        "card": fake.credit_card_number("mastercard"),
    }
    return _LETTERS[locale].format(**values), list(values.values())


def screenshot(locale: str, characters: int) -> bytes:
    """A 1080p window with a dark bar at its top and side."""
    picture = Image.new("RGB", (1920, 1080), "#24292f")
    pen, font = ImageDraw.Draw(picture), ImageFont.truetype("DejaVuSans.ttf", 15)
    pen.rectangle((240, 60, 1920, 1080), "white")
    pen.multiline_text((24, 90), "Inbox\nSent\nDrafts\nArchive", "white", font, spacing=20)
    prose = " ".join(letter(locale, seed)[0] for seed in range(characters // 200))[:characters]
    pen.multiline_text((280, 100), textwrap.fill(prose, 130), "#222", font, spacing=10)
    return _saved(picture, "PNG")


def drawn(text: str, size: int, font: str = "DejaVuSans.ttf", paper: str = "white", ink: str = "black") -> Image.Image:
    picture = Image.new("RGB", (70 * size, 14 * size), paper)
    ImageDraw.Draw(picture).text((2 * size, 3 * size), text, ink, ImageFont.truetype(font, size), spacing=size // 2)
    return picture


def scanned(text: str) -> Image.Image:
    """Skewed, blurred, grainy, and darker at one side."""
    page = drawn(text, 26, "DejaVuSerif.ttf").rotate(2.5, Image.Resampling.BICUBIC, fillcolor="white")
    grey = np.asarray(page.convert("L").filter(ImageFilter.GaussianBlur(0.8))) * np.linspace(0.95, 0.75, page.width)
    return Image.fromarray((grey + np.random.default_rng(_SEED).normal(0, 15, grey.shape)).clip(0, 255).astype("uint8"))


def typed_pdf(text: str) -> bytes:
    """As LibreOffice exports it, with the text in the document's title too."""
    with TemporaryDirectory() as folder:
        source = Path(folder, "letter.html")
        source.write_text(f"<meta charset=utf-8><title>{text}</title><p>{text.replace(chr(10), '<p>')}", "utf-8")
        profile = f"-env:UserInstallation={Path(folder, 'profile').as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", "pdf", "--outdir", folder, source]
        subprocess.run(command, check=True, capture_output=True)
        return source.with_suffix(".pdf").read_bytes()


_SAMPLES: dict[str, Callable[[str], bytes]] = {
    "light.png": lambda text: _saved(drawn(text, 16), "PNG"),
    "dark.webp": lambda text: _saved(drawn(text, 15, "DejaVuSansMono.ttf", "#1e1e1e", "#d4d4d4"), "WEBP"),
    "small.png": lambda text: _saved(drawn(text, 11), "PNG"),
    "scan.jpg": lambda text: _saved(scanned(text), "JPEG"),
    "scan.pdf": lambda text: _saved(scanned(text), "PDF", resolution=200),
    "typed.pdf": typed_pdf,
}


def layers(data: bytes, name: str) -> Iterator[str]:
    """All that can be read in a file: its bytes, its pixels, and in a PDF its text, its objects and their streams."""
    yield _strings(data)
    if not name.endswith(".pdf"):
        yield from _seen(Image.open(io.BytesIO(data)))
        return
    reader = PdfReader(io.BytesIO(data))
    for number, generation in ((number, generation) for generation, found in reader.xref.items() for number in found):
        item = IndirectObject(number, generation, reader).get_object()
        yield f"{item} {_strings(item.get_data()) if isinstance(item, StreamObject) else ''}"
    for page, shown in zip(reader.pages, pypdfium2.PdfDocument(data), strict=True):
        yield from (page.extract_text(), shown.get_textpage().get_text_range())
        for picture in [shown.render(200 / 72).to_pil(), *(embedded.image for embedded in page.images)]:
            yield from _seen(picture)


def found_in(data: bytes, name: str, values: list[str]) -> list[str]:
    """Case, spaces and punctuation are ignored."""
    missing = values
    for layer in map(_bare, layers(data, name)):
        if not (missing := [value for value in missing if _bare(value) not in layer]):
            break
    return [value for value in values if value not in missing]


def second_pass(convert: Convert) -> int:
    print("\n| file | values | found before masking | found after |\n|---|---|---|---|")
    leaks, seeds = 0, count(_SEED)
    for name, make in _SAMPLES.items():
        total = before = after = 0
        for text, values in (letter(locale, next(seeds)) for locale in _LETTERS):
            total += len(values)
            before += len(found_in(original := make(text), name, values))
            after += len(found_in(convert(original, name, name), name, values))
        print(f"| {name} | {total} | {before} | {after} |")
        leaks += after
    return leaks


def costs(convert: Convert, samples: dict[str, bytes]) -> None:
    print("| picture | characters read | `text`, CPU s | `mask`, CPU s |\n|---|---|---|---|")
    for name, data in samples.items():
        seconds = (_cpu_seconds(partial(convert, data, "a.png", target)) for target in ("a.txt", "a.png"))
        print(f"| {name} | {len(extract(data, 'a.png', '').text)} | {' | '.join(f'{it:.2f}' for it in seconds)} |")


def main() -> None:
    files = {path: Path(path).read_bytes() for path in sys.argv[1:]}
    with TemporaryDirectory() as folder:
        settings = load_settings(data_dir=Path(folder, "data"), vault_key_file=Path(folder, "key"))
        pipeline, numbers = build_pipeline(settings), count()
        with closing(open_vault(settings)) as vault:

            def convert(data: bytes, name: str, target: str) -> bytes:
                clear_all()
                masking = Masking(Masker(vault), pipeline, ConversationRef(name=str(next(numbers))))
                return convert_file(data, name, "", masking, "mask", target).data

            costs(convert, files or {f"{it}, {size}": screenshot(it, size) for it in _LETTERS for size in (500, 2000)})
            sys.exit(not files and second_pass(convert) > 0)


def _seen(picture: Image.Image) -> Iterator[str]:
    """Read twice: by nymgate, and by Tesseract alone, which shares none of nymgate's preparation."""
    yield extract(_saved(picture, "PNG"), "a.png", "").text
    grey = picture.convert("L")
    source = _saved(grey.resize((2 * grey.width, 2 * grey.height)) if grey.width < 1500 else grey, "PPM")
    command, environment = ["tesseract", "stdin", "stdout", "-l", "eng+rus"], os.environ | {"OMP_THREAD_LIMIT": "1"}
    yield subprocess.run(command, input=source, env=environment, capture_output=True, check=True).stdout.decode()


def _cpu_seconds(work: Callable[[], object]) -> float:
    """Child processes count too."""

    def once() -> float:
        before = sum(os.times()[:4])
        work()
        return sum(os.times()[:4]) - before

    return median(once() for _ in range(_RUNS))


def _strings(data: bytes) -> str:
    """The runs of text among binary data. Compressed pixels would spell any short name by chance."""
    return "\n".join(re.findall(r"[ -~А-яЁё]{12,}", data.decode(errors="replace")))


def _bare(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())


def _saved(picture: Image.Image, kind: str, **options: object) -> bytes:
    picture.save(output := io.BytesIO(), kind, **options)
    return output.getvalue()


if __name__ == "__main__":
    main()
