"""Tracks where a reply is at the moment: in prose, code, a JSON string or a link."""

import io
import re

from nymgate.escapes import unescape
from nymgate.restore.ahead import decoded
from nymgate.restore.hyperlinks import REACH, link_before
from nymgate.restore.nesting import Layer, Nesting
from nymgate.restore.syntax import TOOL_SCRIPT, is_a_patch, is_a_query, language_named
from nymgate.types import EDGE

_TAIL = 6 * REACH  # an escaped letter takes six characters
_LINK_START = 60
_JSON_START = re.compile(r'\s*(?:\{\s*"|\[\s*[{"])')
_STRING_BODY = re.compile(r'(?:[^"\\]++|\\.?)*+', re.DOTALL)
_MARKDOWN = re.compile(r"(?:```|~~~)[`~]*+(\w*)\n?|\\.|[`\n]", re.DOTALL)
_INSERT = re.compile(r"(?i)insert into [^\s(]{1,80}\s*\(([^()]{1,800})\)")
_ROW = re.compile(r"[|\t]|[,;](?! |\Z)")

_SHELL_TOOL = re.compile(r"(?i)(?<!power)shell|bash|terminal|command")
_SCRIPT_TOOL = "exec"  # Codex's, which takes JavaScript that calls its other tools
_PATH_KEY = re.compile(r"(?i)(?:path|file|file_?name)\Z")
_FILE_TEXT_KEY = re.compile(r"(?i)old|new|patch|diff|code|search|replace|\A(?:contents?|file_text|input|source)\Z")
_PROSE_KEY = re.compile(r"(?i)(?:\A|_)(?:body|message|subject|greeting|summary|answer|reply|letter)\Z")


class Surroundings:
    """Text is only collected until a placeholder needs it.

    In JSON, such as a tool call's arguments, the `body` is the open string, decoded. Otherwise it is the whole reply.
    """

    def __init__(self, is_json: bool, is_code: bool, tool: str = "") -> None:
        self.link = ""
        """The link that the reply has reached into, from its start."""
        self.before = EDGE
        """The end of the reply so far, decoded."""
        self.key = ""
        """In JSON, the key of the open string."""
        self.in_json_string = False
        self._is_json = is_json
        self._is_call = is_code
        self._tool = tool
        self._path: str | None = None
        self._in_list = False
        self._is_argument = False
        """In a command that is a list of arguments. No shell reads those, except for the one after `-c`."""
        self._body = _Body()
        self._tail = EDGE
        self._unread: list[str] = []
        self.add = self._unread.append

    def catch_up(self) -> None:
        """Read what was added. The properties below describe the reply as of this call."""
        if not (text := "".join(self._unread)):
            return
        self._unread.clear()
        if self._tail == EDGE and _JSON_START.match(text):
            self._is_json = True
        if self._is_json:
            self._read_json(text)
        else:
            self._body.add(text)
        text = self._tail + text
        plain = unescape(text)
        self.link, self.before = link_before(plain), plain[-REACH:]
        self._tail = text[-_TAIL:]
        if len(self.link) > REACH and len(text) > _TAIL:  # padding must not push a link's start out of sight
            self._tail = self.link[:_LINK_START] + self._tail

    def _read_json(self, text: str) -> None:
        position = 0
        while position < len(text):
            if self.in_json_string and (string := _STRING_BODY.match(text, position)):
                self._body.add(unescape(string[0]))
                end = string.end()
            else:
                end = text.find('"', position) % (len(text) + 1)
                self._between_strings(text[position:end].strip())
            self.in_json_string ^= end < len(text)
            position = end + 1

    def _between_strings(self, signs: str) -> None:
        closed, self._body = self._body.line, _Body()
        if signs.startswith(":"):
            is_list = signs.endswith("[")
            self.key = closed if is_list or signs == ":" else ""
            self._is_argument = is_list and self.key != "commands"
        elif _PATH_KEY.search(self.key):
            self._path, self.key = closed, ""
        elif signs == "," and self._in_list:
            self._is_argument = self.key != "commands" and not re.fullmatch(r"-\w*c", closed)
        else:
            self.key = ""
        self._in_list = signs.endswith("[") or (self._in_list and signs == ",")

    def decoded(self, ahead: str, ended: bool) -> str:
        """What follows, with its escapes decoded. `EDGE` marks the end of the reply or of the open JSON string."""
        if self.in_json_string and (string := _STRING_BODY.match(ahead)) and string.end() < len(ahead):
            return decoded(string[0], ended=True)
        return decoded(ahead, ended)

    @property
    def line(self) -> str:
        return self._body.line

    @property
    def header(self) -> str:
        """The first line of the table that the reply may be in."""
        return self._body.header

    @property
    def columns(self) -> str:
        """The list of columns in the latest INSERT statement."""
        return self._body.columns

    @property
    def in_brackets(self) -> bool:
        return self._tail.rfind("[") > max(self._tail.rfind("]"), self._tail.rfind("\n"))

    @property
    def in_code(self) -> bool:
        return self._is_call or self._is_json or self._body.in_code

    @property
    def in_message(self) -> bool:
        """In a JSON string that a person will read, such as the body of an e-mail that a tool sends."""
        return self._path is None and bool(_PROSE_KEY.search(self.key)) and not self._body.in_code

    @property
    def in_file_text(self) -> bool:
        """In an argument that goes into a file or a command as it is."""
        if not (self._is_call and self._is_json):
            return self._is_call
        return self._path is not None or self._is_run or bool(_FILE_TEXT_KEY.search(self.key))

    @property
    def in_json_fence_string(self) -> bool:
        return self._body.fence == "json" and re.sub(r"\\.", "", self.line).count('"') % 2 == 1

    @property
    def _is_run(self) -> bool:
        """In the command of a shell tool."""
        if self._is_json:
            return self._is_call and self.key in ("command", "commands", "cmd", "script") and not self._is_argument
        return bool(_SHELL_TOOL.search(self._tool))

    def layers(self, following: str) -> list[Layer]:
        """The code that is open here, from the outermost in. `following` is the next character of the reply."""
        body = self._body
        language, is_file = self._language()
        if body.nesting is None or body.nesting.language != language:
            body.nesting, body.nested_up_to = Nesting(language, is_file), 0 if self._is_call else body.fence_start
        body.nesting.add(body.since(body.nested_up_to))
        body.nested_up_to = body.length
        return body.nesting.layers(following)

    def _language(self) -> tuple[str, bool]:
        """The language that the reply is writing, if it shows one, and whether that is the text of a file."""
        if not self._is_call:
            return language_named(self._body.fence or ""), True
        if is_a_patch(self._body.opening):
            return "patch", False
        if self._is_run:
            return "shell", False
        if self._path is not None and _FILE_TEXT_KEY.search(self.key):
            return language_named(self._path.rpartition(".")[2]), True
        if self._is_json and self.key not in ("sql", "query", "code"):
            return "", True
        if self._tool == _SCRIPT_TOOL and not self._is_json:
            return TOOL_SCRIPT, False
        names = [self.key, *re.findall("[a-zA-Z]+", self._tool)]
        return next(filter(None, map(language_named, names)), "sql" if is_a_query(self._body.opening) else ""), True


class _Body:
    """A text that may hold Markdown's code spans and fences."""

    def __init__(self) -> None:
        self.opening = ""
        self.line = ""
        """The end of the last line."""
        self.length = 0
        self.columns = ""
        self.fence: str | None = None
        self.header = ""
        self.fence_start = 0
        self.nesting: Nesting | None = None
        self.nested_up_to = 0
        """How much of the text `nesting` has read."""
        self._in_backticks = False
        self._text = io.StringIO(newline="")

    def add(self, text: str) -> None:
        *lines, last = (self.line + text).split("\n")
        self.line = last[-REACH:]
        self.columns = [self.columns, *_INSERT.findall(text)][-1]
        for line in lines:
            self.header = (self.header or line) if _ROW.search(line) else ""
        for token in _MARKDOWN.finditer(text):
            if token[1] is not None:
                self.fence = token[1].lower() if self.fence is None else None
                self.fence_start = self.length + token.end()
                self.nesting = None
            elif token[0] in "`\n":
                self._in_backticks = token[0] == "`" and not self._in_backticks
        self.opening += text[: _TAIL - len(self.opening)]
        self.length += self._text.write(text)

    def since(self, start: int) -> str:
        self._text.seek(start)
        return self._text.read()

    @property
    def in_code(self) -> bool:
        return self._in_backticks or self.fence is not None
