"""One contract for every store, the lease, and the job on a bucket."""

import io
import itertools
import json
import secrets
import time
from concurrent.futures import ThreadPoolExecutor

import pyarrow.parquet as pq
import pytest
from apache_beam.io.filesystem import FileMetadata
from apache_beam.io.localfilesystem import LocalFileSystem

from ceevent_core.store import find_model
from ceevent_pipelines.output.folder import OutputFolder, Step
from ceevent_pipelines.output.ledger import Ledger
from ceevent_pipelines.storage import lease, store_of
from ceevent_pipelines.storage.remote import use_options
from ceevent_pipelines.storage.store import FolderInUse

BEAM_OPTIONS = ["--no_auth"]
on_buckets = pytest.mark.parametrize("root", ["s3", "gs"], indirect=True)


@pytest.fixture(params=["disk", "s3", "gs"])
def root(request, tmp_path, monkeypatch):
    if request.param == "disk":
        return str(tmp_path / "新闻 [1]")
    request.getfixturevalue(f"{request.param}_server")
    use_options(BEAM_OPTIONS)
    monkeypatch.setattr(lease, "TERM_SECONDS", 1.0)
    return f"{request.param}://news/新闻 [{secrets.token_hex(4)}]"


def names(entries, root):
    return [entry.path.removeprefix(f"{root}/") for entry in entries]


def test_listing(root):
    store, pattern = store_of(root), root.replace("[", "[[]")
    for name in ("a/1.txt", "a/b/2.csv", "a/.hidden/3.txt", "ab/4.txt", "a.txt"):
        store.write(f"{root}/{name}", name.encode())
    assert names(store.files(f"{root}/a"), root) == ["a/1.txt", "a/b/2.csv"]
    assert [entry.size for entry in store.files(f"{root}/a.txt")] == [5]
    assert not store.exists(f"{root}/a.t")
    assert names(store.match(f"{pattern}/*.txt"), root) == ["a.txt"]
    assert names(store.match(f"{pattern}/a?"), root) == ["ab/4.txt"]
    assert set(names(store.match(f"{pattern}/**/*.txt"), root)) == {"a.txt", "a/1.txt", "ab/4.txt"}


def test_changes_can_be_repeated(root):
    store = store_of(root)
    for name in ("a/new", "ab/old", "a/other", "gone"):
        store.write(f"{root}/{name}", name.encode())
    for _ in range(2):
        store.move(f"{root}/a/new", f"{root}/ab/old")
        store.delete(f"{root}/gone")
        store.delete_folder(f"{root}/a")
    assert names(store.files(root), root) == ["ab/old"]
    assert store.read(f"{root}/ab/old") == b"a/new"


def test_the_lock_has_one_holder_at_a_time(root):
    store, path = store_of(root), f"{root}/lock"
    with store.lock(path) as confirm:
        with pytest.raises(FolderInUse), store.lock(path):
            pass
        confirm()
    with store.lock(path) as confirm:
        confirm()


@on_buckets
def test_one_of_several_heirs_gets_a_dead_jobs_lease(root):
    store, path = store_of(root), f"{root}/lock"
    store.write(path, json.dumps({"holder": "dead", "term": 0.5}).encode())

    def inherit(_):
        try:
            with store.lock(path):
                time.sleep(2)
                return True
        except FolderInUse:
            return False

    with ThreadPoolExecutor(3) as heirs:
        assert sum(heirs.map(inherit, range(3))) == 1


@on_buckets
def test_a_job_that_stood_still_touches_only_its_staging_folder(root, monkeypatch):
    monkeypatch.setattr(lease.Lease, "_keep_renewing", lambda self, done: None)
    store, orphan = store_of(root), OutputFolder(root)
    with orphan.locked():
        store.write(f"{orphan.staging('wave')}/events/late.parquet", b"")
        with OutputFolder(root).locked():
            pass
        before = set(store.files(root))
        with pytest.raises(FolderInUse):
            orphan.commit("wave", Ledger(finished={"late"}), [Step(["events/late.parquet"])])
    assert all("/staging/wave/" in entry.path for entry in set(store.files(root)) ^ before)

    # Even a manifest that was already on its way is not replayed.
    entry = "_ceevent/ledger/000000000.jsonl.gz"
    manifest = {"entry": entry, "steps": [Step([entry])]}
    store.write(f"{orphan.staging('wave')}/manifest.json", json.dumps(manifest).encode())
    with (heir := OutputFolder(root)).locked():
        assert heir.ledger.finished == set()


def rows(root, table):
    store = store_of(root)
    files = (io.BytesIO(store.read(entry.path)) for entry in store.files(f"{root}/events/{table}"))
    return [row for file in files for row in pq.read_table(file).to_pylist()]


@on_buckets
def test_two_nights_with_everything_in_a_bucket(root, nightly, articles, monkeypatch):
    store = store_of(root)
    for file in find_model("news").iterdir():
        store.write(f"{root}/news/{file.name}", file.read_bytes())
    local_output, remote_output = nightly.output, f"{root}/events"

    def attempt():
        nightly.output = remote_output
        options = ["--model", f"{root}/news", *BEAM_OPTIONS]
        return nightly.attempt(*options, inputs=[f"{root}/corpus/*.jsonl"])

    for night in (articles([1, 2]), articles([2, 3], seed=1)):
        store.write(f"{root}/corpus/today.jsonl", nightly.write("today.jsonl", night).read_bytes())
        nightly.output = local_output
        nightly.run()
        # A move is a copy and a delete: each attempt is cut off between the two, a little later.
        delete = type(store).delete
        for allowed in itertools.count(0, 2):
            calls = itertools.count()

            def cut_off(self, path, calls=calls, allowed=allowed, delete=delete):
                if next(calls) >= allowed:
                    raise OSError("connection lost")
                delete(self, path)

            with monkeypatch.context() as patch:
                patch.setattr(type(store), "delete", cut_off)
                if (outcome := attempt()).code != 1:
                    break
        assert (outcome.code, allowed > 0) == (0, True)

    store.move(f"{root}/corpus/today.jsonl", f"{root}/corpus/monday.jsonl")
    assert "Nothing new" in attempt().out
    nightly.output = local_output
    for table, key in (("documents", "doc_key"), ("events", "event_id")):
        assert sorted(row[key] for row in rows(root, table)) == nightly.column(table, key)


@pytest.mark.parametrize("root", ["s3"], indirect=True)
def test_a_missing_bucket_is_one_line(root, nightly):
    outcome = nightly.attempt(inputs=["s3://nonesuch/corpus"])
    assert (outcome.code, outcome.err.count("\n")) == (1, 1)
    assert "s3://nonesuch" in outcome.err


def test_any_beam_file_system_can_be_read(nightly, articles):
    class Mirror(LocalFileSystem):
        scheme = classmethod(lambda cls: "mirror")

        def _list(self, prefix):
            for file in super()._list(prefix.removeprefix("mirror://host")):
                yield FileMetadata(f"mirror://host{file.path}", file.size_in_bytes, 1.0)

        def _url_dirname(self, path):
            return path.rpartition("/")[0]

        def open(self, path, **options):
            return super().open(path.removeprefix("mirror://host"), **options)

    nightly.write("新闻 [1]/a.jsonl", articles([1]))
    nightly.write("b.jsonl", articles([2]))
    mirror = f"mirror://host{nightly.corpus}"
    assert nightly.run(inputs=[f"{mirror}/新闻 [1]"])["documents"] == 1
    assert nightly.run(inputs=[f"{mirror}/*.jsonl"])["documents"] == 1
    nightly.output = f"{mirror}/out"
    assert "cannot write" in nightly.attempt().err
