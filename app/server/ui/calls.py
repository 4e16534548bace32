"""Parses the bodies of the page's API calls, and writes their responses."""

from nymgate.app.failure import Failure, bad_request
from nymgate.app.formats.base import Json
from nymgate.app.formats.framing import dumps
from nymgate.app.masking.draft import Text
from nymgate.app.masking.nomask import without_tags
from nymgate.app.proxy.body import parse
from nymgate.app.proxy.exchange import JSON_TYPE, Exchange
from nymgate.app.settings import Settings

_MOST_CHARACTERS = 200_000


def strings(body: bytes, *names: str, flag: str = "") -> list[str]:
    """The body's strings of these names. It may also have a field named `flag`, which is not checked or returned."""
    request = {name: value for name, value in parse(body).items() if name != flag}
    if request.keys() != set(names) or not all(isinstance(value, str) for value in request.values()):
        raise bad_request(f"The body must have the strings {', '.join(map(repr, names))}, and nothing else.")
    return [within_limit(request[name]) for name in names]


def users_text(text: str, settings: Settings, policy: str | None) -> Text:
    """The text as the proxy reads a user's message, in which `<nomask>` may count."""
    return without_tags(Text(text)) if settings.nomask_tags and settings.may_allow(policy) else Text(text)


def within_limit(text: str) -> str:
    if len(text) > _MOST_CHARACTERS:
        message = f"The page takes up to {_MOST_CHARACTERS:,} characters. For more, use `nymgate mask`."
        raise Failure(413, "text_too_long", message)
    return text


async def answer(exchange: Exchange, content: Json) -> None:
    await exchange.whole(200, [JSON_TYPE], dumps(content))
