"""Auditing a transcript file, and finding such files."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

from didread.checking.levels import Levels
from didread.errors import UsageError
from didread.transcripts import conversation, files, formats
from didread.transcripts.conversation import Audited
from didread.transcripts.files import NotAudited
from didread.transcripts.grading.purposes import ToolNames


def audit(
    path: str | os.PathLike[str], tools: ToolNames | None = None, *, levels: Levels | None = None
) -> Iterator[Audited]:
    """Check each answer in a transcript. Raises `UsageError` for a file that is not one.

    A turn with a call that cannot be read gets no verdict: `NotAudited` follows the others.
    """
    try:
        yield from conversation.answers(formats.steps_in(Path(path)), tools or ToolNames(), levels)
    except NotAudited as error:
        raise NotAudited(f"{path} was not audited: {error}.") from None
    except UsageError as error:
        raise UsageError(f"Cannot audit {path}: {error}.") from None


def transcripts_in(folder: str | os.PathLike[str]) -> Iterator[Path]:
    """The files at any depth that may be transcripts. A sub-agent's goes with its session's."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(
            name
            for name in folders
            if name not in (".git", "node_modules")
            and not (name == "subagents" and Path(f"{parent}.jsonl").is_file())
        )
        found = (Path(parent, name) for name in sorted(names) if files.may_be_a_transcript(name))
        yield from (path for path in found if path.is_file())
