"""ACE 2005: the text in NAME.sgm, and its labels in NAME.apf.xml."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from ceevent_core.corpora.files import read_xml
from ceevent_core.corpora.labelled import Labelled, Problems
from ceevent_core.decoding import read_text
from ceevent_core.errors import UserError
from ceevent_core.records import Argument, Event

SUFFIX = ".apf.xml"
_TAG = re.compile(r"<[^>]*>")
_HEADER = re.compile(r"<(DOCID|DOCTYPE|DATETIME|ENDTIME)\b[^>]*>([^<]*)", re.IGNORECASE)
# Lines are wrapped anywhere, even inside words. Only an empty line ends a paragraph.
_WRAP = re.compile(r"(?<=\S)[ \t]*\n(?=[ \t]*\S)")


def read(path: Path, problems: Problems) -> Iterator[Labelled]:
    text, root = _text(_partner(path, SUFFIX, ".sgm")), read_xml(path)
    if root.find("document") is None:
        raise UserError(f"{path}: found no <document> in <{root.tag}>; expected ACE's APF")

    def span(parent: Element, name: str) -> tuple[str, int, int]:
        charseq = parent.find(f"{name}/charseq")
        try:
            assert charseq is not None
            claimed = "".join(charseq.itertext()).replace("&", "&amp;")
            return claimed, int(charseq.attrib["START"]), int(charseq.attrib["END"]) + 1
        except (AssertionError, KeyError, ValueError):
            raise UserError(
                f"{path}: <{parent.tag}> {parent.get('ID') or parent.get('REFID')} "
                f"has no <{name}> with a <charseq> that gives START and END"
            ) from None

    events = [
        Event(
            event.get("SUBTYPE", ""),
            *span(mention, "anchor"),
            arguments=tuple(
                Argument(_role(argument.get("ROLE", "")), *span(argument, "extent"))
                for argument in mention.iter("event_mention_argument")
            ),
        )
        for event in root.iter("event")
        for mention in event.iter("event_mention")
    ]
    entities = [
        Argument(entity.get("TYPE", "Time"), *span(mention, "extent"))
        for kind in ("entity", "timex2", "value")
        for entity in root.iter(kind)
        for mention in entity.iter(f"{kind}_mention")
    ]
    place = str(path)
    sound = tuple(entity for entity in entities if problems.is_sound(place, text, entity))
    yield Labelled(place, text, problems.sound_events(place, text, events), "ace", sound)


def read_source(path: Path, problems: Problems) -> Iterator[Labelled]:
    """Finds the labels of a .sgm file."""
    return read(_partner(path, ".sgm", SUFFIX), problems)


def _partner(path: Path, suffix: str, wanted: str) -> Path:
    name = path.name[: -len(suffix)] + wanted
    for other in path.parent.iterdir():
        if other.name.lower() == name.lower():
            return other
    raise UserError(f"{path}: found no {name} beside it; an ACE document needs both files")


def _text(path: Path) -> str:
    """Offsets count every character outside the tags, so what is not text turns into spaces."""
    source = read_text(path).replace("\r\n", "\n")
    source = _HEADER.sub(lambda header: " " * len(header[2]), source)
    return _WRAP.sub(lambda wrap: "\u200b" * len(wrap[0]), _TAG.sub("", source))


def _role(name: str) -> str:
    """Time-Within, Time-Before and the rest are one role."""
    return "Time" if name.startswith("Time") else name
