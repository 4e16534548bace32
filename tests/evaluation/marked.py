"""Test documents written as one line: ‹TYPE value› is labelled, and «value» is masked."""

import re

from nymgate import Span
from nymgate.evaluation.documents import Document
from nymgate.evaluation.table import tabulate


def parse(marked):
    text, labelled, masked = "", [], []
    for piece in re.split(r"(‹\S+ |›|«(?:[A-Z_]+:)?|»)", marked):
        if piece.startswith("‹"):
            label = (len(text), piece[1:-1])
        elif piece.startswith("«"):
            mask = (len(text), piece[1:-1] or "PERSON")
        elif piece == "›":
            labelled.append(Span(label[0], len(text), label[1]))
        elif piece == "»":
            masked.append(Span(mask[0], len(text), mask[1]))
        else:
            text += piece
    return Document("d", "en", text, tuple(labelled)), masked


def sentence(marked):
    return tabulate(*parse(marked))
