from pathlib import Path


def test_the_example_in_the_docs_runs():
    page = (Path(__file__).parents[2] / "docs/backends/kit.md").read_text(encoding="utf-8")
    names = {}
    exec(page.partition("```python\n")[2].partition("```")[0], names)
    assert names["guilty"].name == "combine"
