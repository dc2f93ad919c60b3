"""Beam transforms, the job and the command line."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ceevent_pipelines.transforms import ExtractEvents

__all__ = ["ExtractEvents"]


def __getattr__(name: str) -> Any:
    """Defers Beam's import, which takes seconds and which most commands do not need."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.transforms"), name)
