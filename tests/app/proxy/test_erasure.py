"""A forgotten value leaves the process's memory: no object that is still in use holds it."""

import base64
import gc

import pytest

from nymgate import caches
from nymgate.vault.callers import Key
from tests.rig import assistant, content_of, eventually, say, user


def holders(stems):
    """Describes the objects that hold a string with one of the stems, in any letter case."""
    found, seen, waiting = set(), set(), gc.get_objects()
    while waiting:
        holder = waiting.pop()
        for item in gc.get_referents(holder) + (list(holder) if type(holder) is dict else []):
            if type(item) in (str, bytes) and len(item) < 100_000:
                text = (item if isinstance(item, str) else item.decode(errors="ignore")).lower()
                if holder is not stems and any(stem in text and item is not stem for stem in stems):
                    found.add(f"{type(holder).__name__}: {len(item)} characters")
            elif isinstance(item, tuple | dict) and not gc.is_tracked(item) and id(item) not in seen:
                seen.add(id(item))
                waiting.append(item)
    return found


def talk(proxy, upstream, key, stems):
    """The stems are invented, and written backwards in the test, so that only the proxy can be left holding them."""
    russian, english = (stem.title() for stem in stems)
    text = (
        f"Напиши письмо Олегу {russian}ову из ООО «{russian}ия», его ждёт Анна {russian}ова. "
        f"Copy Mr Edmund {english}ley, {english.lower()}@example.org, 4 {english} Road, Leeds LS1 4AB."
    )
    file = {"filename": "a.txt", "file_data": base64.b64encode(f"ФИО: {russian}ов Пётр".encode()).decode()}
    first = user([{"type": "text", "text": text}, {"type": "file", "file": file}])
    headers = {"authorization": f"Bearer {key}"}
    correction = {"action": "mask", "text": f"{russian}ия", "kind": "ORG"}
    assert proxy.post("/ui/api/correct", json=correction, headers=headers).status_code == 200
    upstream.script = say("Спасибо [PERSON_1] и [PERSON_2.last] за встречу с [ORG_1]. [PERSON_1.latin], [EMAIL_1]")
    reply = content_of(proxy.chat([first], key=key, stream=True, metadata={f"{english}ley": "a key may be a name"}))
    content_of(proxy.chat([first, assistant(reply), user(f"А {russian}овой?")], key=key))
    assert proxy.get("/ui/api/activity?values=1", headers=headers).status_code == 200
    upstream.reset()


@pytest.mark.parametrize(("mode", "by"), [("placeholder", "this process"), ("substitute", "another process")])
def test_a_forgotten_value_leaves_memory(start, upstream, monkeypatch, mode, by):
    def is_gone():
        gc.collect()
        return not holders(stems)

    stems = ["хылбрюз"[::-1], "htrowzuq"[::-1]]
    proxy = start(detectors=["rules", "tagger"], mode=mode)
    key = proxy.service.keys.create(Key("ann", is_admin=True))
    talk(proxy, upstream, key, stems)
    assert not is_gone()
    if by == "this process":
        proxy.post("/admin/forget", json={"caller": "ann"}, headers={"authorization": f"Bearer {key}"})
    else:
        monkeypatch.setattr(caches, "IDLE_SECONDS", -1)
        caches.drop_idle()
    assert eventually(is_gone), holders(stems)
