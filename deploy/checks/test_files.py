"""What the schemas can't tell: that nymgate accepts each configuration, and that the files agree with it."""

from collections import defaultdict
from importlib.metadata import version

import pytest
import yaml

from deploy.checks import files
from nymgate.app.settings import Settings, load_settings


@pytest.fixture
def settings_from(monkeypatch):
    def load(variables):
        for name, value in (files.image_variables() | variables).items():
            if name.startswith("NYMGATE_"):
                assert name.removeprefix("NYMGATE_").lower() in {*Settings.model_fields, "config"}
                monkeypatch.setenv(name, value)
        return load_settings()

    return load


def test_compose(settings_from):
    service = files.compose_service()
    settings = settings_from(service["environment"])
    assert int(service["stop_grace_period"].removesuffix("s")) > settings.shutdown_timeout
    assert service["ports"] == [f"127.0.0.1:{settings.port}:{settings.port}"]


def test_sidecar(settings_from):
    pod = files.sidecar_pod()
    settings = settings_from(files.variables_of(pod["initContainers"][0], defaultdict(lambda: "x" * 16)))
    assert pod["terminationGracePeriodSeconds"] > settings.shutdown_timeout
    assert pod["enableServiceLinks"] is False
    assert settings.host == "127.0.0.1"
    assert files.variables_of(pod["containers"][0], {})["OPENAI_BASE_URL"] == f"http://127.0.0.1:{settings.port}/v1"


def test_systemd():
    settings = load_settings(files.ROOT / "deploy/systemd/config.yaml")
    assert int(files.unit_setting("TimeoutStopSec")) > settings.shutdown_timeout


@pytest.mark.parametrize(("values", "scheme"), [("least", "HTTP"), ("most", "HTTPS")])
def test_chart(values, scheme, settings_from, tmp_path):
    objects = files.chart(values)
    (tmp_path / "config.yaml").write_text(objects["ConfigMap"]["data"]["config.yaml"])
    settings = settings_from({"NYMGATE_CONFIG": str(tmp_path / "config.yaml")})
    pod = objects["Deployment"]["spec"]["template"]["spec"]
    [proxy] = pod["containers"]
    pause = int(proxy["lifecycle"]["preStop"]["exec"]["command"][1])
    assert pod["terminationGracePeriodSeconds"] > pause + settings.shutdown_timeout
    assert pod["enableServiceLinks"] is False
    assert proxy["ports"][0]["containerPort"] == settings.port
    assert {proxy[f"{kind}Probe"]["httpGet"]["scheme"] for kind in ("startup", "readiness", "liveness")} == {scheme}
    assert ("replicas" in objects["Deployment"]["spec"]) != ("HorizontalPodAutoscaler" in objects)


def test_the_chart_names_this_version():
    assert yaml.safe_load((files.CHART / "Chart.yaml").read_text())["appVersion"] == version("nymgate")


def test_an_empty_list_of_callers_admits_nobody():
    policy = files.chart("least", "--set-json", "networkPolicy.from=[]")["NetworkPolicy"]["spec"]
    assert "Ingress" in policy["policyTypes"] and "ingress" not in policy


@pytest.mark.parametrize(
    ("value", "complaint"),
    [
        ("config.vault_key=x", "NYMGATE_VAULT_KEY in the Secret"),
        ("config.database_url=x", "NYMGATE_DATABASE_URL in the Secret"),
        ("config.upstream_key=x", "NYMGATE_UPSTREAM_KEY in the Secret"),
        ("config.upstreams.claude.key=x", "NYMGATE_UPSTREAMS in the Secret"),
        ("config.port=80", "fixed by the chart"),
        ("config.upstream=", "config.upstream is required"),
        ("image.repository=", "image.repository is required"),
        ("ingress.tlsSecret=", "ingress.tlsSecret is required"),
        ("autoscaling.enable=true", "'enable' not allowed"),
    ],
)
def test_the_chart_refuses(value, complaint):
    result = files.helm("most", "--set", value)
    assert result.returncode and complaint in result.stderr
