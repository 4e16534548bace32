"""What every back end does at its start: check its options, import its library, fetch its model."""

import os
from collections.abc import Callable
from functools import wraps
from importlib import import_module
from pathlib import Path
from typing import Any, Literal, ParamSpec, TypeVar

from pydantic import ValidationError, validate_call

from nymgate.types import NymgateError

Device = Literal["auto", "cpu", "cuda"]
_Options = ParamSpec("_Options")
_Model = TypeVar("_Model")

_MOST_TOKENS = 512  # what models are trained on, even those that accept more


def checks_options(build: Callable[_Options, None]) -> Callable[_Options, None]:
    """Hold a constructor's keywords to their annotations. The message quotes no value, as one may be a key."""
    validated = validate_call(build)

    @wraps(build)
    def checked(*args: _Options.args, **options: _Options.kwargs) -> None:
        try:
            validated(*args, **options)
        except ValidationError as error:
            causes = "; ".join(f"{'.'.join(map(str, cause['loc']))}: {cause['msg']}" for cause in error.errors())
            raise NymgateError(f"Bad detector_options for {type(args[0]).__name__}: {causes}.") from None

    return checked


def require(module: str, install: str) -> Any:
    """Import a library, or say how to install it."""
    os.environ["DISABLE_SAFETENSORS_CONVERSION"] = "1"  # or transformers calls a conversion service in the background
    try:
        # With telemetry on, the hub's client calls home even for a cached file. Its variable is read only at import,
        # which the program that embeds nymgate may have done already.
        vars(import_module("huggingface_hub.constants"))["HF_HUB_DISABLE_TELEMETRY"] = True
        return import_module(module)
    except ImportError as error:
        raise NymgateError(f"This detector needs {module} ({error}). Install it: pip install '{install}'") from None


def choose_device(device: Device) -> str:
    if device == "cpu":
        return device
    if import_module("torch").cuda.is_available():
        return "cuda"
    if device == "cuda":
        raise NymgateError("The option device is 'cuda', but PyTorch sees no CUDA GPU.")
    return "cpu"


def cached_first(model: str, load: Callable[[str, bool], _Model]) -> _Model:
    """Call `load(name or folder, offline)` offline, and again online only if that fails."""
    source = os.path.expanduser(model)  # noqa: PTH111 (a Path would turn a hub name's slash round on Windows)
    if (source.startswith(".") or Path(source).is_absolute()) and not Path(source).is_dir():
        raise NymgateError(f"There is no model folder {source}.")
    # The libraries report a missing or half-downloaded file with errors of many types.
    for offline in (True, False):
        try:
            return load(source, offline)
        except NymgateError:
            raise
        except Exception as error:
            cause = str(error).strip().partition("\n")[0] or type(error).__name__
    raise NymgateError(f"The model '{model}' can't be loaded: {cause}")


def check_vocabulary(tokenizer: Any) -> None:
    """Without its files, transformers builds a tokenizer to which every word is unknown, and nothing is found."""
    if len(tokenizer) <= len(tokenizer.get_added_vocab()):
        raise FileNotFoundError("its tokenizer's files are missing")


def token_limit(tokenizer: Any, config: Any) -> int:
    """How many tokens, special ones included, the model reads at once."""
    positions = getattr(config, "max_position_embeddings", None) or _MOST_TOKENS
    return int(min(_MOST_TOKENS, tokenizer.model_max_length, positions - 2))  # RoBERTa reserves two positions
