"""The pages in a real browser."""

import re
import shutil
from dataclasses import replace

import pytest
from playwright.sync_api import sync_playwright

from derivations.reporting.audit_page import to_html
from derivations.reporting.notebook import to_fragment
from derivations.reporting.report import render
from derivations.results import Results
from derivations.verdict import Verdict

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="no Chromium on PATH")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=CHROMIUM) as launched:
        yield launched


@pytest.fixture
def tab(browser):
    """A new one for each test, so that no late event of one test reaches the next."""
    with browser.new_page(offline=True) as page:
        yield page


@pytest.fixture
def visit(tab, tmp_path):
    """Opens a page. Afterwards it must have asked for nothing else, and the browser must have had no complaint."""
    file, events = tmp_path / "page.html", []
    tab.on("request", lambda request: events.append(request.url))
    tab.on("console", lambda line: events.append(line.text))

    def open_page(html, width=1000, **media):
        file.write_text(html, encoding="utf-8")
        tab.set_viewport_size({"width": width, "height": 1400})
        tab.emulate_media(**{"media": "screen", "color_scheme": "light"} | media)
        tab.goto(file.as_uri())
        tab.evaluate("document.fonts.ready.then(() => {})")  # the layout changes as they arrive
        return tab

    yield open_page
    assert {event for event in events if not event.startswith("data:")} == {file.as_uri()}


@pytest.fixture(scope="module")
def report_page(report, results):
    return render(report, results)["report.html"]


def lightness(page, selector, name):
    colour = page.locator(selector).first.evaluate(f"element => getComputedStyle(element).{name}")
    return sum(map(int, re.findall(r"\d+", colour)[:3])) / 765


def test_nothing_overflows_a_phone(visit, report_page, audited):
    wide = r"\frac{" + "x + " * 80 + "1}{2}"
    audit = audited(f"So $p = {wide}$ {'w' * 200} $$q = {wide}$$", ("p", wide), ("q", wide), path="long/" * 40)
    for html in (report_page, to_html(audit)):
        assert visit(html, width=360).evaluate("document.documentElement.scrollWidth") == 360


def test_formulas_are_typeset_in_the_embedded_font(visit, report_page):
    page = visit(report_page)
    loaded = page.evaluate(
        "document.fonts.ready.then(s => [...s].filter(f => f.status == 'loaded').map(f => f.family))"
    )
    assert any("STIX Math" in family for family in loaded)
    top, bottom = (part.bounding_box() for part in page.locator("mfrac").first.locator("> *").all())
    assert top["y"] + top["height"] < bottom["y"]


@pytest.mark.parametrize(("media", "dark"), [("screen", True), ("print", False)])
def test_figures_follow_dark_mode_but_not_onto_paper(visit, report_page, media, dark):
    page = visit(report_page, color_scheme="dark", media=media)
    assert (lightness(page, "body", "backgroundColor") < 0.2) == dark
    assert (lightness(page, "svg g[style*='--ink']", "fill") > 0.8) == dark


def test_each_mark_stands_over_the_sign_of_its_step(visit, results):
    page = visit(to_html(results))
    rows = page.locator(".sheet mtr").all()
    assert [row.locator("mover .mark").get_attribute("aria-label") for row in rows] == [
        "supported, line 6",
        "refuted, line 7",
    ]
    assert len(set(page.locator(".sheet .mark").all_inner_texts())) == len(Verdict)
    rows[1].locator(".mark").click()
    assert "a^2 + 2ab + b^2" in page.locator(":popover-open").inner_text()


def test_the_keyboard_reaches_the_filter_a_finding_and_its_evidence(visit, results):
    page = visit(to_html(results))
    assert page.locator(".sheet > :is(p, .display):visible").count() == 4
    for key in ("Tab", "ArrowRight"):
        page.keyboard.press(key)
    assert page.locator(".sheet > :is(p, .display):visible").count() == page.locator(".finding:visible").count() == 1
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    page.wait_for_selector(".mark:focus")  # following the link moves the focus, and takes its own time
    page.keyboard.press("Enter")
    assert "refuted" in page.locator(":popover-open").inner_text()
    page.keyboard.press("Escape")
    assert page.locator(":popover-open").count() == 0


def test_several_files_get_an_index_that_the_filter_narrows(visit, results):
    other = replace(results.steps[0], path="other.md")
    page = visit(to_html(Results((*results.steps, other), (), results.texts)))
    assert page.locator("#index a").all_inner_texts() == ["notes.md", "other.md"]
    assert page.locator(".sheet .mark").count() == 8
    page.locator(".filter label", has_text="refuted").click()
    assert page.locator("#index a:visible").all_inner_texts() == ["notes.md"]


@pytest.mark.parametrize("write", [to_html, to_fragment])
def test_text_from_a_document_stays_text(visit, hostile, write):
    page = visit(write(hostile))
    assert page.locator("script, img, [src], [onerror], [onfocus], [style], [href]:not([href^='#'])").count() == 0
    assert page.evaluate("window.hacked") is None
    text = page.locator("body").inner_text()
    assert "<script>window.hacked=1</script>" in text
    assert not {"\x1b", "\u202e"} & set(text)


def test_the_policy_would_stop_a_script_that_got_through(tab, results):
    tab.set_content(to_html(results).replace("</main>", "<script>window.hacked = 1</script></main>"))
    assert tab.evaluate("window.hacked") is None
