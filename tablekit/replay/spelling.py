"""From words as people type them to the notation."""

import unicodedata

_PLAIN = str.maketrans(
    {
        **dict.fromkeys("“”„«»「」『』", '"'),
        **dict.fromkeys("‘’‚", "'"),
        **dict.fromkeys("‐‑‒–—―−", "-"),
        **dict(zip("、。【】♡♢♤♧", ",.[]♥♦♠♣", strict=True)),
        **dict.fromkeys("\ufe0e\ufe0f\u200b\u2060\ufeff\u200e\u200f"),
    }
)


def plain(text: str) -> str:
    """The text with full-width characters, curly quotes and dashes in their plain forms, and no invisible ones."""
    return text if text.isascii() else unicodedata.normalize("NFKC", text).translate(_PLAIN)


def fold(text: str) -> str:
    """What two spellings of one word have in common."""
    return " ".join(plain(text).lower().split())
