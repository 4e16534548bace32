"""Passes the text after each label, and each cell under a header, to the reader for that label's topic."""

import re
from collections.abc import Callable, Iterator
from itertools import chain

from nymgate import pacing
from nymgate.detectors.rules import headers
from nymgate.detectors.rules.accounts import read_username
from nymgate.detectors.rules.addresses import read_address, read_postcode
from nymgate.detectors.rules.dates import read_birth
from nymgate.detectors.rules.document import Document
from nymgate.detectors.rules.labelled import read_number
from nymgate.detectors.rules.organisations import read_organisation
from nymgate.detectors.rules.passwords import read_pin, read_secret, read_stated_password
from nymgate.detectors.rules.people import read_name
from nymgate.detectors.rules.values import PERSONAL_TOPICS, Field
from nymgate.types import Span

_REACH = 200
_READERS: dict[str, tuple[Callable[[Document, Field], Iterator[Span]], ...]] = {
    "PERSON": (read_name,),
    "name": (read_name,),
    "party": (read_number, read_name),
    "user": (read_number, read_username),
    "ORG": (read_organisation,),
    "ADDRESS": (read_address,),
    "postcode": (read_postcode,),
    "DOB": (read_birth,),
    "USERNAME": (read_username,),
    "network": (read_username,),
    "password": (read_secret, read_stated_password),
    "token": (read_secret,),
    "pin": (read_pin,),
    "code": (read_pin,),
    "EMAIL": (),
    "impersonal": (),
}
"""Every other topic is a number."""
_NUMERIC_TOPICS = PERSONAL_TOPICS - {"PERSON", "EMAIL", "ADDRESS", "postcode"}
_NUMERIC = re.compile(r"\d{5,}(?:[.,]0+)?|\d{1,3}(?:,\d{3}){2,}|\d[.,]\d{4,}E\+\d+")


def find(doc: Document) -> Iterator[Span]:
    """Each value that a label or a column's header announces."""
    inline = (Field(topic, doc.text[start:end], end, end + _REACH) for start, end, topic in doc.labels)
    secret = range(0)
    for field in chain(headers.find_fields(doc), inline):
        pacing.checkpoint()
        if field.start in secret:
            continue  # A long token has no bound, so reading it again for each label inside would be quadratic.
        for read in (*_READERS.get(field.topic, (read_number,)), _read_numeric_cell):
            for span in read(doc, field):
                if span.kind == "SECRET":
                    secret = range(span.start, span.end)
                yield span


def _read_numeric_cell(doc: Document, field: Field) -> Iterator[Span]:
    """What a spreadsheet makes of a personal number: a date's serial, thousands separators or an exponent."""
    if field.is_cell and field.topic in _NUMERIC_TOPICS and _NUMERIC.fullmatch(doc.text, field.start, field.end):
        yield Span(field.start, field.end, field.topic, "column")
