"""The XML of the Chinese Emergency Corpus and of CEEC: one article a file, labelled inline."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from ceevent_core.corpora.files import read_xml
from ceevent_core.corpora.labelled import Labelled, Problems
from ceevent_core.errors import UserError
from ceevent_core.records import Argument, Event
from ceevent_schemas.ontology import shipped_ontology

_INDENTATION = re.compile(r"^\s+|\s+$|\s*\n\s*")
_TYPES = {type_.lower(): type_ for type_ in shipped_ontology("cec").types}
_STRUCTURE = {"Content", "Paragraph", "Sentence", "Event", "Denoter", "Erelation", "Title"}


def read(path: Path, problems: Problems) -> Iterator[Labelled]:
    root = read_xml(path)
    # The title is unlabelled, so only the content is read.
    content = next((child for child in root if _name(child) == "Content"), None)
    if content is None:
        raise UserError(f"{path}: found no <Content> in <{root.tag}>; expected CEC's XML")
    text, spans = _flatten(content)

    def event(denoter: Element, parent: Element) -> Event:
        arguments = tuple(
            Argument(_name(child), text[slice(*spans[child])], *spans[child])
            for child in parent
            if _name(child) not in _STRUCTURE
        )
        trigger = text[slice(*spans[denoter])]
        type_ = _TYPES.get(_attribute(denoter, "type").lower(), _attribute(denoter, "type"))
        status = "negated" if _attribute(parent, "polarity").lower() == "negative" else "actual"
        return Event(type_, trigger, *spans[denoter], arguments=arguments, status=status)

    events = [
        event(c, parent) for parent in content.iter() for c in parent if _name(c) == "Denoter"
    ]
    yield Labelled(str(path), text, problems.sound_events(str(path), text, events), "cec")


def _name(element: Element) -> str:
    return element.tag.capitalize()


def _attribute(element: Element, name: str) -> str:
    return {key.lower(): value for key, value in element.items()}.get(name, "").strip()


def _flatten(content: Element) -> tuple[str, dict[Element, tuple[int, int]]]:
    text = ""
    spans = {}

    def visit(element: Element) -> None:
        nonlocal text
        if _name(element) == "Paragraph" and text:
            text += "\n\n"
        start = len(text)
        text += _INDENTATION.sub("", element.text or "")
        for child in element:
            visit(child)
            text += _INDENTATION.sub("", child.tail or "")
        spans[element] = start, len(text)

    visit(content)
    return text, spans
