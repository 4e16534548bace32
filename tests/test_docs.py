"""The manual agrees with the settings, and its links lead somewhere. Run as a module, it rewrites the settings."""

import re
from pathlib import Path

import pytest
import yaml

from nymgate.app.settings import Settings

ROOT = Path(__file__).parents[1]
CONFIGURATION = ROOT / "docs" / "configuration.md"
MARK = "<!-- Written by `python -m tests.test_docs` from config.example.yaml. -->\n"
SETTING = re.compile(r"(?:# )?([a-z_]+):(?: |$)")
DOC_NAME = re.compile(r"\bdocs/([\w-]+\.md)(#[\w-]+)?")
LINK = re.compile(r"\]\((?![a-z]+:)([^)\s]+)\)")

# Not the whole checkout, which may hold virtual environments and builds.
FOLDERS = ".ci app benchmarks deploy detectors docker docs nymgate restore training vault".split()
FILES = sorted([*ROOT.glob("*"), *(path for folder in FOLDERS for path in (ROOT / folder).rglob("*"))])
PAGES = [path for path in FILES if path.suffix == ".md"]
BINARY = {".npz", ".onnx", ".png", ".pyc"}


def default_of(name):
    if name == "instruction":
        return "see the sample"
    if name in ("data_dir", "vault_key_file"):
        return "[by system](vault.md#where-it-is)"
    default = Settings.model_fields[name].default
    if default in (None, [], {}):
        return "unset"
    return f"`{yaml.safe_dump(default, default_flow_style=True).splitlines()[0]}`"


def linked(comment):
    return DOC_NAME.sub(r"[\1](\1\2)", comment)


def settings_tables():
    rows, comment = [], []
    for line in (ROOT / "config.example.yaml").read_text(encoding="utf-8").splitlines():
        if line.startswith("## "):
            title, _, see = line[3:].partition(" (see ")
            rows += ["", f"### {title}", *(["", f"See {linked(see[:-1])}."] if see else [])]
            rows += ["", "| setting and default | meaning |", "|---|---|"]
            comment = []
        elif setting := SETTING.match(line):
            assert comment, f"config.example.yaml has no comment above {setting[1]}"
            rows.append(f"| `{setting[1]}`: {default_of(setting[1])} | {linked(' '.join(comment))} |")
            comment = []
        elif re.match(r"# \S", line):
            comment.append(line[2:])
    return "\n".join(rows) + "\n"


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text(encoding="utf-8"))


def resolves(folder, link):
    name, _, anchor = link.partition("#")
    if not (folder / name).exists():
        return False
    headings = re.findall(r"(?m)^#+ (.+)", prose(folder / name)) if anchor else []
    return not anchor or anchor in {re.sub(r"[^\w -]", "", it.lower()).replace(" ", "-") for it in headings}


def test_the_configuration_page_has_every_setting_with_its_default():
    tables = CONFIGURATION.read_text(encoding="utf-8").partition(MARK)[2]
    assert tables == settings_tables(), "run: python -m tests.test_docs"
    assert sorted(re.findall(r"(?m)^\| `(\w+)`", tables)) == sorted(Settings.model_fields)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_relative_links_resolve(page):
    links = [page.name + link if link.startswith("#") else link for link in LINK.findall(prose(page))]
    assert [link for link in links if not resolves(page.parent, link)] == []


def test_pages_named_in_other_files_exist():
    named = [
        (path.relative_to(ROOT), match[0])
        for path in FILES
        if path.is_file() and path.suffix not in BINARY and path.parent.name != "prompts"  # prompts are invented
        for match in DOC_NAME.finditer(path.read_text(encoding="utf-8", errors="replace"))
    ]
    assert named
    assert [(path, name) for path, name in named if not resolves(ROOT, name)] == []


def test_the_readme_leads_to_every_page():
    links = {link.partition("#")[0] for link in LINK.findall(prose(ROOT / "README.md"))}
    assert {f"docs/{page.name}" for page in ROOT.glob("docs/*.md")} <= links


if __name__ == "__main__":
    introduction = CONFIGURATION.read_text(encoding="utf-8").partition(MARK)[0]
    CONFIGURATION.write_text(introduction + MARK + settings_tables(), encoding="utf-8", newline="\n")
