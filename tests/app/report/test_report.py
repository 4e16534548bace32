"""`nymgate report`, on logs that a proxy writes and on logs as crashes and logrotate leave them."""

import csv
import gzip
import json
from collections import Counter
from pathlib import Path

import lxml.html
import pytest
from starlette.responses import JSONResponse

from nymgate.vault.callers import Key
from tests.app.server.test_gateway import run
from tests.rig import ANN, BEN, MAIL, assistant, echo, eventually, user

RELEASED = (
    '{"time":"2026-03-02T23:30:00.000+00:00","request_id":"6f1c","key":"ann","caller":"0123456789abcdef01234567",'
    '"route":"/v1/chat/completions","upstream":"default","masked":{"PERSON":2},"restored":1,"invented":0,'
    '"withheld":0,"status":200,"outcome":"ok"}'
)


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def line(number, day="2026-03-02", **fields):
    changed = {"time": f"{day}T23:30:00+00:00", "request_id": str(number), **fields}
    return json.dumps(json.loads(RELEASED) | changed) + "\n"


def report(*arguments):
    """What the command printed, the page, and the rows of the CSV file."""
    printed = run("report", *arguments)
    with Path("nymgate-report.csv").open(encoding="utf-8-sig", newline="") as file:
        return printed, lxml.html.parse("nymgate-report.html").getroot(), list(csv.DictReader(file))


def summed(rows, by, column="requests"):
    totals = Counter()
    for row in rows:
        totals[row[by]] += int(row[column])
    return totals


def test_a_proxys_log_is_summed_without_history_or_values(start, upstream, monkeypatch):
    monkeypatch.setenv("NYMGATE_AUDIT_LOG", "audit.log")
    proxy = start(types={"IP": "block"}, policies={"trial": {"shadow": True}}, unmasked_routes=["/v1/other"])
    ann, ben = proxy.service.keys.create(Key("ann")), proxy.service.keys.create(Key("ben", "trial"))
    upstream.script = lambda body: echo(body) if body else JSONResponse({"data": []})
    proxy.chat(ANN, key=ann)
    proxy.chat([user(ANN), assistant(ANN), user(MAIL)], key=ann)
    for key in (ann, ben, "wrong"):
        proxy.chat(f"{BEN} at 81.2.69.160", key=key)
    proxy.chat(f"{BEN}, {MAIL}", key=ben)
    for path in ("/v1/models", "/v1/other"):
        proxy.get(path, headers={"authorization": f"Bearer {ann}"})
    assert eventually(lambda: len(Path("audit.log").read_text().splitlines()) == 8)

    _, page, rows = report()
    assert summed(rows, "person") == {"ann": 3, "ben": 2, "not identified": 1}
    assert summed(rows, "outcome") == {"ok": 4, "blocked_by_policy": 1, "invalid_api_key": 1}
    assert summed(rows, "treatment", "PERSON") == {"masked": 1, "shadow": 1, "refused": 0}
    assert summed(rows, "would_refuse")["blocked_by_policy"] == 1
    shown = {name: page.get_element_by_id(name).text for name in ("requests", "people", "masked", "refused", "shadow")}
    assert shown == {"requests": "6", "people": "2", "masked": "2", "refused": "2", "shadow": "2"}
    assert "not protected: 2" in page.text_content() and "let through unread: 1" in page.text_content()
    assert not any(value in page.text_content() + str(rows) for value in (ANN, BEN, MAIL, "81.2.69", ann))
    assert page.xpath("//svg//rect") and not page.xpath("//script | //*[@src or @href]")


def test_a_line_of_the_release_is_read_and_said_to_include_history():
    Path("audit.log").write_text(RELEASED)
    _, page, [row] = report("audit.log")
    assert (row["period"], row["person"], row["upstream"], row["PERSON"]) == ("2026-03-02", "ann", "default", "2")
    assert "an earlier release logged: 1" in page.text_content()


def test_rotated_files_are_read_once_and_torn_lines_are_reported():
    Path("audit.log").write_text(line(1) + line(2)[:60] + line(3) + "\n" + line(4)[:-9])
    Path("audit.log.1").write_text("\ufeff" + line(1) + "\0\0" + line(5), newline="\r\n", encoding="utf-8")
    Path("audit.log-20260301.gz").write_bytes(gzip.compress(line(6).encode()))
    Path("audit.log.3.gz").write_bytes(gzip.compress(line(7).encode())[:40])
    Path("audit.log.notes").write_text(line(8))
    printed, page, [row] = report("audit.log")
    assert row["requests"] == "4"
    for text in (printed, page.text_content()):
        assert "left out: 2, the first at line 2" in text and "audit.log.3.gz: the archive is damaged" in text


@pytest.mark.parametrize(
    ("options", "periods"),
    [
        ([], {"2026-02-28": 1, "2026-03-01": 1, "2026-03-02": 1}),
        (["--period", "week"], {"2026-02-23": 2, "2026-03-02": 1}),
        (["--period", "month"], {"2026-02-01": 1, "2026-03-01": 2}),
        (["--period", "month", "--timezone", "Europe/Moscow"], {"2026-03-01": 3}),
        (["--since", "2026-03-01", "--until", "2026-03-01"], {"2026-03-01": 1}),
    ],
)
def test_periods(options, periods):
    Path("audit.log").write_text("".join(line(day, day) for day in ("2026-03-02", "2026-02-28", "2026-03-01")))
    assert summed(report("audit.log", *options)[2], "period") == periods


@pytest.mark.parametrize("name", ['=HYPERLINK("x","<script>a</script>")', "@SUM(1)", " +1", "-2+3", "007"])
def test_a_name_stays_text(name):
    Path("audit.log").write_text(line(1, key=name, upstream=name, masked={name: 1}))
    _, page, [row] = report("audit.log")
    assert (row["person"], row["upstream"], row[f"'{name}"]) == (f"'{name}", f"'{name}", "1")
    assert [page.xpath(f"//*[@id='by-{it}']/tr/th")[0].text for it in ("person", "upstream", "type")] == [name] * 3
    assert not page.xpath("//script")


@pytest.mark.usefixtures("either_store")
@pytest.mark.parametrize(
    "table",
    [
        "id,name,email\nu-1,Ольга Зимина,o@example.org\n".encode(),
        "Сотрудники отдела\r\n\r\nИмя;Код\r\nОльга Зимина; u-1\r\n".encode("cp1251"),
        "u-1\tОльга Зимина".encode("utf-16"),
    ],
)
def test_a_list_of_users_gives_their_names(start, table):
    proxy = start(user_header="x-user", audit_log=Path("audit.log").resolve())
    for name in ("u-1", "u-2"):
        proxy.chat("Hello", headers={"x-user": name})
    assert eventually(lambda: len(Path("audit.log").read_text().splitlines()) == 2)
    Path("users.csv").write_bytes(table)
    other, named = sorted(summed(report("audit.log", "--users", "users.csv")[2], "person"))
    assert (named, other[:5]) == ("Ольга Зимина", "user ")


@pytest.mark.parametrize(
    ("arguments", "message", "status"),
    [
        ([], "audit_log names no file", 2),
        (["audit.log", "--since", "2027-01-01"], "no request on those days", 1),
        (["audit.log", "--out", "audit.log"], "names of their own", 2),
        (["audit.log", "--out", "missing/page.html"], "can't be written", 1),
        (["audit.log", "--timezone", "Moon"], "Europe/London", 2),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(arguments, message, status):
    Path("audit.log").write_text(line(1))
    assert message in run("report", *arguments, status=status)
    assert [path.read_text() for path in Path().iterdir()] == [line(1)]
