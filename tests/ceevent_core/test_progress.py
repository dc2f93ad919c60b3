import io
import sys

import pytest

from ceevent_core import progress


@pytest.mark.parametrize("is_terminal", [True, False])
def test_a_terminal_gets_a_bar_and_a_log_whole_lines(monkeypatch, is_terminal):
    monkeypatch.setattr(sys, "stderr", stream := io.StringIO())
    monkeypatch.setattr(stream, "isatty", lambda: is_terminal)
    with progress.progress(None, "reading", total=2) as shown:
        shown.update()
        shown.refresh()
        written = stream.getvalue()
    assert "reading" in written
    assert "1/2" in written
    assert ("\r" in written, written.endswith("\n")) == (is_terminal, not is_terminal)
