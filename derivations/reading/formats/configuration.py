"""Macros in the settings of MathJax, KaTeX, MyST and Pandoc, whether these are YAML, TOML or JavaScript."""

import re

from derivations.reading.macros import Macros, define, define_all

_SECTION = re.compile(r"(?i)\bmacros\b[\"']?\s*[:=\]]|^math\s*:", re.MULTILINE)
_ENTRY = re.compile(
    r"""(?<![\w\\])["']?\\{0,2}(?P<name>[A-Za-z]+)["']?[ \t]*[:=][ \t]*\[?[ \t]*"""
    r"""(?:"(?P<double>(?:[^"\\\n]|\\.)*)"|'(?P<single>[^'\n]*)'|(?P<bare>\\.*))"""
)


def define_configured(settings: str, macros: Macros) -> None:
    define_all(re.sub(r"\\\\(?=[A-Za-z])", r"\\", settings), macros)
    section = _SECTION.search(settings)
    for entry in _ENTRY.finditer(settings, section.end()) if section else ():
        body = re.sub(r"\\\\(?=\S)", r"\\", entry["double"] or entry["single"] or entry["bare"] or "")
        if "\\" in body or "#" in body or "\\" in entry[0]:
            count = max(re.findall(r"#([1-9])", body), default="0")
            define(rf"\newcommand\{entry['name']}[{count}]{{{body}}}", macros)
