"""Finds passwords among the arguments of shell commands and SQL statements."""

import re

from nymgate.detectors.rules.document import Document
from nymgate.detectors.rules.passwords import is_literal, is_random
from nymgate.detectors.rules.shapes import Shape, find_shapes
from nymgate.types import Span

_VALUE = r"""(?:'(?P<value1>[^'\n]{3,128})'|"(?P<value2>[^"\n]{3,128})"|(?P<value3>[^\s"'`;|<-][^\s"'`;|]{2,127}))"""
_ARGUMENTS = r"\b[^\n|;]{0,200}?[ ]"
# The same short option is a port or a prompt in other programs. So each row has programs, and what precedes the value.
_OPTIONS = {
    "mysql|mariadb|7z|unrar|rar ": r"\w*" + _ARGUMENTS + "-p",
    "redis-cli|valkey-cli": _ARGUMENTS + "(?:-a|AUTH|auth)[ ]",
    "sshpass": "[ ]-p[ ]?",
    "mongo|docker login|podman login|az login|oc login|registry login|mosquitto_": r"\w*" + _ARGUMENTS + "-p[ ]",
    "sqlcmd|bcp |ipmitool|zip|mosquitto_": r"\w*" + _ARGUMENTS + "-P[ ]?",
    "ldap": r"(?:search|add|modify|whoami|delete)" + _ARGUMENTS + "-w[ ]",
    "curl|wget|lftp": _ARGUMENTS + r"""(?:-u|-U|--user|--proxy-user)[ =]?["']?[\w.@\\-]{1,64}[:,]""",
    "smbclient|rpcclient": _ARGUMENTS + r"""-U[ ]?["']?[\w.@\\/-]{1,64}%""",
    "sqlplus": r"[ ](?:-\w+[ ])?\w{1,30}/",
    "htpasswd": r"[ ]-\w*b\w*[ ]\S{1,100}[ ]\S{1,64}[ ]",
    "net user|rabbitmqctl add_user|rabbitmqctl change_password|wpa_passphrase": r"[ ]\S{1,64}[ ](?!/)",
    "openssl": _ARGUMENTS + "(?:-pass(?:in|out|word)?[ ]pass:|-k[ ])",
    "ConvertTo-SecureString": "[ ](?:-String[ ])?",
    "requirepass|masterauth": "[ ]",
    "IDENTIFIED|identified": r"(?i:(?:[ ]with[ ]\w+)?[ ]by)[ ](?=['\"])",
    "ssh-keygen": _ARGUMENTS + "-[NP][ ]",
}
_LONG_OPTION = (
    r"(?<![\w-])--?(?!no-|ask-)(?:[a-z]{2,10}-)?(?:password|passwd|passphrase|pass|pwd|storepass|keypass|Password)"
)
_PIPED = r"""echo[ ](?:-n[ ])?["']?(?:\w{1,32}:)?(?P<value>[^\s"'|]{3,128})["']?[ ]?\|[ ]?
    (?:sudo[ ]-S|(?:sudo[ ])?(?:chpasswd|passwd)|[^\n|]{0,100}--password-stdin)"""
_NAMES_A_VALUE = re.compile(
    r"(?i).*(?:passw|kennwort|has[lł]o|contrasena|mot_?de_?passe|парол|path/).*|[\d:]{2,5}|(?:option|flag|and|for|the)"
)


def _is_a_password(doc: Document, match: re.Match[str]) -> bool:
    value = match[match.lastgroup or 0]
    return is_literal(value) and (is_random(value) or not _NAMES_A_VALUE.fullmatch(value))


def _is_an_argument(doc: Document, match: re.Match[str]) -> bool:
    """In "the --password option is ignored", a sentence goes on after the word."""
    is_prose = (
        match["value3"] and match["value3"].isalpha() and re.match(r" [a-z]+ [a-z]", doc.text[match.end() :][:30])
    )
    return not is_prose and _is_a_password(doc, match)


_NAME = "password in a command"
_ANCHOR = "|".join(_OPTIONS)
_SHAPES = (
    Shape(
        _NAME,
        "SECRET",
        _ANCHOR,
        r"\b(?:{}){}".format("|".join(f"(?:{it.replace(' ', ' ?')}){lead}" for it, lead in _OPTIONS.items()), _VALUE),
        _is_a_password,
        reach=(3, 340),
    ),
    Shape(
        _NAME,
        "SECRET",
        "-pass|-pwd|-storepass|-keypass|-Password",
        f"{_LONG_OPTION}[ =]{_VALUE}",
        _is_an_argument,
        (14, 140),
    ),
    Shape(_NAME, "SECRET", "echo ", f"(?x){_PIPED}", _is_a_password, reach=(0, 280)),
    Shape(_NAME, "SECRET", "-u", rf"-u ?\w{{1,32}} -p{_VALUE}", _is_a_password, reach=(0, 170)),
)


def find(doc: Document) -> list[Span]:
    """Each password that a command is given."""
    return find_shapes(doc, _SHAPES if doc.has_latin else ())
