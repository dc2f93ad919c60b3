import numpy as np
import pytest

from ceevent_core import pointers
from ceevent_core.arrays import logit
from ceevent_core.mentions import Spans


def test_targets_decode_to_the_spans_that_made_them_nested_ones_too():
    spans, channel = Spans(np.array([1, 1, 2, 6]), np.array([2, 5, 4, 7])), np.array([2, 0, 1, 0])
    start, stop, _ = pointers.targets(spans, channel, np.ones(4), (8, 3))
    found, found_channel, probability = pointers.decode(
        logit(start), logit(stop), np.full(8, 8), 9, 0.5
    )
    assert found.key.tolist() == spans.key.tolist()
    assert found_channel.tolist() == channel.tolist()
    assert probability == pytest.approx(1, abs=1e-3)


def test_a_start_shares_its_probability_among_the_stops_up_to_the_limit():
    starts = logit(np.array([[0.8], [0], [0], [0]]))
    found, _, probability = pointers.decode(starts, np.zeros((4, 1)), np.full(4, 3), 9, 0.1)
    assert found.end.tolist() == [1, 2, 3]
    assert probability == pytest.approx([0.4, 0.2, 0.2])
