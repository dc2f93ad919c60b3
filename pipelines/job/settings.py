"""What the user asked for, and whether it may be added to what the folder holds."""

import hashlib
import json
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from ceevent_core.errors import UserError
from ceevent_pipelines.models import ModelRef
from ceevent_pipelines.output.ledger import Ledger
from ceevent_pipelines.readers import ReadOptions
from ceevent_pipelines.selection import EVERYTHING, Selection
from ceevent_schemas.tables import kept_column


class OnChange(Enum):
    STOP = auto()
    FROM_NOW_ON = auto()
    REDO = auto()


@dataclass(frozen=True)
class Run:
    """What every wave of a run shares."""

    id: str
    output: str
    model: ModelRef
    options: ReadOptions
    kept_columns: tuple[str, ...] = ()
    selection: Selection = EVERYTHING


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]


def reading_digest(options: ReadOptions) -> str:
    return digest([options.text_field, options.id_field, options.date_field, options.encoding])


def settle(
    ledger: Ledger, model: ModelRef, options: ReadOptions, selection: Selection, on_change: OnChange
) -> Ledger:
    """The ledger entry that adopts these settings. Raises if they would be mixed in unasked."""
    settings: dict[str, Any] = {
        "model": model.id,
        "text-field": options.text_field.strip().lower(),
        "id-field": options.id_field.strip().lower(),
        "date-field": options.date_field.strip().lower(),
        "keep": ",".join(sorted(set(map(kept_column, options.keep)))),
        "types": ",".join(selection.types),
        "min-confidence": selection.min_confidence,
    }
    old = ledger.settings if ledger.settings and ledger.parts else settings
    if old != settings and on_change is OnChange.STOP:
        changes = "; ".join(
            f"--{name} was {old[name] or 'not given'} and is now {value or 'not given'}"
            for name, value in settings.items()
            if old[name] != value
        )
        raise UserError(
            f"the output was made with other settings ({changes}); add --from-now-on to use the "
            "new ones for new documents only, or --redo to extract all of documents/ again"
        )
    columns = [*(ledger.kept_columns if ledger.parts else ()), *map(kept_column, options.keep)]
    redoing = on_change is OnChange.REDO or (ledger.redoing and old == settings)
    return Ledger(settings, list(dict.fromkeys(columns)), redoing)


def parts_to_redo(ledger: Ledger) -> list[str]:
    current = digest(ledger.settings)
    stale = (name for name, part in ledger.parts.items() if part.settings != current)
    return sorted(stale) if ledger.redoing else []
