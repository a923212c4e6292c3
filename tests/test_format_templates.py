import runpy
from pathlib import Path

formatted = runpy.run_path(str(Path(__file__).parents[1] / "tools" / "format_templates.py"))["formatted"]
WORDS = "some words " * 9


def test_a_long_row_is_broken_between_its_cells_and_only_once():
    result = formatted(f"  <tr><td>{WORDS}</td><td><b>{WORDS}</b></td></tr>")
    assert max(map(len, result.splitlines())) <= 120
    assert "".join(line.strip() for line in result.splitlines()) == f"<tr><td>{WORDS}</td><td><b>{WORDS}</b></td></tr>"
    assert formatted(result) == result


def test_messages_values_and_verbatim_text_are_never_broken():
    for kept in (
        f"{{% blocktranslate %}}{WORDS * 2}{{% endblocktranslate %}}",
        f'="{WORDS * 2}"',
        f'<p class="verbatim">{WORDS * 2}</p>',
    ):
        assert kept in formatted(f"before {kept} after")
