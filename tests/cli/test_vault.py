"""`nymgate vault`, retention, and a process that is stopped or runs out of disk."""

import itertools
import json
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from contextlib import closing
from functools import partial
from pathlib import Path

import anyio
import httpx
import pytest
import trustme
from starlette.responses import StreamingResponse

import nymgate
from nymgate.app.masking.storage import open_database, open_vault, vault_key
from nymgate.app.settings import load_settings
from nymgate.vault import database, sqlcipher
from nymgate.vault.callers import Key
from nymgate.vault.store import Vault
from tests.app.server.test_gateway import run
from tests.rig import ANN, BEN, MAIL, chunk, content_of, eventually, frame, say, user

pytestmark = pytest.mark.usefixtures("few_names")


def mask(text, conversation="c", **settings):
    with nymgate.Gate(**settings) as gate:
        return gate.mask(text, conversation=conversation)


def restore(text, conversation="c", **settings):
    with nymgate.Gate(**settings) as gate:
        return gate.restore(text, conversation=conversation)


def test_forgetting_reaches_a_running_proxy(proxy, upstream):
    for key in ("one", "two"):
        proxy.chat(MAIL, "work", key)
    listing = run("vault", "list").splitlines()
    assert (len(listing), MAIL in str(listing)) == (3, False)
    assert "Several callers" in run("vault", "forget", "--conversation", "work", status=1)
    run("vault", "forget", "--conversation", listing[1].split()[0])
    upstream.script = say("[EMAIL_1]")
    assert [content_of(proxy.chat("?", "work", key)) for key in ("one", "two")] == [MAIL, "[EMAIL_1]"]
    assert "No conversation in the vault" in run("vault", "forget", "--conversation", "other", status=1)


@pytest.mark.parametrize(
    ("text", "value", "placeholder"),
    [
        (f"{ANN}, or Annika", "thorvald annika", "[PERSON_2]"),
        ("ФИО: Орлову Тимофею Ильичу", "Тимофей Орлов", "[PERSON_2]"),
        ("tel 07700 900123", "+44 7700 900-123", "[PHONE_1]"),
        (MAIL.upper(), MAIL, "[EMAIL_1]"),
    ],
)
def test_a_value_is_erased_everywhere_and_its_number_is_not_reused(text, value, placeholder):
    for conversation in "ab":
        assert placeholder in mask(f"{BEN}: {text}", conversation)
    assert "changed: 2" in run("vault", "forget", "--value", value)
    assert restore(f"[PERSON_1] {placeholder}", "a") == f"{BEN} {placeholder}"
    assert placeholder not in mask(f"{BEN}: {text}", "b")


@pytest.mark.usefixtures("either_store")
@pytest.mark.parametrize("deleter", ["server", "command", "run with the setting"])
def test_only_the_server_or_the_command_for_it_deletes_idle_conversations(
    start, upstream, monkeypatch, tmp_path, deleter
):
    with monkeypatch.context() as patch:
        patch.setattr(time, "time", lambda now=time.time: now() - 31 * 86_400)
        mask(MAIL)
    mask(MAIL, "recent")
    for command in (["vault", "backup", str(tmp_path / "backup.db")], ["vault", "list"], ["keys", "list"]):
        run(*command)
    run("run", "--upstream", upstream.url, "--", sys.executable, "-c", "")
    start(retention_days=0)
    assert restore("[EMAIL_1]") == MAIL
    if deleter == "server":
        start()
    elif deleter == "command":
        run("vault", "expire", "--days", "30")
    else:
        monkeypatch.setenv("NYMGATE_RETENTION_DAYS", "30")
        run("run", "--upstream", upstream.url, "--", sys.executable, "-c", "")
    assert restore("[EMAIL_1]", "recent") == MAIL
    with pytest.raises(nymgate.NymgateError, match="no conversation"):
        restore("[EMAIL_1]")


@pytest.mark.usefixtures("either_store")
def test_a_server_that_starts_with_its_clock_ahead_keeps_the_vault_and_says_so(start, monkeypatch, caplog):
    mask(MAIL)
    monkeypatch.setattr(time, "time", lambda now=time.time: now() + 400 * 86_400)
    start()
    assert "The clock is far ahead" in caplog.text
    assert "Kept for now: 1" in run("vault", "expire", "--days", "30")
    assert restore("[EMAIL_1]") == MAIL
    assert "deleted: 1" in run("vault", "expire", "--days", "30", "--trust-clock")


@pytest.mark.usefixtures("either_store")
@pytest.mark.parametrize("way", ["command", "route"])
def test_a_leaver_is_found_and_forgotten_by_user_id_under_every_key(start, way):
    proxy = start(user_header="x-user")
    admin, *keys = (proxy.service.keys.create(Key(name, is_admin=name == "ops")) for name in ("ops", "chat", "wiki"))
    for key, name in itertools.product(keys, ("Оля", "Оля2")):
        headers = {"x-user": name.encode(), "authorization": f"Bearer {key}"}
        proxy.chat(MAIL, "c", headers=headers)
        proxy.post("/ui/api/correct", json={"action": "mask", "text": "Kestrel", "kind": "ORG"}, headers=headers)
    if way == "command":
        assert len(run("vault", "list", "--user", "Оля").splitlines()) == 1 + 2
        assert run("vault", "forget", "--user", "Оля") == "Conversations deleted: 2\nCorrections deleted: 2\n"
    else:
        headers = {"authorization": f"Bearer {admin}"}
        assert len(proxy.get("/admin/conversations?user=Оля", headers=headers).json()["data"]) == 2
        assert proxy.post("/admin/forget", json={"user": "Оля"}, headers=headers).json() == {"conversations": 2}
    assert "No conversation" in run("vault", "forget", "--user", "Оля", status=1)
    assert "deleted: 1\n" in run("vault", "forget", "--user", "Оля2", "--caller", "wiki")
    assert len(run("vault", "list").splitlines()) == 1 + 1


@pytest.mark.usefixtures("either_store")
def test_a_backup_of_no_vault_is_refused(tmp_path):
    assert "no vault" in run("vault", "backup", str(tmp_path / "backup.db"), status=1)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.usefixtures("either_store")
def test_a_backup_upgrades_neither_the_vault_nor_its_copy(tmp_path, monkeypatch):
    first_release = partial(monkeypatch.setattr, database, "MIGRATIONS", database.MIGRATIONS[:1])
    latest = database.MIGRATIONS
    first_release()
    Vault(opened := open_database(load_settings())).commit("caller", "a", None, [], may_branch=False)
    opened.close()
    monkeypatch.setattr(database, "MIGRATIONS", latest)
    run("vault", "backup", str(tmp_path / "vault.db"))
    first_release()
    for settings in (
        load_settings(),
        load_settings(data_dir=tmp_path, database_url="", vault_key=vault_key(load_settings())),
    ):
        with closing(open_vault(settings)) as vault:
            assert vault.locate(["a"])


@pytest.mark.usefixtures("either_store")
@pytest.mark.parametrize("has_log", [False, True], ids=["closed", "with a write-ahead log"])
def test_a_move_leaves_an_old_and_read_only_source_as_it_is(tmp_path, monkeypatch, has_log):
    def state():
        return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in source.iterdir()}

    monkeypatch.setenv("NYMGATE_VAULT_KEY", "ab" * 32)
    (source := tmp_path / "source").mkdir()
    shutil.copy(Path(__file__).parents[1] / "vault" / "data" / "schema-1.db", source / "old.db")
    if has_log:  # as a crash leaves it
        live = shutil.copy(source / "old.db", tmp_path / "old.db")
        with closing(Vault(sqlcipher.SqlCipherDatabase(live, "ab" * 32, up_to=1))) as vault:
            vault.commit("caller", "a", None, [], may_branch=False, name="in the log")
            shutil.copy(tmp_path / "old.db-wal", source)
    for path in (*source.iterdir(), source):
        path.chmod(0o500)
    before = state()
    run("vault", "move", str(source / "old.db"))
    assert state() == before
    assert ("in the log" in run("vault", "list")) == has_log
    assert restore("[EMAIL_2]", "letter") == "o.zimin@example.org"


def test_a_backup_restores_into_an_empty_vault(tmp_path, monkeypatch):
    mask(MAIL)
    run("vault", "backup", str(tmp_path / "backup.db"))
    monkeypatch.setenv("NYMGATE_DATA_DIR", str(tmp_path / "new"))
    run("vault", "move", str(tmp_path / "backup.db"))
    assert restore("[EMAIL_1]") == MAIL


def test_a_vault_moves_to_postgres_and_takes_a_new_key_there(postgres_url, monkeypatch, tmp_path):
    mask(MAIL)
    monkeypatch.setenv("NYMGATE_DATABASE_URL", postgres_url)
    run("vault", "move")
    (tmp_path / "data" / "vault.db").unlink()
    run("vault", "rekey")
    assert restore("[EMAIL_1]") == MAIL


class Killed(BaseException):
    pass


@pytest.mark.parametrize("step", ["copying", "vault.db", "vault.key", "never"])
def test_an_interrupted_rekey_loses_nothing(monkeypatch, tmp_path, step):
    def replace(source, target, real=Path.replace):
        if target.name == step:
            raise Killed
        return real(source, target)

    def half_copy(source, target):
        raise Killed

    mask(MAIL)
    old = (tmp_path / "keys" / "vault.key").read_text()
    if step != "never":
        with monkeypatch.context() as patch, pytest.raises(Killed):
            patch.setattr(Path, "replace", replace)
            if step == "copying":
                patch.setattr(sqlcipher, "copy", half_copy)
            run("vault", "rekey")
        assert restore("[EMAIL_1]") == MAIL
    run("vault", "rekey")
    assert restore("[EMAIL_1]") == MAIL
    assert old in [path.read_text() for path in (tmp_path / "keys").glob("vault.key.until-*")]
    assert not (tmp_path / "keys" / "vault.key.next").exists()
    with pytest.raises(nymgate.NymgateError, match="key is wrong"):
        restore("[EMAIL_1]", vault_key=old)


def test_a_supplied_key_leaves_the_key_file_alone(tmp_path):
    mask(MAIL)
    old, new = tmp_path / "keys" / "vault.key", tmp_path / "new.key"
    before = old.read_text()
    new.write_text("ab" * 32)
    assert str(new) in run("vault", "rekey", "--new-key-file", str(new))
    assert restore("[EMAIL_1]", vault_key_file=new) == MAIL
    assert [path.read_text() for path in old.parent.iterdir()] == [before]
    with pytest.raises(nymgate.NymgateError, match="key is wrong"):
        restore("[EMAIL_1]")


def test_a_full_disk_fails_closed_and_recovers(proxy, upstream):
    def limit(pages):
        with proxy.service.masker.vault.database.transaction(writes=False) as execute:
            execute(f"PRAGMA max_page_count = {pages}")  # SQLite then fails as it does with no space left

    proxy.chat(MAIL, "c")
    many = " ".join(f"user{number}@example.com" for number in range(200))
    limit(1)
    refused = proxy.chat(many, "c")
    assert (refused.status_code, "full" in refused.text, len(upstream.seen)) == (503, True, 1)
    assert proxy.get("/readyz").status_code == 503
    limit(10**6)
    assert proxy.get("/readyz").status_code == 200
    assert content_of(proxy.chat(f"{MAIL} {many}", "c")) == f"{MAIL} {many}"
    assert upstream.texts[0].startswith("[EMAIL_1] [EMAIL_2]")


def test_a_full_disk_makes_the_proxy_unready_before_any_request_fails(proxy, monkeypatch):
    assert eventually(lambda: proxy.get("/readyz").status_code == 200)
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "disk_usage", lambda path, usage=shutil.disk_usage: usage(path)._replace(free=0))
        assert proxy.get("/readyz").status_code == 503
    assert proxy.get("/readyz").status_code == 200


def test_a_postgres_server_that_takes_no_writes_makes_the_proxy_unready(start, postgres_url):
    proxy, psycopg = start(database_url=postgres_url, vault_key="ab" * 32), pytest.importorskip("psycopg")
    assert eventually(lambda: proxy.get("/readyz").status_code == 200)
    with psycopg.connect(postgres_url, autocommit=True) as admin:
        admin.execute("""CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
            CREATE TRIGGER refuse BEFORE INSERT ON secrets EXECUTE FUNCTION refuse()""")
        assert proxy.get("/readyz").status_code == 503
        admin.execute("DROP TRIGGER refuse ON secrets")
    assert proxy.get("/readyz").status_code == 200


@pytest.mark.skipif(os.name == "nt", reason="Windows has no SIGTERM")
def test_a_real_process_serves_tls_logs_json_and_lets_a_stream_finish_on_sigterm(upstream, tmp_path, monkeypatch):
    released, authority, tls = threading.Event(), trustme.CA(), httpx.create_ssl_context()

    async def frames():
        yield frame(chunk(content="Dear "))
        await anyio.to_thread.run_sync(released.wait, 30)
        yield frame(chunk("stop", content="[EMAIL_1]")) + frame("[DONE]")

    def is_closed():
        try:
            return not httpx.get(f"{url}/../healthz", verify=tls, trust_env=False)
        except httpx.TransportError:
            return True

    upstream.script = lambda _: StreamingResponse(frames(), media_type="text/event-stream")
    authority.configure_trust(tls)
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(tmp_path / "tls.pem")
    for name, value in {"DETECTORS": "rules", "LOG_FORMAT": "json", "TLS_CERT_FILE": tmp_path / "tls.pem"}.items():
        monkeypatch.setenv(f"NYMGATE_{name}", str(value))
    command = [sys.executable, "-m", "nymgate", "serve", "--port", "0", "--upstream", upstream.url]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            url, body = process.stdout.readline().split()[-1], {"messages": [user(MAIL)], "stream": True}
            with httpx.stream(
                "POST", f"{url}/chat/completions", json=body, verify=tls, timeout=60, trust_env=False
            ) as reply:
                process.send_signal(signal.SIGTERM)
                assert eventually(is_closed)
                released.set()
                reply.read()
            [line] = process.communicate(timeout=30)[1].splitlines()
        finally:
            process.kill()
    assert content_of(reply) == f"Dear {MAIL}"
    assert json.loads(line)["request_id"] == reply.headers["x-nymgate-request-id"]
