"""Moves from another program's labels, which may be empty or repeated."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import count

from tablekit.core.errors import IllegalMove, nearest
from tablekit.core.protocol import seat_name


def distinct(labels: Iterable[str]) -> tuple[str, ...]:
    """One phrase for each label: `a`, `a` become `a (1)`, `a (2)`, and empty ones `1`, `2`."""
    phrases = [" ".join(label.split()) for label in labels]
    copies = Counter(phrases)
    numbers = {phrase: count(1) for phrase in copies}
    taken = {phrase for phrase in copies if phrase and copies[phrase] == 1}
    for i, phrase in enumerate(phrases):
        if not phrase or copies[phrase] > 1:
            numbered = (f"{phrase} ({n})" if phrase else str(n) for n in numbers[phrase])
            phrases[i] = next(new for new in numbered if new not in taken)
            taken.add(phrases[i])
    return tuple(phrases)


def find(move: object, legal: Sequence[str], turn: int | None) -> int:
    """The place of a typed move among the legal ones. Case and spacing count only where they tell moves apart."""
    if move in legal:
        return legal.index(move)
    if turn is None:
        raise IllegalMove(f"{move!r} can't come now: the game is over")
    text = " ".join(str(move).split())
    alike = [i for i, phrase in enumerate(legal) if phrase.lower() == text.lower()]
    if len(alike) == 1 or text in legal:
        return alike[0] if len(alike) == 1 else legal.index(text)
    folded = {phrase.lower(): phrase for phrase in legal}
    hint = folded.get(nearest(text, folded) or "")
    raise IllegalMove(f"{seat_name(turn)} can't {text!r}" + (f" (nearest: {hint!r})" if hint else ""), legal)
