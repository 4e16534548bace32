from nymgate import caches
from nymgate.caches import IDLE_SECONDS, Cache, remembered


def test_a_cache_is_bounded_by_bytes():
    cache = Cache(10_000, len)
    for key in "abc":
        cache.put(key, key * 4000)
    assert [bool(cache.get(key)) for key in "abc"] == [False, True, True]


def test_a_value_too_large_to_keep_does_not_leave_the_old_one():
    cache = Cache(1000, len)
    cache.put("a", "old")
    assert cache.put("a", "x" * 1000) == "x" * 1000
    assert cache.get("a") is None


def test_only_idle_entries_expire():
    now = 0
    cache = Cache(10_000, len, lambda: now)
    cache.put("idle", "1")
    cache.put("used", "2")
    now = IDLE_SECONDS - 1
    cache.get("used")
    now = IDLE_SECONDS + 1
    caches.drop_idle()
    now = 0  # an entry that was only hidden would show again
    assert (cache.get("idle"), cache.get("used")) == (None, "2")


def test_all_caches_are_cleared_together():
    calls = []
    cache, record = Cache(10_000, len), remembered(8)(calls.append)
    cache.put("a", "1")
    record("word")
    record("word")
    caches.clear_all()
    record("word")
    assert (cache.get("a"), calls) == (None, ["word", "word"])
