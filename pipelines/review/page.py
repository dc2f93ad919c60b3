"""One file with its style, script and data inside."""

import json
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any

_MARK = b'<meta name="generator" content="ceevent review">'


def render(content: dict[str, Any]) -> str:
    html, style, script = (
        files(__package__).joinpath(f"page.{suffix}").read_text(encoding="utf-8")
        for suffix in ("html", "css", "js")
    )
    data = json.dumps(content, ensure_ascii=False, separators=(",", ":"), default=str)
    # With no "<" in it, no document can end the element that holds the data.
    return Template(html).substitute(style=style, script=script, data=data.replace("<", "\\u003c"))


def is_page(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return _MARK in file.read(300)
