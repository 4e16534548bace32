"""What a user would pick instead: LiteLLM with its Presidio guardrail, run from a virtual environment of its own."""

import json
import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from benchmarks.servers import KEY, Server, started

IN_RUSSIAN = {"guardrails": ["presidio-ru"]}
"""A guardrail reads one language, so a Russian request has to ask for a second."""

# Not URL: its matches overlap every e-mail address.
_ENTITIES = "PERSON LOCATION EMAIL_ADDRESS PHONE_NUMBER CREDIT_CARD IBAN_CODE IP_ADDRESS UK_NHS".split()
_PACKAGES = ["litellm", "presidio-analyzer", "spacy", "en_core_web_lg", "ru_core_news_lg"]
_DOWNLOADS = "MODEL_COST_MAP ANTHROPIC_BETA_HEADERS AUTOROUTER_PRESETS BLOG_POSTS POLICY_TEMPLATES".split()


def program(venv: Path, name: str) -> Path:
    return venv.absolute() / (f"Scripts/{name}.exe" if os.name == "nt" else f"bin/{name}")


def versions(venv: Path) -> dict[str, str]:
    script = "import sys, importlib.metadata as m; print(*map(m.version, sys.argv[1:]))"
    printed = subprocess.check_output([program(venv, "python"), "-c", script, *_PACKAGES], text=True)
    return dict(zip(_PACKAGES, printed.split(), strict=True))


def _configuration(direct: Server, presidio: Server) -> dict[str, Any]:
    guardrail = {
        "guardrail": "presidio",
        "mode": "pre_call",
        "presidio_analyzer_api_base": presidio.url,
        "presidio_anonymizer_api_base": presidio.url,
        "presidio_filter_scope": "input",  # by default it would scan the reply too, which nymgate doesn't
        "output_parse_pii": True,
        "pii_entities_config": dict.fromkeys(_ENTITIES, "MASK"),
    }
    route = {"api_base": f"{direct.url}/v1", "api_key": KEY}
    return {
        "model_list": [
            {"model_name": name, "litellm_params": {"model": f"openai/{name}", **route}} for name in ("m", "paced")
        ],
        "guardrails": [
            {"guardrail_name": "presidio-en", "litellm_params": guardrail | {"default_on": True}},
            {"guardrail_name": "presidio-ru", "litellm_params": guardrail | {"presidio_language": "ru"}},
        ],
        "litellm_settings": {"telemetry": False},
        "general_settings": {"master_key": KEY},
    }


@contextmanager
def litellm(venv: Path, direct: Server, folder: Path) -> Iterator[Server]:
    service, config = Path(__file__).with_name("presidio_service.py"), folder / "litellm.yaml"
    # -P keeps this folder's modules from shadowing the peer's.
    with started([str(program(venv, "python")), "-P", str(service), "{port}"], cwd=folder) as presidio:
        config.write_text(json.dumps(_configuration(direct, presidio)), encoding="utf-8")
        command = [str(program(venv, "litellm")), "--config", str(config), "--host", "127.0.0.1", "--port", "{port}"]
        variables = {f"LITELLM_LOCAL_{name}": "True" for name in _DOWNLOADS}
        variables |= {"LITELLM_MODE": "PRODUCTION", "LITELLM_LOG": "ERROR"}
        with started(command, "/health/liveliness", folder, **variables) as proxy:
            yield proxy._replace(roots=proxy.roots + presidio.roots)
