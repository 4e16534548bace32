"""Drops the tagger's guesses inside links, hashes, UUIDs, timestamps, HTML tags and identifiers in code."""

import re
from collections.abc import Iterator
from dataclasses import replace

from nymgate import pacing
from nymgate.detectors.review.links import LINK, private_parts
from nymgate.detectors.words import has_full_name, look_up, split_words
from nymgate.types import STRICT_KINDS, Span

_MACHINE_THINGS = "chunk|request|trace|span|call|job|task|run|build|event|thread|turn|process|container|correlation"
_TAGS = "li|ul|ol|td|th|tr|dd|dt|em|br|hr|[abipu]|h[1-6]|div|span"
_TOKEN = re.compile(
    rf"""(?P<link>{LINK})
    | (?<![\w-])(?P<checksum>(?:sha(?:1|256|384|512)[-:=]|h1:|md5:)[\w+/=-]{{20,}}+)
    | (?<![^\W_])(?P<uuid>(?i:[0-9a-f]{{8}}(?:-[0-9a-f]{{4}}){{3}}-[0-9a-f]{{12}}))(?![^\W_])
    | (?<![^\W_])(?P<hash>(?:0x)?(?=[0-9]*+[a-f])(?=[a-f]*+[0-9])[0-9a-f]{{7,128}}+)(?![\w@])
    | (?<![\w.:])(?P<time>(?:\d{{4}}[-/]\d\d[-/]\d\d[T ]|\d\d/\w{{3}}/\d{{4}}:)(?!00:00:00)\d\d:\d\d
        (?::\d\d(?:[.,]\d+)?)?(?:Z|[ ]?[+-]\d\d:?\d\d)? | \d\d:\d\d:\d\d(?:[.,]\d+)?(?![:\d]) | \d{{8}}T\d{{6}}Z?)
    | (?<![\w+.-])(?P<epoch>1[4-9]\d{{8}}(?:\d{{3}}){{0,3}}(?:\.\d+)?)(?!\w)
    | (?<![\w.,])(?P<fraction>\d{{1,4}}\.\d{{5,}}+)(?![\w.-]\d)
    | (?:{_MACHINE_THINGS})_?[Ii][Dd]["']?[:=][ ]?["']?(?P<machine_id>[\w-]{{1,64}}+)
    | (?<![\w.+-])(?P<robot>(?i:no-?reply|do-?not-?reply)@[\w.-]++)
    | (?<=\n)[ ]{{0,8}}(?P<line>\d{{1,6}})(?=[\t→])
    | (?P<tag></[a-z][a-z\d]{{0,12}}>|<(?:[a-z][a-z\d]{{0,12}}(?=[ ][\w-]+=["'])|(?:{_TAGS})/?>))
    | (?<![\w@#])(?P<identifier>[A-Za-z][a-z\d]*+(?:[A-Z][A-Za-z\d]*+|(?:_[A-Za-z\d]++)++))(?![\w@])""",
    re.VERBOSE,
)
_IN_EVERY_TOKEN = re.compile(r"[\d/_@<:=A-Zw-](?:(?<![A-Zw])|(?<=[A-Za-z][A-Z])|ww\.)")
_REACH = 2000  # how far a token may start before a guess inside it
_SECRET_NEAR = re.compile(
    r"(?i)key|token|secret|passw|pwd|auth|bearer|session|cookie|licen[cs]e|ключ|токен|парол|секрет"
)
_OWNER_BEFORE = re.compile(
    r"(?i)(?:customer|patient|user|member|employee|client|device|account|клиент|пациент|пользовател)\w*\W{0,3}\w{0,6}\W*\Z"
)
_HASH_NEAR = re.compile(
    r"(?i)commit|sha|hash|md5|digest|checksum|etag|trace|span|request|\brev|merge|index|image|container|build|коммит|х[еэ]ш"
)
_TIME_NEAR = re.compile(
    r"(?i)(?:time|stamp|epoch|unix|date|created|updated|expires|\b(?:ts|iat|exp|nbf)|_at|_ms)\w*\W*\Z"
)
_CODE_WORDS = frozenset(
    """get set create delete update list read write fetch load save parse run start stop send find add remove handle
    init is has to on use enter exit error exception request response handler factory manager controller provider
    builder config context service client server form view type id url output input task tool string array""".split()
)


def outside_machine_text(text: str, guesses: list[Span]) -> list[Span]:
    """The guesses, less their parts in machine text. Only the surroundings of a guess are read."""
    kept: list[Span] = []
    tokens: list[re.Match[str]] = []
    scanned = 0
    for guess in sorted(guesses, key=lambda span: span.start):
        if guess.kind in STRICT_KINDS:
            kept.append(guess)
            continue
        pacing.checkpoint()
        tokens = [token for token in tokens if token.end() > guess.start]
        if guess.end > scanned:
            low = max(scanned, guess.start - _REACH)
            start = (
                max(low, *(text.rfind(gap, low, guess.start - 12) + 1 for gap in " \n")) if guess.start > 12 else low
            )
            ends = [end for gap in " \n" if (end := text.find(gap, guess.end + 12, guess.end + _REACH)) >= 0]
            scanned = min(ends, default=guess.end + _REACH)
            tokens += _TOKEN.finditer(text, start, scanned) if _IN_EVERY_TOKEN.search(text, start, scanned) else ()
        kept += _outside(text, guess, [it for it in tokens if it.start() < guess.end and it.end() > guess.start])
    return kept


def _outside(text: str, guess: Span, tokens: list[re.Match[str]]) -> Iterator[Span]:
    position = guess.start
    for token in tokens:
        if token["link"] or _is_nobodys(text, token, guess):
            yield from _trimmed(text, replace(guess, start=position, end=token.start()))
            yield from private_parts(text, token, guess) if token["link"] else ()
            position = token.end()
    yield from [guess] if position == guess.start else _trimmed(text, replace(guess, start=position))


def _trimmed(text: str, span: Span) -> Iterator[Span]:
    if core := re.search(r"(?s)[\w+].*(?<=\w)", text[span.start : span.end]):
        yield replace(span, start=span.start + core.start(), end=span.start + core.end())


def _is_nobodys(text: str, token: re.Match[str], guess: Span) -> bool:
    """A key may look like a hash or a UUID, so the words before it decide."""
    before = text[max(0, token.start() - 60) : token.start()]
    if token["checksum"] or token["time"] or token["tag"] or token["machine_id"] or token["robot"]:
        return True
    if token["fraction"]:
        return guess.kind in ("ID", "PHONE")
    if token["line"]:  # Alone, it may be a staff number in a table.
        return guess.start < token.start()
    if token["epoch"]:
        return "." in token[0] or bool(_TIME_NEAR.search(before))
    if token["identifier"]:
        if (
            token[0] == text
            and not re.search(r"\d", text)
            and all(look_up(word).is_common for word in split_words(text))
        ):  # a key of a schema
            return guess.kind in ("SECRET", "ID") or _is_code(text)
        return guess.kind in ("PERSON", "ORG") and _is_code(token[0])
    if _SECRET_NEAR.search(before.rpartition("\n")[2]) or _OWNER_BEFORE.search(before):
        return False
    if token["uuid"] or _HASH_NEAR.search(before):
        return True
    is_inside_a_value = guess.start < token.start() - 1 and text[token.start() - 1] in "-_."
    opens_a_line = not before.rpartition("\n")[2].strip(" *|") and text.startswith(" ", token.end())
    return not is_inside_a_value and (opens_a_line or (len(token[0]) >= 32 and guess.kind != "SECRET"))


def _is_code(identifier: str) -> bool:
    """`CronCreate` and `getUser` start or end with a programmer's word. A firm called BrightPath does not."""
    words = split_words(identifier)
    is_named = has_full_name(identifier) or any(look_up(it).is_given_name and not look_up(it).is_word for it in words)
    return len(words) > 1 and not is_named and not _CODE_WORDS.isdisjoint((words[0].lower(), words[-1].lower()))
