"""Which paths are the page's, and how the rest of the proxy treats each."""

ROOT = "/ui/"
API = "/ui/api/"
SEND = API + "send"
"""The only one of the page's routes that reaches a model."""

QUIET = frozenset(
    API + name
    for name in ("session", "models", "preview", "activity", "conversation", "transcript", "rename", "corrections")
)
"""The page calls these by itself, so they are not logged, and use up none of a key's requests."""
UNLISTED = frozenset(API + name for name in ("file", "correct", "undo", "link", "forget"))
"""These are logged, but they mask nothing, so Activity leaves them out."""


def is_page(path: str) -> bool:
    return f"{path}/".startswith(ROOT)
