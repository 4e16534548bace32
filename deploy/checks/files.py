"""Reads the deployment files as their own tools would."""

import json
import shlex
import subprocess
from pathlib import Path

import yaml

ROOT = Path(__file__).parents[2]
CHART = ROOT / "deploy/helm/nymgate"


def instruction(name):
    """What follows the Dockerfile's first instruction of this name."""
    lines = (ROOT / "docker/Dockerfile").read_text().replace("\\\n", " ").splitlines()
    return next(line for line in lines if line.startswith(f"{name} ")).removeprefix(f"{name} ")


def command(name):
    text = instruction(name)
    return json.loads(text[text.index("[") :])


def image_variables():
    return dict(pair.split("=", 1) for pair in shlex.split(instruction("ENV")))


def compose_service():
    return yaml.safe_load((ROOT / "docker/compose.yaml").read_text())["services"]["nymgate"]


def sidecar_pod():
    return yaml.safe_load((ROOT / "deploy/sidecar.yaml").read_text())["spec"]


def unit_setting(name):
    lines = (ROOT / "deploy/systemd/nymgate.service").read_text().splitlines()
    return next(line for line in lines if line.startswith(f"{name}=")).removeprefix(f"{name}=")


def helm(values, *options):
    arguments = ["helm", "template", "team", CHART, "-n", "ai", "-f", CHART / f"ci/{values}-values.yaml", *options]
    return subprocess.run(arguments, capture_output=True, text=True)


def chart(values, *options):
    """The rendered objects, by kind."""
    result = helm(values, *options)
    assert result.returncode == 0, result.stderr
    return {item["kind"]: item for item in yaml.safe_load_all(result.stdout)}


def variables_of(container, secret):
    return {
        item["name"]: item["value"] if "value" in item else secret[item["valueFrom"]["secretKeyRef"]["key"]]
        for item in container["env"]
    }
