"""Maximum-entropy models over hashed features. scikit-learn fits them; applying one is a sum."""

import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ceevent_core.arrays import Array, logit

BITS = 20
_MIXER = np.uint64(0x9E3779B97F4A7C15)

Template = tuple[Array, ...]  # the columns whose values, together, make one feature of each row


def hashed(templates: Sequence[Template]) -> Array:
    """Feature numbers, by template and row."""
    features = np.empty((len(templates), len(templates[0][0])), np.int32)
    for index, columns in enumerate(templates):
        mixed = np.full(features.shape[1], index + 1, np.uint64) * _MIXER
        for column in columns:
            mixed = (mixed ^ mixed >> 29 ^ column.astype(np.uint64, copy=False)) * _MIXER
        features[index] = mixed >> 64 - BITS
    return features


class Linear:
    def __init__(self, path: Path) -> None:
        with np.load(path) as saved:
            features, weights, self._bias = saved["features"], saved["weights"], saved["bias"]
        self._weights = np.vstack([weights, np.zeros_like(self._bias)])
        self._row = np.full(2**BITS, len(features), np.int32)
        self._row[features] = np.arange(len(features))

    def log_odds(self, features: Array) -> Array:
        """Of each class against the rest, by row and class."""
        scores = np.tile(self._bias, (features.shape[1], 1))
        for template in features:
            scores += self._weights.take(self._row.take(template), axis=0)
        odds = np.exp(scores - scores.max(axis=1, keepdims=True), dtype=np.float64)
        return logit(odds / odds.sum(axis=1, keepdims=True))

    @staticmethod
    def fit(
        path: Path,
        features: Array,
        labels: Array,
        classes: int,
        *,
        strength: float,
        min_count: int = 1,
        weights: Array | None = None,
    ) -> None:
        """`strength` is scikit-learn's C. Features met fewer than `min_count` times are dropped."""
        from scipy.sparse import csr_array
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.linear_model import LogisticRegression

        used = np.flatnonzero(np.bincount(features.ravel()) >= min_count)
        table = np.zeros((len(used), classes), np.float32)
        bias = np.full(classes, -20, np.float32)  # for the classes that no row has
        seen = np.unique(labels)
        bias[seen] = 0
        if len(seen) > 1:
            offsets = np.arange(0, features.size + 1, len(features), dtype=np.int32)
            entries = np.ones(features.size, np.float32), features.T.ravel(), offsets
            matrix = csr_array(entries, shape=(len(labels), 2**BITS))[:, used]
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                model = LogisticRegression(C=strength, max_iter=150, tol=1e-6)
                model.fit(matrix, labels, weights)
            fitted = seen[-len(model.coef_) :]  # of two classes, only the second has weights
            table[:, fitted], bias[fitted] = model.coef_.T, model.intercept_
        kept = np.abs(table).max(axis=1) > 0.005
        rounded = table[kept].astype(np.float16).astype(np.float32)  # compresses by half
        np.savez_compressed(path, features=used[kept], weights=rounded, bias=bias)
