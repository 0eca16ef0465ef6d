"""One office file as it is being read: its parts, and what has been left out."""

from __future__ import annotations

import io
import posixpath
import re
import zipfile
from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from didread.text.words import count
from didread.values.codes import Code

# The parts that are never read: pictures, sound, video, fonts and embedded files.
MEDIA = re.compile(
    r"^(?:word|ppt|xl)/(?:media|fonts|embeddings)/"
    r"|\.(?:png|jpe?g|gif|bmp|tiff?|webp|[ew]mf|mp[34]|m4[av]|wav|mov|avi|[ot]tf|woff2?)$",
    re.IGNORECASE,
)


class Refused(Exception):
    def __init__(self, code: Code) -> None:
        self.code = code


class Reading:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self.left_out: Counter[str] = Counter()  # by a noun for the thing
        self.remarks: list[str] = []

    @property
    def note(self) -> str:
        things = ", ".join(count(number, noun) for noun, number in (+self.left_out).items())
        return " ".join([f"Not read: {things}."] * bool(things) + list(dict.fromkeys(self.remarks)))

    @cached_property
    def archive(self) -> zipfile.ZipFile:
        return zipfile.ZipFile(io.BytesIO(self.data))

    def part(self, name: str) -> bytes:
        """Empty if there is none."""
        return self.archive.read(name) if name in self.archive.NameToInfo else b""

    def tree(self, name: str) -> Any:
        from lxml import etree

        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        return etree.fromstring(self.part(name) or b"<none/>", parser)

    def related(self, name: str) -> dict[str, tuple[str, str]]:
        """The kind and the name of each part that this one refers to, by the reference's id."""
        folder, file = posixpath.split(name)
        return {
            link.get("Id"): (
                link.get("Type", "").rpartition("/")[2],
                posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/"),
            )
            for link in self.tree(posixpath.join(folder, "_rels", f"{file}.rels"))
        }

    def rewritten(self, trees: Mapping[str, Any]) -> bytes:
        """The package with these parts changed, and with its media emptied."""
        from lxml import etree

        with zipfile.ZipFile(copy := io.BytesIO(), "w") as target:
            for name in self.archive.NameToInfo:
                if name in trees:
                    target.writestr(name, etree.tostring(trees[name], encoding="utf-8"))
                else:
                    target.writestr(name, b"" if MEDIA.search(name) else self.part(name))
        return copy.getvalue()


def local(element: Any) -> str:
    """Its name without the namespace, of which each format has a strict and a usual one."""
    return str(element.tag).rpartition("}")[2]


def attribute(element: Any, name: str) -> str | None:
    if element is None:
        return None
    return next((v for k, v in element.items() if k.rpartition("}")[2] == name), None)
