import re
from pathlib import Path

import pytest

from nymgate.app.settings import SettingError, Settings, load_settings

EXAMPLE = Path(__file__).parents[2] / "config.example.yaml"


def test_the_example_shows_the_defaults():
    assert load_settings(EXAMPLE) == load_settings()


def test_the_example_names_every_setting_and_its_samples_load(tmp_path):
    uncommented = re.sub(r"(?m)^# (?=[a-z_]+:| )", "", EXAMPLE.read_text(encoding="utf-8"))
    (tmp_path / "all.yaml").write_text(uncommented, encoding="utf-8")
    assert load_settings(tmp_path / "all.yaml").model_fields_set == set(Settings.model_fields)


def test_flags_outrank_variables_which_outrank_the_file(tmp_path, monkeypatch):
    (tmp_path / "c.yaml").write_text("port: 1\nhost: file\nprofile: strict\r\n", encoding="utf-8-sig")
    for name, value in {"CONFIG": tmp_path / "c.yaml", "PORT": 2, "HOST": "variable", "ALLOW": "Acme, Big Co"}.items():
        monkeypatch.setenv(f"NYMGATE_{name}", str(value))
    monkeypatch.setenv("NYMGATE_SERVICE_HOST", "set by Kubernetes")
    settings = load_settings(port=3)
    assert (settings.port, settings.host, settings.profile, settings.allow) == (
        3,
        "variable",
        "strict",
        ["Acme", "Big Co"],
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("upstrem: http://x", "no setting named 'upstrem' (did you mean upstream?)"),
        ("upstream: localhost:11434", "Bad setting upstream: must be a URL"),
        ("upstream_key: [sk-hidden]", "Bad setting upstream_key"),
        ("port: 1\nupstream_key: 'sk-hidden", "line 2"),
        ("types: {EMAIL: hide}", "types.EMAIL"),
        ("types: {EMIAL: block}", "did you mean EMAIL?"),
        ("types: {CARD: age}", "only DOB"),
        ("detectors: []", "nothing would be masked"),
        ("- a list", "setting: value"),
    ],
)
def test_a_mistake_is_named_and_no_value_is_quoted(tmp_path, content, message):
    (tmp_path / "c.yaml").write_text(content)
    with pytest.raises(SettingError, match=re.escape(message)) as caught:
        load_settings(tmp_path / "c.yaml")
    assert "sk-hidden" not in str(caught.value)


def test_a_misspelt_variable_is_named(monkeypatch):
    monkeypatch.setenv("NYMGATE_PROFIL", "strict")
    with pytest.raises(SettingError, match="NYMGATE_PROFIL "):
        load_settings()
