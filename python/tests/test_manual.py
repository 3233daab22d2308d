"""The Python of the manual runs as written. The blocks of one page share their variables."""

import doctest
import re
from pathlib import Path

import ferz
import pytest

ROOT = Path(__file__).parents[2]
PAGES = {
    page: blocks
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    if (blocks := re.findall(r"^```python\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE))
}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert any("assert" in block for block in PAGES[page])
    exec(compile("".join(PAGES[page]), page.name, "exec"), {})


def test_the_package_docstring_runs():
    assert doctest.testmod(ferz) == (0, 5)
