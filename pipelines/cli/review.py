"""Write one offline page on which to check the output: counts, sample documents and rejects.

examples:
  ceevent review events/ --output review.html
  ceevent review events/ --output review.html --types Risk --contains 远帆科技
"""

import argparse

from ceevent_pipelines.cli.common import (
    add_selection_options,
    local_path,
    new_file,
    positive,
    selection,
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", metavar="DIR", help="the output of `ceevent extract`")
    add(
        "--output",
        required=True,
        type=local_path,
        metavar="PAGE.html",
        help="may be an earlier page",
    )
    add(
        "--documents",
        type=positive,
        default=500,
        metavar="N",
        help="how many to show; the plots count all (default: %(default)s)",
    )
    add("--contains", default="", metavar="TEXT", help="only events whose sentence has this text")
    add_selection_options(parser)


def run(args: argparse.Namespace) -> None:
    from ceevent_pipelines.output.results import Results
    from ceevent_pipelines.review.content import gather
    from ceevent_pipelines.review.page import is_page, render

    results = Results(args.folder, selection(args))
    with new_file(args.output, replace=is_page(args.output)) as file:
        content = gather(results, args.documents, args.contains)
        file.write(render(content).encode())
    shown, total = len(content["documents"]), content["document_count"]
    print(f"Wrote {args.output}, which shows {shown:,} of {total:,} documents.")
