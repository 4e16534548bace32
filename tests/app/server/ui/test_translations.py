"""The Russian page finds the proxy's messages by their English wording, so a rewording has to reach both."""

import ast
import re
from pathlib import Path

ROOT = Path(__file__).parents[4]
PAGE = ROOT / "app/server/ui/data"
COMPOSED = {
    "The upstream answered HTTP {} with something that is not JSON.",
    "a scan, or text that is garbled by its font, is not read, and left out.",
    "in RTF: pictures",
    "pictures are not read, and left out.",
}
"""Messages that the proxy puts together from several strings."""


def test_each_translated_message_is_still_one_of_the_proxys():
    files = [file for folder in ("app", "vault", "detectors") for file in (ROOT / folder).rglob("*.py")]
    nodes = (node for file in files for node in ast.walk(ast.parse(file.read_text("utf-8"))))
    strings = [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]
    source = "\n".join([*strings, (PAGE / "api.js").read_text("utf-8")])
    messages = re.findall(r'(?m)^  "(.*?)":\s', (PAGE / "ru-messages.js").read_text("utf-8"))
    gone = [it for it in set(messages) - COMPOSED if any(part.strip(" .:,()") not in source for part in it.split("{}"))]
    assert len(messages) > 100 and gone == []
