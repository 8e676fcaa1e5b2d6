"""The words in which players write a game of Avalon down, where those differ from its moves."""

import re

SYNONYMS = {
    "vote yes": ("{mover} approves the team", "{mover} accepts the team", "{mover} votes to approve the team"),
    "vote no": ("{mover} rejects the team", "{mover} refuses the team", "{mover} votes to reject the team"),
    "team": ("{mover} picks {cards}", "{mover} nominates {cards}", "{mover} chooses {cards}"),
    "kill": ("{mover} assassinates {0}",),
}
_NUMBERS = ("no", "one", "two", "three", "four", "five")
_RESULT = re.compile(
    r"(?:(?:the )?(?:quest|mission)(?: (?P<quest>\d))? ?)?"
    r"(?:(?:is an? |is )?(?:(?P<won>succeed(?:s|ed)|success(?:ful)?|pass(?:es|ed))|(?P<lost>fail(?:s|ed|ure)?)) ?)?"
    rf"(?:(?:with )?(?P<fails>\d|a|{'|'.join(_NUMBERS)}) fail(?:s| cards?)?)?"
)


def fails_in(text: str, quest: int, team: int, needed: int) -> range | None:
    """How many fails a line such as "Quest fails with 1 fail" allows. None if it gives no quest's result."""
    words = " ".join(re.sub(r"[-:,.()!]", " ", text.lower()).split())
    found = _RESULT.fullmatch(words)
    if not found or not (found["won"] or found["lost"] or found["fails"]) or words in ("quest success", "quest fail"):
        return None
    if found["quest"] and int(found["quest"]) != quest:
        raise ValueError(f"this is quest {quest}, not quest {found['quest']}")
    allowed = range(needed if found["lost"] else 0, needed if found["won"] else team + 1)
    if not found["fails"]:
        return allowed
    number = found["fails"].replace("a", "one")
    fails = int(number) if number.isdecimal() else _NUMBERS.index(number)
    if fails not in allowed:
        raise ValueError(f"quest {quest} has {team} members and takes {needed} to fail, so {text!r} can't be")
    return range(fails, fails + 1)
