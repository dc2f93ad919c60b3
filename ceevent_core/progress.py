"""Progress of long work: a bar on a terminal, plain lines in a log."""

import sys
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm

LOG_SECONDS = 30


class _LogLines(tqdm):
    monitor_interval = 0  # no thread that repeats the last line

    def display(self, msg: str | None = None, pos: int | None = None) -> None:
        print(self, file=sys.stderr, flush=True)

    def close(self) -> None:
        self.disable = True


def progress(items: Iterable[Any] | None, label: str, **options: Any) -> tqdm:
    """Takes tqdm's options. Work that ends quickly prints nothing."""
    if sys.stderr.isatty():
        return tqdm(items, label, leave=False, delay=1, **options)
    return _LogLines(items, label, ncols=0, mininterval=LOG_SECONDS, delay=LOG_SECONDS, **options)


def announce(step: str) -> None:
    tqdm.write(step, file=sys.stderr)
