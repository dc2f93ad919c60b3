import shutil

import pytest
from playwright.sync_api import sync_playwright

from ceevent_pipelines.cli import main

MARKUP = '</script><img src=x onerror="document.title=1"><!--<script>${data}'
RECORDS = [
    {"id": MARKUP, "text": f"😀{MARKUP}。青川县发生地震，造成3人死亡。", "date": "2026-01-05"},
    {"id": "fire", "text": "一家仓库发生火灾，未造成人员死亡。", "date": "2026-01-07"},
    {"id": "long", "text": "今天天气很好。" * 2000 + "警方逮捕了两名嫌疑人。"},
    {"id": "quiet", "text": "今天天气很好。"},
    f'{{"text": {MARKUP}',
]


@pytest.fixture(scope="module")
def browser():
    if not (path := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def review(browser, nightly, tmp_path):
    """Opens the page, and fails if it raises or asks for anything else."""
    page, path, faults = browser.new_page(), tmp_path / "page.html", []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: request.url == path.as_uri() or faults.append(request.url))

    def open_(records, *options):
        nightly.write("a.jsonl", records)
        nightly.run()
        assert main(["review", str(nightly.output), "--output", str(path), *options]) == 0
        page.goto(path.as_uri())
        return page

    yield open_
    assert not faults


def texts(page, selector):
    return sorted(page.locator(selector).all_text_contents())


def test_the_page_shows_events_and_rejects_and_markup_stays_text(review, nightly):
    page = review(RECORDS)
    assert texts(page, "mark") == nightly.column("events", "trigger")
    assert {"青川县", "3人"} <= set(texts(page, "u"))
    assert texts(page, "mark.negated") == ["死亡"]
    assert RECORDS[0]["text"] in texts(page, ".text")
    assert RECORDS[-1] in texts(page, "#rejects td")
    assert page.locator("img").count() == 0
    assert page.locator("#by-period .bar").count() == 3
    assert len(texts(page, "article")) == 4


def test_filters_and_search_narrow_the_counts_and_the_documents(review):
    page = review(RECORDS)
    page.get_by_role("button", name="Life.Die").click()
    assert texts(page, "mark") == ["死亡", "死亡"]
    assert {"1 actual", "1 negated"} <= set(texts(page, "#legend span"))
    page.select_option("[name=status]", "negated")
    assert texts(page, ".text") == [RECORDS[1]["text"]]
    page.select_option("[name=status]", "")
    page.get_by_label("Search").fill("青川")
    assert texts(page, ".text") == [RECORDS[0]["text"]]


def test_a_sample_is_called_one_and_the_plots_count_everything(review, nightly, articles):
    page = review(articles(range(40)), "--documents", "3")
    assert page.locator("article").count() == 3
    assert "a sample of the 40 documents" in page.text_content("#sample-note")
    assert f"{len(nightly.rows('events'))} mentions" in page.text_content("#totals")


def test_the_command_can_select_too(review):
    page = review(RECORDS, "--contains", "仓库", "--types", "disaster")
    assert texts(page, "mark") == ["火灾"]


def test_a_folder_without_events_gives_a_page(review):
    assert "0 mentions" in review(RECORDS[3:4]).text_content("#totals")


def test_only_an_earlier_page_is_replaced(nightly, articles, tmp_path):
    nightly.write("a.jsonl", articles([1]))
    nightly.run()
    command = ["review", str(nightly.output), "--output", str(path := tmp_path / "a.html")]
    assert [main(command), main(command)] == [0, 0]
    path.write_text("mine")
    assert (main(command), path.read_text()) == (2, "mine")
