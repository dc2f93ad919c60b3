"""The discourse-consistency pass that Li et al. apply after extraction (section 5.3)."""

import numpy as np

from ceevent_core.arrays import Array, groups, overlaps
from ceevent_core.ilp.constraints import Setting


def recover_repeated(setting: Setting, chosen: Array, margin: float) -> Array:
    """Adds each mention whose word has its type elsewhere in the discourse, if it was close.

    It must be within `margin` log-odds of being chosen, and clash with nothing better.
    """
    choices = setting.choices
    word = setting.parsed.hashes(choices.start, choices.end)
    label, _ = groups(setting.discourse, word, choices.type)
    added = ~chosen & np.isin(label, label[chosen]) & (choices.log_odds >= -margin)
    rank = np.where(chosen, np.inf, np.where(added, choices.log_odds, -np.inf))
    first, second = overlaps(choices.start, choices.end)
    added[np.where(rank[first] >= rank[second], second, first)] = False
    return chosen | added
