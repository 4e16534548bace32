"""Sends documents through the proxy to a real model, and scores what comes back."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from nymgate import NymgateError
from nymgate.evaluation.documents import Document
from nymgate.evaluation.figures import Figure, Thresholds, share_of_cases, with_verdicts
from nymgate.evaluation.journal import appending, read_journal
from nymgate.evaluation.progress import progress
from nymgate.evaluation.recording_proxy import Exchange, Target, start_recording_proxy
from nymgate.evaluation.restoration import CONVERTED, RIGHT, Use, is_fluent_russian, issued_values, score_reply

TASKS = {
    "en": {
        "summary": "Summarise the text above in two or three sentences. Say who is involved.",
        "letter": "Write a short letter in reply to the text above. Address its author by name.",
    },
    "ru": {
        "summary": "Перескажи текст выше в двух-трёх предложениях. Укажи, о ком идёт речь.",
        "letter": "Напиши короткое письмо в ответ на текст выше. Обратись к автору по имени.",
    },
}
_FLUENT_SHARE = 0.5


@dataclass(frozen=True)
class Record:
    key: str
    document: str
    lang: str
    task: str
    exchange: Exchange


@dataclass(frozen=True)
class Reply:
    document: str
    task: str
    written: str
    restored: str
    uses: list[Use]


@dataclass(frozen=True)
class LanguageResult:
    documents: int
    replies: int
    figures: dict[str, Figure]
    outcomes: dict[str, int]
    altered: int
    """Issued placeholders that the model spelled its own way."""
    notes: list[str]
    faults: list[Reply]


@dataclass(frozen=True)
class RoundTrip:
    model: str
    dataset: str
    languages: dict[str, LanguageResult]


def collect(documents: Sequence[Document], journal: Path, target: Target) -> list[Record]:
    """Asks what `journal` doesn't hold yet. An answer counts only for the same prompt and `target`."""
    wanted = []
    for document in documents:
        if document.lang not in TASKS:
            raise NymgateError(f"Document {document.id}: the tasks are in {' and '.join(TASKS)} only")
        for task, instruction in TASKS[document.lang].items():
            prompt = f"{document.text}\n\n{instruction}"
            key = hashlib.sha256(repr((target, document.id, prompt)).encode()).hexdigest()
            wanted.append((key, document, task, prompt))
    done = {record.key: record for record in read_journal(journal, Record)}
    if missing := [job for job in wanted if job[0] not in done]:
        with appending(journal, Record) as save, start_recording_proxy(target) as proxy:
            for key, document, task, prompt in progress(missing, "Asking the model"):
                done[key] = Record(key, document.id, document.lang, task, proxy.ask(prompt))
                save(done[key])
    return [done[key] for key, *_ in wanted]


def score_records(records: Sequence[Record], thresholds: Thresholds) -> dict[str, LanguageResult]:
    languages = sorted({record.lang for record in records})
    return {lang: _score([record for record in records if record.lang == lang], thresholds) for lang in languages}


def _score(records: Sequence[Record], thresholds: Thresholds) -> LanguageResult:
    replies = []
    for record in records:
        exchange = record.exchange
        if (wordings := issued_values(exchange.prompt, exchange.masked, exchange.detected)) is not None:
            uses = score_reply(wordings, exchange.written, exchange.restored)
            replies.append(Reply(record.document, record.task, exchange.written, exchange.restored, uses))
    uses = [use for reply in replies for use in reply.uses]
    figures = {
        "restoration": share_of_cases(_by_document(replies, lambda use: True)),
        "name_restoration": share_of_cases(_by_document(replies, lambda use: use.is_name)),
    }
    notes = []
    if skipped := len(records) - len(replies):
        notes.append(f"{skipped} replies are not scored: the masked prompt differs in more than its placeholders.")
    if records[0].lang == "ru":
        fluent = sum(is_fluent_russian(record.exchange.written, record.exchange.masked) for record in records)
        if fluent < _FLUENT_SHARE * len(records):
            notes.append(f"The model's Russian is too poor to score: {fluent} of {len(records)} replies are fluent.")
            figures = dict.fromkeys(figures, Figure(0, 0))
        else:
            checked = Counter(use.case_checked for use in uses)
            notes.append(f"The case form was checked for {checked[True]} names; {checked[False]} had no clear context.")
    return LanguageResult(
        documents=len({record.document for record in records}),
        replies=len(records),
        figures=with_verdicts(figures, thresholds),
        outcomes=dict(Counter(use.outcome for use in uses).most_common()),
        altered=sum(use.issued and use.is_respelt for use in uses),
        notes=notes,
        faults=[reply for reply in replies if any(use.outcome not in (RIGHT, CONVERTED) for use in reply.uses)],
    )


def _by_document(replies: Iterable[Reply], counts: Callable[[Use], bool]) -> list[tuple[int, int]]:
    outcomes: defaultdict[str, list[bool]] = defaultdict(list)
    for reply in replies:
        outcomes[reply.document] += [use.outcome == RIGHT for use in reply.uses if use.is_scored and counts(use)]
    return [(sum(found), len(found)) for found in outcomes.values()]
