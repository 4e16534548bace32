"""Presidio's two REST routes, run in the peer's environment: `python presidio_service.py PORT`.

Presidio ships these servers as two container images, not in its packages. One process for both spares the peer memory.
"""

import sys
from functools import cache
from typing import Any

import spacy
import tldextract
import uvicorn
from fastapi import FastAPI, Response
from presidio_analyzer import AnalyzerEngine
from presidio_analyzer.nlp_engine import NlpEngineProvider
from presidio_anonymizer import AnonymizerEngine
from presidio_anonymizer.entities import RecognizerResult

MODELS = {"en": "en_core_web_lg", "ru": "ru_core_news_lg"}
app, anonymizer = FastAPI(), AnonymizerEngine()


@cache
def analyzer(lang: str) -> AnalyzerEngine:
    """Loaded on first use, so that the peer's memory can be read with English alone too."""
    shipped = NlpEngineProvider().nlp_configuration
    configuration = shipped | {"models": [{"lang_code": lang, "model_name": MODELS[lang]}]}
    engine = NlpEngineProvider(nlp_configuration=configuration).create_engine()
    return AnalyzerEngine(nlp_engine=engine, supported_languages=[lang])


@app.post("/analyze")
def analyze(request: dict[str, Any]) -> list[dict[str, Any]]:
    found = analyzer(request["language"]).analyze(request["text"], request["language"], request.get("entities"))
    return [{"entity_type": it.entity_type, "start": it.start, "end": it.end, "score": it.score} for it in found]


@app.post("/anonymize")
def anonymize(request: dict[str, Any]) -> Response:
    found = [RecognizerResult.from_json(result) for result in request["analyzer_results"]]
    return Response(anonymizer.anonymize(request["text"], found).to_json(), media_type="application/json")


if __name__ == "__main__":
    # Left alone, Presidio would download a missing model, and its e-mail check a list of domains.
    if missing := [model for model in MODELS.values() if not spacy.util.is_package(model)]:
        raise SystemExit(f"The peer needs a spaCy model: python -m spacy download {missing[0]}")
    tldextract.tldextract.TLD_EXTRACTOR.suffix_list_urls = ()
    uvicorn.run(app, port=int(sys.argv[1]), log_level="error")
