"""Reads a file that is added on the page: its text, and the masked copy that `nymgate mask` would write."""

import base64

from nymgate.app.failure import Failure
from nymgate.app.files.texts import FileError
from nymgate.app.formats.base import Json
from nymgate.app.masking.masker import ConversationRef
from nymgate.app.masking.nomask import TAG
from nymgate.app.proxy.body import conversation_of
from nymgate.app.proxy.exchange import Exchange
from nymgate.app.proxy.service import Service
from nymgate.app.server.ui import transcript
from nymgate.app.server.ui.calls import answer, within_limit
from nymgate.detectors.pipeline import Pipeline


async def read_file(service: Service, exchange: Exchange) -> None:
    """The page gives only the file's extension, since its name may be personal.

    The copy is made only in one of the page's own conversations, which learns the file's values from that.
    """

    def work(pipeline: Pipeline) -> Json:
        from nymgate.app.files.readers import extract  # its parsers load slowly

        text, omissions = extract(exchange.body, filename, media_type, service.settings.pictures)
        # The text joins the user's own message, where such a tag would uncover a value.
        found = {"text": within_limit(text).replace(TAG, "< nomask>"), "omissions": omissions}
        if not ref:
            return found
        masked, more = _masked_copy(service, ref, pipeline, exchange.body, filename, media_type)
        return found | {"masked": masked, "omissions": list(dict.fromkeys([*omissions, *more]))}

    request = exchange.request
    filename, media_type = f".{request.query_params.get('extension', '')}", request.headers.get("content-type", "")
    ref = transcript.ref_of(exchange) if transcript.is_the_pages(conversation_of(request).name) else None
    try:
        read = await service.mask(work, len(exchange.body), exchange.visit, ref.name if ref else None)
    except FileError as error:
        raise Failure(415, "file_unreadable", str(error)) from None
    await answer(exchange, read)


def _masked_copy(
    service: Service, ref: ConversationRef, pipeline: Pipeline, data: bytes, filename: str, media_type: str
) -> tuple[Json, list[str]]:
    """The copy, and what is left out of it. A picture is always painted, so that the page can show it."""
    from nymgate.app.files.converter import Masking, convert_file
    from nymgate.app.files.readers import format_of

    chosen = format_of(filename, media_type)
    is_picture = "png" in chosen.painted_as
    masking, target = Masking(service.masker, pipeline, ref), ".png" if is_picture else ""
    copy = convert_file(data, filename, media_type, masking, service.settings.pictures, target)
    extension = (target or copy.ending or filename)[1:] or chosen.extensions.split()[0]
    return {
        "data": base64.b64encode(copy.data).decode(),
        "extension": extension,
        "is_picture": is_picture,
    }, copy.omissions
