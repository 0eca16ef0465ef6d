"""Rewrites the manual's generated tables from the code. A test fails when they are stale."""

import re
from dataclasses import fields
from pathlib import Path

from didread import __version__
from didread.checking import verdict
from didread.config.settings import Settings
from didread.values import codes

DOCS = Path(__file__).parents[1] / "docs"
_GENERATED = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def code_rows():
    yield "Code", "Status", "Whose doing", "The model is told"
    for code, (status, fault, sentence) in codes.MEANINGS.items():
        yield (
            f"`{code}`",
            f"`{status}`",
            fault,
            sentence if sentence[0].isupper() else f"… {sentence}",
        )


def finding_rows():
    yield "Kind", "Level", "When"
    for kind, meaning in verdict.MEANINGS.items():
        yield f"`{kind}`", meaning.level, meaning.when


def setting_rows():
    yield "Setting", "Default", "Meaning"
    for field in fields(Settings):
        value = getattr(Settings(), field.name)
        spelled = ", ".join(value) if isinstance(value, tuple) else str(value).removesuffix(".0")
        spelled = spelled.lower() if isinstance(value, bool) else spelled
        default = "none" if value in (None, (), {}) else f"`{spelled}`"
        yield f"`{field.name}`", default.replace(__version__, "VERSION"), field.metadata["meaning"]


def refreshed(page: str) -> str:
    def table(place):
        tables = {"codes": code_rows, "findings": finding_rows, "settings": setting_rows}
        head, *rows = (f"| {' | '.join(row)} |\n" for row in tables[place[2]]())
        rule = "|---" * (head.count("|") - 1) + "|\n"
        return "".join((place[1], head, rule, *rows, place[3]))

    return _GENERATED.sub(table, page)


if __name__ == "__main__":
    for path in DOCS.glob("*.md"):
        path.write_text(refreshed(path.read_text(encoding="utf-8")), encoding="utf-8")
