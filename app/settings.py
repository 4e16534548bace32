"""Every setting. Flags outrank `NYMGATE_*` variables, which outrank the YAML file."""

import os
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

import platformdirs
import yaml
from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, SecretStr, ValidationError, model_validator
from pydantic_settings import BaseSettings, EnvSettingsSource, NoDecode, SettingsConfigDict, SettingsError

from nymgate.detectors.policy import Action, Policy, Profile
from nymgate.types import KIND_NAME, KINDS, NymgateError

OLLAMA = "http://127.0.0.1:11434/v1"
INSTRUCTION = (
    "Tokens in square brackets of the form [TYPE_n] stand for real names and values. "
    "Treat each as that name or value, and copy it exactly as it is written. Do not make up new ones."
)
_PREFIX = "NYMGATE_"


class SettingError(NymgateError):
    """A setting is unknown or has a bad value."""


def _http_url(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("must be a URL that starts with http:// or https://")
    return url.rstrip("/")


def _kind_name(name: str) -> str:
    if not KIND_NAME.fullmatch(name) or name == "TEXT":
        raise ValueError("a type's name is Latin capitals and underscores, and not TEXT")
    return name


def _comma_list(value: object) -> object:
    """A variable gives a list as `a,b` or as JSON."""
    if not isinstance(value, str):
        return value
    return yaml.safe_load(value) if value.startswith("[") else [item.strip() for item in value.split(",") if item]


Url = Annotated[str, AfterValidator(_http_url)]
Kind = Annotated[str, AfterValidator(_kind_name)]
Names = Annotated[list[str], NoDecode, BeforeValidator(_comma_list)]
UserPath = Annotated[Path, AfterValidator(Path.expanduser)]


class NamedUpstream(BaseModel, extra="forbid", frozen=True):
    """A further upstream, and the requests that it takes."""

    url: Url
    key: SecretStr | None = None
    models: list[str] = []
    types: list[Kind] = []
    model: str | None = None

    @model_validator(mode="after")
    def _check_use(self) -> Self:
        if not (self.models or self.types):
            raise ValueError("needs models or types, or no request would reach it")
        return self


class Settings(BaseSettings):
    """`config.example.yaml` explains each."""

    model_config = SettingsConfigDict(env_prefix=_PREFIX, extra="forbid", frozen=True, coerce_numbers_to_str=True)

    host: str = "127.0.0.1"
    port: int = Field(8787, ge=0, le=65535)
    allowed_hosts: Names = []
    allowed_origins: Names = []
    max_body_mb: float = Field(32, gt=0)
    show: bool = False
    log_level: Literal["debug", "info", "warning", "error"] = "info"

    upstream: Url = OLLAMA
    upstream_key: SecretStr | None = None
    upstreams: dict[str, NamedUpstream] = {}
    upstream_proxy: Url | None = None
    upstream_timeout: float = Field(600, gt=0)
    ca_bundle: UserPath | None = None
    forward_headers: Names = []
    allow_media: bool = False
    unmasked_routes: Names = []
    instruction: str = INSTRUCTION
    gender_notes: bool = True

    data_dir: UserPath = Field(default_factory=lambda: platformdirs.user_data_path("nymgate", False) / "data")
    vault_key: SecretStr | None = None
    vault_key_file: UserPath | None = None

    profile: Profile = "default"
    detectors: Names = ["rules", "tagger"]
    detector_options: dict[str, dict[str, Any]] = {}
    detector_timeout: float = Field(30, gt=0)
    types: dict[Kind, Action] = {}
    allow: Names = []
    terms: dict[Kind, list[str] | UserPath] = {}
    patterns: dict[Kind, str] = {}

    @model_validator(mode="after")
    def _check_policy(self) -> Self:
        if not (self.detectors or self.terms or self.patterns):
            raise ValueError("detectors is empty, so nothing would be masked")
        if any(action == "age" and kind != "DOB" for kind, action in self.types.items()):
            raise ValueError("types: only DOB can have the action 'age'")
        # A plug-in may bring types of its own, so only a near miss of a known one counts as a mistake.
        routed = {kind for upstream in self.upstreams.values() for kind in upstream.types}
        policy = Policy(self.profile, self.types, ())
        if kept := sorted(kind for kind in routed if policy.action(kind) == "keep"):
            raise ValueError(f"upstreams: {kept[0]} is not masked, so no request would be seen to hold it")
        if merged := sorted(routed & {"PUBLIC_PERSON", "PUBLIC_ORG"} - self.types.keys()):
            raise ValueError(f"upstreams: {merged[0]} counts as a type of its own only if it is listed under types")
        for kind in (self.types.keys() | routed) - KINDS.keys() - self.terms.keys() - self.patterns.keys():
            if hint := _did_you_mean(kind, list(KINDS), 0.75):
                raise ValueError(f"types: there is no type {kind}{hint}")
        return self


def load_settings(config: str | Path | None = None, **overrides: Any) -> Settings:
    """Read the settings. The file is `config`, or else the one that NYMGATE_CONFIG names."""
    _check_variables()
    config = config or os.environ.get(f"{_PREFIX}CONFIG")
    try:
        variables = EnvSettingsSource(Settings)()
        return Settings(**(_read_yaml(Path(config)) if config else {}) | variables | overrides)
    except ValidationError as error:
        raise SettingError("; ".join(map(_explain, error.errors()))) from None
    except (SettingsError, yaml.YAMLError) as error:
        cause = error if isinstance(error, SettingsError) else "a list is malformed"
        raise SettingError(f"A {_PREFIX}* variable must hold JSON: {cause}.") from None


def _read_yaml(path: Path) -> dict[str, Any]:
    try:
        content = yaml.safe_load(path.read_bytes()) or {}
    except OSError as error:
        raise SettingError(f"The configuration file {path} can't be read: {error.strerror}.") from None
    except yaml.MarkedYAMLError as error:  # its own text quotes the line, which may hold a key
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise SettingError(f"{path}, line {line}: this is not valid YAML.") from None
    except yaml.YAMLError:
        raise SettingError(f"{path} is not UTF-8 or UTF-16 text.") from None
    if not isinstance(content, dict):
        raise SettingError(f"{path} must hold lines of the form `setting: value`.")
    return {str(name): value for name, value in content.items() if value is not None}


def _check_variables() -> None:
    """Refuse a near miss of a setting's name. Others pass: Kubernetes adds its own, such as NYMGATE_SERVICE_HOST."""
    known = [name.upper() for name in (*Settings.model_fields, "config")]
    for variable in os.environ:
        name = variable.upper().removeprefix(_PREFIX)
        if variable.upper().startswith(_PREFIX) and name not in known and (hint := _did_you_mean(name, known, 0.75)):
            raise SettingError(f"There is no setting for the variable {variable}{hint}")


def _explain(error: Any) -> str:
    name = ".".join(map(str, error["loc"]))
    if error["type"] == "extra_forbidden" and len(error["loc"]) == 1:
        return f"There is no setting named '{name}'{_did_you_mean(name, list(Settings.model_fields), 0.6)}"
    return f"Bad setting {name}".strip() + ": " + str(error["msg"]).removeprefix("Value error, ")


def _did_you_mean(name: str, known: list[str], likeness: float) -> str:
    return "".join(f" (did you mean {close}?)" for close in get_close_matches(name, known, 1, likeness))
