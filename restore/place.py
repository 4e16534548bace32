"""The input and output of `Wording.choose`."""

import re
from typing import NamedTuple

from nymgate.caches import remembered
from nymgate.language.forms import language_of
from nymgate.language.spelling import is_cyrillic
from nymgate.types import Mention

_PLACEHOLDER = re.compile(r"\[[A-Z_]+\d+\]")
_LETTER = re.compile(r"[^\W\d_]")
_ASIDE = re.compile(r"\([^()]*\)?")
_NEAR = 80


class Place(NamedTuple):
    """Where a placeholder stands: between the model's own words, other placeholders included."""

    before: str
    after: str
    """Empty at first. Each time that `choose` asks for more: the letters glued on, then one more word."""
    is_final: bool
    """Nothing more of `after` will be shown."""
    in_json_string: bool
    in_code: bool = False
    """In a fence, a tool's call or JSON, unless that is a message for a person."""
    line: str = ""
    """The line so far. In JSON it is the line of the open string."""
    field: str = ""
    """The key, label or header under which it stands."""

    @property
    def can_wait(self) -> bool:
        """Nothing of what follows has been shown yet, and it will be."""
        return not self.after and not self.is_final

    @property
    def opens_json_string(self) -> bool:
        return self.in_json_string and self.before.endswith('"')

    @property
    def is_whole_json_string(self) -> bool:
        return self.opens_json_string and self.after.startswith('"')

    @property
    def language(self) -> str | None:
        """The language of the sentence, by the words before or else by those after. None in code, or with no words."""
        if self.in_code or self.is_whole_json_string:
            return None
        if self.is_russian is not None:
            return "ru" if self.is_russian else "en"
        return self.language_after

    @property
    def language_after(self) -> str | None:
        """The language of the words that follow. Those in brackets don't count, as they often give a translation."""
        return language_of(_PLACEHOLDER.sub("", _ASIDE.sub("", self.after)))

    @property
    def is_russian(self) -> bool | None:
        """The language of the words just before, or None if there are none."""
        return _ends_in_russian(self.before, self.in_json_string)


@remembered(64)
def _ends_in_russian(text: str, in_json_string: bool) -> bool | None:
    words = _PLACEHOLDER.sub("", text)[-_NEAR:]
    if in_json_string:
        words = words.rpartition(': "')[2].rpartition(':"')[2]
    line = words.rpartition("\n")[2]
    words = line if len(_LETTER.findall(line)) > _NEAR // 4 else words
    return is_cyrillic(words) if _LETTER.search(words) else None


class Choice(NamedTuple):
    text: str
    absorbed: int = 0
    """How many characters at the start of `Place.after` the text replaces too."""
    escaped: str = ""
    """The source's own escaped spelling, to be written as it is."""
    spelling: int = 0
    """Set if this is the exact spelling of that number."""
    is_repeated: bool = False
    """The reply is quoting the source here."""

    @classmethod
    def exactly(cls, mention: Mention) -> "Choice":
        return cls(mention.text, escaped=mention.escaped, spelling=mention.spelling, is_repeated=True)
