"""Show the events in one text.

example:
  ceevent try "5月12日，四川汶川发生地震，救援队连夜赶赴灾区。"
"""

import argparse
import json

from ceevent_pipelines.cli.common import add_model_option, add_selection_options, day, selection
from ceevent_pipelines.cli.reports import print_table

_SHOWN: dict[str | None, int] = {"year": 4, "month": 7}  # how much of a date is known


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", metavar="TEXT", help="Chinese text")
    add_model_option(parser)
    parser.add_argument("--date", type=day, help="the text's own, for resolving 昨天 or 3月8日")
    add_selection_options(parser)
    parser.add_argument("--json", action="store_true", help="print the events as a JSON array")


def run(args: argparse.Namespace) -> None:
    from ceevent_core import load_model

    model = load_model(args.model)
    wanted = selection(args).among(model.ontology.types)
    events = [e for e in model.extract(args.text, args.date) if wanted.mask(e.type, e.confidence)]
    if args.json:
        print(json.dumps([event.to_dict() for event in events], ensure_ascii=False))
    elif not events:
        print("No events found.")
    else:
        rows = [
            [
                event.type,
                event.trigger,
                event.status,
                str(event.event_date or "")[: _SHOWN.get(event.date_precision)],
                f"{event.start}-{event.end}",
                f"{event.confidence:.2f}",
                "  ".join(f"{argument.role}={argument.text}" for argument in event.arguments),
            ]
            for event in events
        ]
        print_table(
            ["type", "trigger", "status", "date", "offsets", "confidence", "arguments"], rows
        )
