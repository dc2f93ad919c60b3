"""An ontology: the event types of a corpus or a model, and the roles that each allows."""

import json
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files


@dataclass(frozen=True)
class Ontology:
    name: str
    events: dict[str, list[str]]  # type -> roles
    # Whether one trigger can have several events, and one span several roles.
    overlapping: bool = False

    @cached_property
    def types(self) -> list[str]:
        return list(self.events)

    @cached_property
    def roles(self) -> list[str]:
        return list(dict.fromkeys(role for roles in self.events.values() for role in roles))


def shipped_ontology(name: str) -> Ontology:
    source = files("ceevent_schemas") / "ontologies" / f"{name}.json"
    return Ontology(name, **json.loads(source.read_text(encoding="utf-8")))
