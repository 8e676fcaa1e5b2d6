import pytest

from tablekit.display.templating import IconShape, _environment, icon


def test_text_is_escaped_and_html_of_ours_is_not():
    html = _environment.from_string("{{ name }} {{ picture }}").render(name="<b>", picture=icon("crown"))
    assert html.startswith("&lt;b&gt; <svg")


def test_a_misspelt_name_is_an_error():
    with pytest.raises(Exception, match="'widht'"):
        _environment.from_string("{{ shape.widht }}").render(shape=IconShape(1, ""))


def test_an_unknown_icon_is_refused_with_the_nearest_name():
    with pytest.raises(ValueError, match="crown") as error:
        icon("crwn")
    assert len(str(error.value)) < 300
