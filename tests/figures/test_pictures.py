import shutil

import plotly.io as pio
import pytest

import tablekit as tk


@pytest.mark.slow
@pytest.mark.parametrize(("suffix", "opening"), [("png", b"\x89PNG"), ("svg", b"<svg")])
def test_a_figure_is_saved_as_a_picture(tmp_path, monkeypatch, suffix, opening):
    pytest.importorskip("kaleido")
    if not (shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("kaleido needs Chromium on the PATH")
    script = tmp_path / "mathjax.js"  # or else kaleido would fetch it
    script.touch()
    monkeypatch.setattr(pio.defaults, "mathjax", script.as_uri())
    file = tmp_path / f"figure.{suffix}"
    tk.plot_information_set(tk.game("kuhn").deal().view(0)).write_image(file)
    assert file.read_bytes().startswith(opening)
