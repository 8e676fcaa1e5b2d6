import pytest

from tablekit.display.events import Click, KeyPress, MoveMade, parse_event


def test_each_message_of_the_script_has_its_type():
    assert parse_event({"move": "bet", "step": 3}) == MoveMade("bet", 3)
    assert parse_event({"key": "ArrowLeft"}) == KeyPress("ArrowLeft")
    assert parse_event({"click": "cell 0 2", "step": None}) == Click("cell", "0 2")
    assert parse_event({"click": "say", "fields": {"words": "hello"}}).fields == {"words": "hello"}


@pytest.mark.parametrize(
    "message", [None, [], {}, {"move": 3}, {"click": "a", "fields": 1}, {"click": "a", "value": []}]
)
def test_anything_else_is_refused(message):
    with pytest.raises(ValueError, match="no event"):
        parse_event(message)
