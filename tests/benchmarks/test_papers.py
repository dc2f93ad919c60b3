import runpy
import shutil
from pathlib import Path


def test_every_row_is_scored(reports_file, cilin, tmp_path, capsys):
    script = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "papers.py"))
    shutil.copy(reports_file, tmp_path / "train.jsonl")
    for split in ("dev", "test"):
        (tmp_path / f"{split}.jsonl").write_text(
            "\n".join(reports_file.read_text().split("\n")[:2])
        )
    script["main"]([str(tmp_path), "--thesaurus", str(cilin)])
    out = capsys.readouterr().out
    labels = [label for _, rows, _ in script["TABLES"].values() for label, _, _ in rows()]
    assert all(f"\n| {label}" in out for label in labels)
    assert "| Baseline | 100.0 / 100.0 / 100.0 |" in out
