"""Hand the text after each label, and each cell under one, to the readers for its topic."""

from collections.abc import Callable, Iterator
from itertools import chain

from nymgate.types import Span

from . import tables
from .accounts import read_username
from .addresses import read_address, read_postcode
from .credentials import read_pin, read_secret
from .dates import read_birth
from .labelled import read_number
from .organisations import read_organisation
from .page import Page
from .people import read_name
from .values import Field

_REACH = 200
_READERS: dict[str, tuple[Callable[[Page, Field], Iterator[Span]], ...]] = {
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
    "password": (read_secret,),
    "token": (read_secret,),
    "pin": (read_pin,),
    "code": (read_pin,),
    "EMAIL": (),
    "impersonal": (),
}
"""Every other topic is a number."""


def find(page: Page) -> Iterator[Span]:
    """Each value that a label or a column's header announces."""
    inline = (Field(topic, page.text[start:end], end, end + _REACH) for start, end, topic in page.labels)
    for field in chain(tables.find_fields(page), inline):
        for read in _READERS.get(field.topic, (read_number,)):
            yield from read(page, field)
