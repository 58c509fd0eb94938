import re
from dataclasses import replace
from xml.etree import ElementTree

import matplotlib
import pytest
from markdown_it import MarkdownIt

from derivations.reporting.notebook import to_fragment
from derivations.reporting.report import render
from derivations.results import Results


@pytest.fixture(scope="module")
def files(report):
    return render(report)


def test_a_figure_is_a_file_beside_the_markdown(files):
    assert sorted(files) == ["figures/distance-map.svg", "report.html", "report.json", "report.md"]
    assert "](figures/distance-map.svg)" in files["report.md"]
    assert ElementTree.fromstring(files["figures/distance-map.svg"]).tag.endswith("svg")


def test_the_bytes_depend_on_the_report_alone(report, files):
    with matplotlib.rc_context({"lines.markeredgewidth": 9, "svg.fonttype": "none"}):
        assert render(report) == files


@pytest.mark.parametrize("name", ["report.html", "report.md"])
def test_findings_come_first_and_worst_first_and_the_seed_last(files, name):
    expected = ("Wrong results", "The square", "Corrected", "Why it matters", "Slips of notation", "Missing conditions")
    places = [files[name].index(text) for text in (*expected, "Algebra", "3" * 50, "0.3301 to 0.3366", "seed 7")]
    assert places == sorted(places)


def test_within_a_grade_the_weightier_finding_leads(report):
    [section] = report.sections
    entries = tuple(replace(section.entries[2], title=f"Weight {weight}", weight=weight) for weight in (0, 5))
    page = render(replace(report, sections=(replace(section, entries=entries),)))["report.md"]
    assert page.index("Weight 5") < page.index("Weight 0")


def test_every_link_of_the_page_has_one_target(report, results):
    page = render(report, results)["report.html"]
    ids = re.findall(r' id="([^"]+)"', page)
    assert len(ids) == len(set(ids))
    assert set(re.findall(r'(?:href="#|popovertarget="|url\(#)([^")]+)', page)) <= set(ids)
    assert page.count("<aside popover") == len(results.steps)


def test_the_markdown_parses_as_meant(files):
    parser = MarkdownIt("gfm-like", {"linkify": False})
    formulas = [token.content for token in parser.parse(files["report.md"]) if token.info == "math"]
    assert "(a+b)^2 = a^2 + b^2\n" in formulas
    assert not re.search(r"\\operatorname|&=&", "".join(formulas))
    page = parser.render(files["report.md"])
    assert r"$<code>\vert D\vert = 1/4</code>$</td>" in page
    assert "a_i is *not* emphasis" in page


def test_a_notebook_shows_a_few_steps_whole_and_of_many_the_findings(results):
    few, many = to_fragment(results), to_fragment(Results(results.steps * 12))
    assert "<math>" in few
    assert few.count('class="finding') == 7
    assert 'class="finding proved' not in many
    assert "And 4 more findings" in many
