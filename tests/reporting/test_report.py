import re
from dataclasses import replace
from xml.etree import ElementTree

import matplotlib
import pytest
from markdown_it import MarkdownIt

from derivations.reporting.exhibits import exhibits
from derivations.reporting.figures import to_svg
from derivations.reporting.notebook import to_fragment
from derivations.reporting.report import render
from derivations.results import Results
from derivations.verdict import Comparison, Figure, Measurement, Series


@pytest.fixture(scope="module")
def files(report):
    return render(report)


def test_a_figure_is_a_file_beside_the_markdown(files):
    assert sorted(files) == [
        "figures/distance-map.svg",
        "report-versions.txt",
        "report.html",
        "report.json",
        "report.md",
    ]
    assert "](figures/distance-map.svg)" in files["report.md"]
    assert ElementTree.fromstring(files["figures/distance-map.svg"]).tag.endswith("svg")


def test_the_bytes_depend_on_the_report_alone(report, files):
    with matplotlib.rc_context({"lines.markeredgewidth": 9, "svg.fonttype": "none"}):
        assert render(report) == files


def test_the_versions_of_libraries_stand_in_one_file_alone(report, files):
    elsewhere = render(replace(report, libraries={"Python": "3.99.1"}))
    assert [name for name in files if files[name] != elsewhere[name]] == ["report-versions.txt"]
    assert "Python 3.99.1" in elsewhere["report-versions.txt"].splitlines()


@pytest.mark.parametrize("scale", ["linear", "log"])
def test_the_last_bits_of_the_data_leave_no_mark_on_a_figure(scale):
    def drawn(factor):
        series = Series("", (1 * factor, 2, 7 / factor), (3 * factor, 0.1 / factor, 5), "points")
        return to_svg(Figure("", "", "x", "y", (series,), scale, scale, equal_axes=True))

    assert drawn(1) == drawn(1 + 1e-13) == drawn(1 - 1e-13) != drawn(1.01)


def test_a_narrow_miss_is_shown_with_the_digits_that_make_it_one():
    miss = Measurement("", 1, 1.000000000003, 0.999999999999, 1.000000000001)
    [shown] = exhibits([Comparison("one run", "", 0, (miss,))])
    assert shown.rows == (("", "1", "1.000000000003", "0.999999999999 to 1.000000000001", False),)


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
