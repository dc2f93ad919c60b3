import pytest

from ceevent_core.decoding import read_text
from ceevent_core.errors import UserError

TEXT = "四川汶川發生地震，\r\n造成三人死亡。"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk", "gb18030", "big5"])
def test_text_comes_back_as_saved(tmp_path, encoding):
    (tmp_path / "a").write_bytes(TEXT.encode(encoding))
    assert read_text(tmp_path / "a") == TEXT


def test_errors_name_the_place(tmp_path):
    with pytest.raises(UserError, match=r"cannot read .*a: No such file"):
        read_text(tmp_path / "a")
    (tmp_path / "a").write_bytes(TEXT.encode() + b"\xff.")
    with pytest.raises(UserError, match="a, line 2: not valid utf-8"):
        read_text(tmp_path / "a")
