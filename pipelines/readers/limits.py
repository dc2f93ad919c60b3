"""Past these, input is rejected: they bound the memory and time that one record can cost."""

from ceevent_pipelines.readers.records import Reason, Unusable

DOCUMENT_CHARACTERS = 2_000_000
RECORD_CHARACTERS = 16_000_000  # JSON may spend six on each character of a document
NESTING = 100
# Text inflates 3 to 10 times. The ratio is judged on whole blocks, so small files always pass.
INFLATION = 200
INFLATION_BLOCK = 16 << 20


def oversized_record(raw: str) -> tuple[str, Unusable]:
    detail = f"the record is longer than {RECORD_CHARACTERS:,} characters; only its start is kept"
    return raw[:1000], Unusable(Reason.TOO_LARGE, detail)


def check_inflation(packed: int, inflated: int) -> None:
    if inflated >= INFLATION_BLOCK and inflated > INFLATION * packed:
        raise Unusable(
            Reason.TOO_LARGE,
            f"the file inflates more than {INFLATION} times; if that is meant, store it unpacked",
        )
