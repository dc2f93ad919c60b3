"""Event extraction as Beam transforms. docs/beam.md shows them in a pipeline of your own."""

from ceevent_pipelines.transforms.extract import ExtractBatches, ExtractEvents, Tables
from ceevent_pipelines.transforms.records import BatchRecords, UnbatchRows
from ceevent_pipelines.transforms.stages import (
    AssembleEvents,
    GroupByDocument,
    ParseDocuments,
    ScoreMentions,
    SolveConstraints,
    SplitDocuments,
)

__all__ = [
    "AssembleEvents",
    "BatchRecords",
    "ExtractBatches",
    "ExtractEvents",
    "GroupByDocument",
    "ParseDocuments",
    "ScoreMentions",
    "SolveConstraints",
    "SplitDocuments",
    "Tables",
    "UnbatchRows",
]
