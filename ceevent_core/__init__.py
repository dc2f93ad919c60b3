"""Chinese event extraction as a library, free of Beam."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ceevent_core.errors import UserError
    from ceevent_core.model import Model, load_model
    from ceevent_core.records import Argument, Event

__all__ = ["Argument", "Event", "Model", "UserError", "load_model"]

DEFAULT_MODEL = "news"

# Imported on use, so that `ceevent --help` does not wait for numpy.
_MODULES = dict(zip(__all__, ["records", "records", "model", "errors", "model"], strict=True))


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
