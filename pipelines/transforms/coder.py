"""How batches travel between workers."""

import io
import pickle
from typing import Any

import pyarrow as pa
from apache_beam.coders import Coder

_COMPRESSED = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)


class BatchCoder(Coder):
    """Pickle, with Arrow tables compressed: a runner holds a whole shuffle in memory or on disk."""

    def encode(self, value: Any) -> bytes:
        data = io.BytesIO()
        pickler = pickle.Pickler(data, pickle.HIGHEST_PROTOCOL)
        pickler.dispatch_table = {pa.Table: _pack}
        pickler.dump(value)
        return data.getvalue()

    def decode(self, encoded: bytes) -> Any:
        return pickle.loads(encoded)

    def estimate_size(self, value: Any) -> int:
        # Beam asks at every step, for its statistics, and by default encodes the value to answer.
        return value.nbytes


def _pack(rows: pa.Table) -> tuple[Any, ...]:
    data = pa.BufferOutputStream()
    with pa.ipc.new_stream(data, rows.schema, options=_COMPRESSED) as stream:
        stream.write_table(rows)
    return _unpack, (data.getvalue().to_pybytes(),)


def _unpack(data: bytes) -> pa.Table:
    return pa.ipc.open_stream(data, options=pa.ipc.IpcReadOptions(use_threads=False)).read_all()
