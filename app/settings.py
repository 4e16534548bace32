"""Every setting. Flags outrank `NYMGATE_*` variables, which outrank the YAML file."""

import ipaddress
import os
import re
from collections.abc import Collection
from difflib import get_close_matches
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

import platformdirs
import yaml
from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, SecretStr, ValidationError, model_validator
from pydantic_settings import BaseSettings, EnvSettingsSource, NoDecode, SettingsConfigDict, SettingsError

from nymgate.detectors.policy import Action, Mode, Policy, Profile
from nymgate.types import KIND_NAME, KINDS, OWN_TEXT, NymgateError

OLLAMA = "http://127.0.0.1:11434/v1"
INSTRUCTION = (
    "Tokens in square brackets are real names and values, which the user sees in their place. "
    "Answer as usual, in the user's language and the format that is asked for, "
    "and copy the token exactly, with any suffix, wherever its value belongs. "
    "Only if no token can give the answer, say that a value is hidden from you."
)
_PREFIX = "NYMGATE_"
_REPLACED_BY_POLICY = {"profile", "mode", "shadow", "user_rate", "user_concurrency"}

Fact = Literal["town", "country", "checksum"]
Role = Literal[
    "default",
    "rewriter",
    "scorer",
    "detector",
    "coverage",
    "validity",
    "type_fidelity",
    "attribute_fidelity",
    "relations",
    "ratings",
]


class SettingError(NymgateError):
    """A setting is unknown or has a bad value."""


def _http_url(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("must be a URL that starts with http:// or https://")
    return url.rstrip("/")


def _proxy_url(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https", "socks5", "socks5h") or not parts.hostname or parts.port == 0:
        raise ValueError("must be a URL that starts with http://, https:// or socks5://")
    return url.rstrip("/")


def is_private_url(url: str) -> bool:
    """Whether nobody on the network can read or change what it serves: it is HTTPS, or on this machine."""
    try:
        parts = urlsplit(_http_url(url))
        host = parts.hostname or ""
        return parts.scheme == "https" or host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def _issuer_url(url: str) -> str:
    """A final slash stays, since a token must name its issuer exactly."""
    if not is_private_url(url) or "@" in url or not url.isprintable():
        raise ValueError("must be a URL that starts with https://, with no user or password")
    return url


def _header_name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9_-]+", name):
        raise ValueError("a header's name is Latin letters, digits and hyphens")
    return name.lower()


def _header_value(value: object) -> str:
    """YAML reads an unquoted `false` as a boolean."""
    text = str(value).lower() if isinstance(value, bool) else str(value).strip()
    if not (isinstance(value, str | int) and text.isascii() and text.isprintable()):
        raise ValueError("a header's value is one line of ASCII text")
    return text


def _kind_name(name: str) -> str:
    if not KIND_NAME.fullmatch(name) or name == OWN_TEXT:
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
Headers = dict[Annotated[str, AfterValidator(_header_name)], Annotated[SecretStr, BeforeValidator(_header_value)]]
SystemMessages = Literal["one", "many"]
# No HS256 and the like: anyone who could check such a token could also make one.
Algorithm = Literal["RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA"]


class NamedUpstream(BaseModel, extra="forbid", frozen=True):
    """A further upstream, and the requests that it takes."""

    url: Url
    key: SecretStr | None = None
    key_command: SecretStr | None = None
    headers: Headers = {}
    system_messages: SystemMessages | None = None
    models: list[str] = []
    types: list[Kind] = []
    model: str | None = None
    trusted: bool = False

    @model_validator(mode="after")
    def _check_use(self) -> Self:
        if not (self.models or self.types or self.trusted):
            raise ValueError("needs models or types, unless it is trusted, or no request would reach it")
        return self


class RoleModel(BaseModel, extra="forbid", frozen=True, coerce_numbers_to_str=True):
    """The model that does one job on original text."""

    model: str = Field(min_length=1)
    upstream: str | None = None


class Oidc(BaseModel, extra="forbid", frozen=True, coerce_numbers_to_str=True):
    """Whose OpenID Connect tokens are let in."""

    issuer: Annotated[str, AfterValidator(_issuer_url)]
    audience: str = Field(min_length=1)
    groups_claim: str = "groups"
    algorithms: list[Algorithm] = Field(["RS256", "ES256"], min_length=1)


class KeyPolicy(BaseModel, extra="forbid", frozen=True, coerce_numbers_to_str=True):
    """What the callers with this policy get on top of the general settings, and all that they may use."""

    profile: Profile | None = None
    mode: Mode | None = None
    types: dict[Kind, Action] = {}
    allow: list[str] = []
    terms: dict[Kind, list[str] | UserPath] = {}
    patterns: dict[Kind, str] = {}
    masked_tools: list[str] = []
    models: list[str] | None = None
    upstreams: list[str] | None = None
    may_allow: bool = False
    shadow: bool | None = None
    user_rate: int | None = Field(default=None, gt=0)
    user_concurrency: int | None = Field(default=None, gt=0)

    def permits(self, models: list[str | None], upstream: str) -> bool:
        """None stands for a model that the upstream chooses, which passes only where any model would."""
        return (self.upstreams is None or (upstream or "default") in self.upstreams) and (
            self.models is None or all(model and is_among(model, self.models) for model in models)
        )


def is_among(model: str, patterns: list[str]) -> bool:
    """Ollama lists as `name:latest` what is asked for as `name`."""
    return any(fnmatchcase(name, pattern) for name in (model, model.removesuffix(":latest")) for pattern in patterns)


class Settings(BaseSettings):
    """`config.example.yaml` explains each."""

    model_config = SettingsConfigDict(env_prefix=_PREFIX, extra="forbid", frozen=True, coerce_numbers_to_str=True)

    host: str = "127.0.0.1"
    port: int = Field(8787, ge=0, le=65535)
    allowed_hosts: Names = []
    allowed_origins: Names = []
    max_body_mb: float = Field(32, gt=0)
    max_characters: int = Field(5_000_000, gt=0)
    show: bool = False
    ui: bool = True
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    log_format: Literal["text", "json"] = "text"
    tls_cert_file: UserPath | None = None
    tls_key_file: UserPath | None = None
    max_requests: int = Field(1000, gt=0)
    shutdown_timeout: int = Field(60, ge=0)

    upstream: Url = OLLAMA
    upstream_key: SecretStr | None = None
    upstream_key_command: SecretStr | None = None
    upstream_headers: Headers = {}
    upstream_system_messages: SystemMessages | None = None
    upstream_trusted: bool | None = None
    upstreams: dict[str, NamedUpstream] = {}
    roles: dict[Role, RoleModel] = {}
    upstream_proxy: Annotated[str, AfterValidator(_proxy_url)] | None = None
    upstream_timeout: float = Field(600, gt=0)
    ca_bundle: UserPath | None = None
    forward_headers: Names = []
    allow_media: bool = False
    pictures: Literal["text", "mask", "refuse"] = "text"
    unmasked_routes: Names = []
    instruction: str = INSTRUCTION
    gender_notes: bool = True
    disclose: Annotated[list[Fact], NoDecode, BeforeValidator(_comma_list)] = []
    nomask_tags: bool = True

    data_dir: UserPath = Field(default_factory=lambda: platformdirs.user_data_path("nymgate", False) / "data")
    vault_key: SecretStr | None = None
    vault_key_file: UserPath | None = None
    database_url: SecretStr | None = None
    retention_days: float = Field(30, ge=0)

    profile: Profile = "default"
    sensitivity: Literal["low", "normal", "high"] = "normal"
    mode: Mode = "placeholder"
    detectors: Names = ["rules", "tagger"]
    detector_options: dict[str, dict[str, Any]] = {}
    detector_timeout: float = Field(30, gt=0)
    types: dict[Kind, Action] = {}
    allow: Names = []
    terms: dict[Kind, list[str] | UserPath] = {}
    patterns: dict[Kind, str] = {}
    masked_tools: Names = []
    link_hosts: Names = []

    allow_anonymous: bool = False
    shadow: bool = False
    user_header: str | None = None
    require_user_header: bool = False
    user_rate: int | None = Field(default=None, gt=0)
    user_concurrency: int | None = Field(default=None, gt=0)
    front_end_keys: Names = []
    group_header: Annotated[str, AfterValidator(_header_name)] | None = None
    group_policies: dict[str, str] = {}
    oidc: Oidc | None = None
    audit_log: UserPath | None = None
    policies: dict[str, KeyPolicy] = {}

    def policy_of(self, groups: Collection[str]) -> str | None:
        """The first line of `group_policies` that fits decides, whatever the order of the person's groups."""
        return next((policy for group, policy in self.group_policies.items() if group in (*groups, "*")), None)

    def may_allow(self, policy: str | None) -> bool:
        """Whether a key with this policy may let a value through unmasked."""
        return policy is None or self.policies[policy].may_allow

    def under(self, name: str | None) -> Self:
        """The settings as they are for a key with this policy."""
        if name is None:
            return self
        policy = self.policies[name]
        changes = {field: getattr(self, field) | getattr(policy, field) for field in ("types", "terms", "patterns")}
        changes |= {field: getattr(self, field) + getattr(policy, field) for field in ("allow", "masked_tools")}
        changes |= policy.model_dump(include=_REPLACED_BY_POLICY, exclude_none=True)
        return self.model_copy(update=changes)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.tls_key_file and not self.tls_cert_file:
            raise ValueError("tls_key_file needs tls_cert_file")
        if "default" in self.upstreams:
            raise ValueError("upstreams: 'default' is the name of the setting upstream, so choose another")
        for role, chosen in self.roles.items():
            if chosen.upstream not in (None, "default", *self.upstreams):
                raise ValueError(f"roles.{role}: there is no upstream named {chosen.upstream}")
        for name, policy in self.policies.items():
            if unknown := set(policy.upstreams or ()) - {"default", *self.upstreams}:
                raise ValueError(f"policies.{name}: there is no upstream named {min(unknown)}")
            if shadowed := policy.terms.keys() & self.terms.keys() | policy.patterns.keys() & self.patterns.keys():
                raise ValueError(
                    f"policies.{name}: {min(shadowed)} is defined for everyone, so give this type another name"
                )
        for each in (None, *self.policies):
            self.under(each)._check_types()
        return self

    @model_validator(mode="after")
    def _check_people(self) -> Self:
        """A setting that could never apply is a mistake: the operator would believe that it holds."""
        limits = [each.user_rate or each.user_concurrency for each in map(self.under, (None, *self.policies))]
        if self.require_user_header and not self.user_header:
            raise ValueError("require_user_header needs user_header")
        if any(limits) and not (self.user_header or self.oidc):
            raise ValueError("user_rate and user_concurrency need user_header or oidc, to tell people apart")
        if self.group_policies and not (self.group_header or self.oidc):
            raise ValueError("group_policies needs group_header or oidc, to learn a person's groups")
        if unknown := set(self.group_policies.values()) - self.policies.keys():
            raise ValueError(f"group_policies: there is no policy named {min(unknown)}")
        if "*" in list(self.group_policies)[:-1]:
            raise ValueError("group_policies: '*' fits everyone, so it must come last")
        return self

    def _check_types(self) -> None:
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
