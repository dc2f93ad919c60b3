import io

import pytest

from ceevent_pipelines.readers import ReadOptions, Reject, read_documents


@pytest.fixture(scope="session")
def read():
    def read(name, content, **options):
        data = content.encode() if isinstance(content, str) else content
        return list(read_documents(io.BytesIO(data), name, ReadOptions(**options)))

    return read


@pytest.fixture(scope="session")
def outline(read):
    """Each document's text, and each reject's line and reason."""

    def outline(name, content, **options):
        return [
            (item.line, item.reason) if isinstance(item, Reject) else item.text
            for item in read(name, content, **options)
        ]

    return outline
