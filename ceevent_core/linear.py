"""Linear models over hashed features. scikit-learn fits them; applying one is a sum."""

import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ceevent_core.arrays import Array, logit

BITS = 20
_MIXER = np.uint64(0x9E3779B97F4A7C15)

Template = tuple[Array, ...]  # the columns whose values, together, make one feature of each row


def mixed(templates: Sequence[Template], first: int = 0) -> Array:
    """64-bit feature numbers, by template and row. Templates are numbered from `first`."""
    features = np.empty((len(templates), len(templates[0][0])), np.uint64)
    for index, (row, columns) in enumerate(zip(features, templates, strict=True), first + 1):
        row[:] = index * int(_MIXER) % 2**64
        for column in columns:
            row ^= row >> 29
            row ^= column.astype(np.uint64, copy=False)
            row *= _MIXER
    return features


def hashed(templates: Sequence[Template], first: int = 0) -> Array:
    """Feature numbers small enough to index a table."""
    return (mixed(templates, first) >> 64 - BITS).astype(np.int32)


def hashed_rows(values: Array) -> Array:
    """Like `hashed`, in a few steps however many templates there are: each row is one."""
    numbered = values.astype(np.uint64) << 8 | np.arange(len(values), dtype=np.uint64)[:, None]
    return (numbered * _MIXER >> 64 - BITS).astype(np.int32)


class Linear:
    def __init__(self, path: Path) -> None:
        with np.load(path) as saved:
            features, weights, self._bias = saved["features"], saved["weights"], saved["bias"]
        self._weights = np.vstack([weights, np.zeros_like(self._bias)])
        self._row = np.full(2**BITS, len(features), np.int32)
        self._row[features] = np.arange(len(features))

    def sums(self, features: Array) -> Array:
        """The features' weights, by row and class."""
        scores = np.zeros((features.shape[1], len(self._bias)), np.float32)
        for template in features:
            scores += self._weights.take(self._row.take(template), axis=0)
        return scores

    def likeliest(self, features: Array) -> Array:
        weights = self._weights.take(self._row.take(features), axis=0)
        return (weights.sum(axis=0) + self._bias).argmax(axis=1)

    def log_odds(self, features: Array, shared: Array | float = 0) -> Array:
        """Of each class against the rest, by row and class. `shared` is other features' `sums`."""
        scores = self.sums(features) + shared + self._bias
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
        svm: bool = False,
    ) -> None:
        """`strength` is scikit-learn's C. Features met fewer than `min_count` times are dropped.

        With `svm`, it is a linear SVM of two classes, whose margins stand in for log-odds.
        """
        from scipy.sparse import csr_array
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.linear_model import LogisticRegression
        from sklearn.svm import LinearSVC

        labels = labels.astype(int)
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
                model = (
                    LinearSVC(C=strength, random_state=0)
                    if svm
                    else LogisticRegression(C=strength, max_iter=150, tol=1e-6)
                )
                model.fit(matrix, labels, weights)
            fitted = seen[-len(model.coef_) :]  # of two classes, only the second has weights
            table[:, fitted], bias[fitted] = model.coef_.T, model.intercept_
        kept = np.abs(table).max(axis=1, initial=0) > 0.005
        rounded = table[kept].astype(np.float16).astype(np.float32)  # compresses by half
        np.savez_compressed(path, features=used[kept], weights=rounded, bias=bias)
