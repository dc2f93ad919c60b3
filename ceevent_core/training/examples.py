"""Labelled documents in the form that the stages use, so that training shares their code."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

import numpy as np

from ceevent_core.arrays import Array, groups, ranges
from ceevent_core.corpora.labelled import Labelled, Problems
from ceevent_core.mentions import Arguments, Mentions, Triggers
from ceevent_core.text import Parsed, parse
from ceevent_schemas.ontology import Ontology

CERTAIN = 20.0  # the log-odds of a label


@dataclass(frozen=True)
class Examples:
    parsed: Parsed
    labels: Mentions

    @classmethod
    def concat(cls, parts: Sequence["Examples"]) -> "Examples":
        triggers, arguments = [], []
        position = row = 0
        for part in parts:
            triggers.append(part.labels.triggers.moved(position))
            fillers = part.labels.arguments.moved(position)
            arguments.append(replace(fillers, trigger=fillers.trigger + row))
            position, row = position + len(part.parsed), row + len(part.labels.triggers)
        columns = ([getattr(p.parsed, field.name) for p in parts] for field in fields(Parsed))
        labels = Mentions(Triggers.concat(triggers), Arguments.concat(arguments))
        return cls(Parsed(*map(np.concatenate, columns)), labels)

    def take(self, sentences: Array) -> "Examples":
        """Only these sentences, in this order, with their labels."""
        parsed = self.parsed.take(sentences)
        triggers, arguments = self.labels.triggers, self.labels.arguments
        first = triggers.start.searchsorted(self.parsed.bounds)
        sentence, rows = ranges(first[sentences], first[sentences + 1])
        shift = (parsed.bounds[:-1] - self.parsed.bounds[sentences])[sentence]
        trigger, filler_rows = ranges(*arguments.trigger.searchsorted([rows, rows + 1]))
        arguments = replace(arguments[filler_rows].moved(shift[trigger]), trigger=trigger)
        return Examples(parsed, Mentions(triggers[rows].moved(shift), arguments))


def align(documents: Sequence[Labelled], ontology: Ontology, problems: Problems) -> Examples:
    """Moves labels from the user's offsets to positions, and reports those that do not fit."""
    parsed = parse([document.text for document in documents])
    first_sentence = parsed.document.searchsorted(np.arange(len(documents) + 1))
    triggers: list[tuple[int, int, int]] = []
    arguments: list[tuple[int, int, int, int]] = []

    def locate(sentence: int, start: int, end: int) -> tuple[int, int] | None:
        base, stop = parsed.bounds[sentence : sentence + 2]
        origin = parsed.origin[base:stop]
        outside = document.text[start : origin[0]] + document.text[origin[-1] + 1 : end]
        return None if outside.strip() else tuple(base + origin.searchsorted([start, end]))

    for index, document in enumerate(documents):
        sentences = range(*first_sentence[index : index + 2])
        begins = parsed.origin[parsed.bounds[sentences]]
        for event in document.events:
            where = f"{event.type} {event.trigger!r} at {event.start}"
            if event.type not in ontology.events:
                problems.add(document.place, "a type that the ontology lacks", where)
                continue
            # Windows overlap, so a trigger can stand in two of them.
            nearest = int(begins.searchsorted(event.end))
            homes = [
                (sentence, span)
                for sentence in sentences[max(0, nearest - 2) : nearest]
                if (span := locate(sentence, event.start, event.end))
            ]
            if not homes:
                problems.add(document.place, "a trigger outside any one Chinese sentence", where)
                continue
            for argument in event.arguments:
                detail = f"{argument.role} {argument.text!r} of {where}"
                if argument.role not in ontology.events[event.type]:
                    problems.add(document.place, "a role that the ontology lacks", detail)
                    continue
                fillers = [
                    (*span, len(triggers) + home, ontology.roles.index(argument.role))
                    for home, (sentence, _) in enumerate(homes)
                    if (span := locate(sentence, argument.start, argument.end))
                ]
                if not fillers:
                    problems.add(document.place, "an argument in another sentence", detail)
                arguments += fillers
            triggers += [(*span, ontology.types.index(event.type)) for _, span in homes]
    return Examples(parsed, _merged(triggers, arguments))


def _merged(
    triggers: list[tuple[int, int, int]], arguments: list[tuple[int, int, int, int]]
) -> Mentions:
    """Events that share a trigger and a type become one mention with all of their arguments."""
    start, end, type_ = np.array(triggers, np.int64).reshape(-1, 3).T
    mention, first = groups(start, end, type_)
    merged = Triggers(start, end, type_, np.full(len(start), CERTAIN))[first]
    start, end, trigger, role = np.array(arguments, np.int64).reshape(-1, 4).T
    fillers = Arguments(start, end, mention[trigger], role, np.ones(len(start)))
    return Mentions(merged, fillers[groups(fillers.trigger, start, end, role)[1]])
