"""The parts of an organisation's name."""

import re

_FORMS = (
    "ооо оао зао пао нао ао ип ано нко нпо нпп тсж тсн снт гбуз гауз гку гбу мбу мбоу мбдоу маоу гбоу фгбу фгуп муп "
    "ltd limited plc llp llc inc cic gmbh corp the"
)
_LEGAL_FORM = re.compile(rf"(?i)\b(?:{'|'.join(_FORMS.split())})\b\.?")


def core_of(name: str) -> str:
    """The name without its legal form and quotes.

    >>> core_of('ООО «Старый причал»')
    'Старый причал'
    """
    return _LEGAL_FORM.sub("", name).strip(" ,«»\"“”„'")
