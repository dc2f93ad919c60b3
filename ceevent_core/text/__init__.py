"""From the user's texts to arrays of normalized characters, cut into sentences and discourses."""

from ceevent_core.text.parsed import Parsed
from ceevent_core.text.segment import parse

__all__ = ["Parsed", "parse"]
