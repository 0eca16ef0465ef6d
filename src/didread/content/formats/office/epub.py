"""An EPUB book. Its chapters are HTML, and are read as HTML is."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from urllib.parse import unquote

from didread.content.formats.detect import as_html
from didread.content.formats.office.reading import Reading, Refused, attribute
from didread.content.formats.texts import decode
from didread.content.html.page import fragment_as_markdown
from didread.values.codes import Code


def blocks(reading: Reading) -> Iterator[str]:
    root = attribute(reading.tree("META-INF/container.xml").find(".//{*}rootfile"), "full-path")
    if not root:
        is_locked = "encrypted-package" in reading.archive.namelist()  # as LibreOffice saves one
        raise Refused(Code.ENCRYPTED if is_locked else Code.UNSUPPORTED_TYPE)
    package, folder = reading.tree(root), posixpath.dirname(root)
    files = {
        item.get("id"): posixpath.normpath(posixpath.join(folder, unquote(item.get("href", ""))))
        for item in package.iter("{*}item")
    }
    locks = reading.tree("META-INF/encryption.xml").iter("{*}CipherReference")
    locked = {unquote(lock.get("URI", "")) for lock in locks}
    if title := " ".join((package.findtext(".//{*}title") or "").split()):
        yield f"# {title}"
    for name in dict.fromkeys(files.get(e.get("idref"), "") for e in package.iter("{*}itemref")):
        if name in locked:
            raise Refused(Code.ENCRYPTED)
        markup = decode(reading.part(name), None)
        reading.left_out["missing chapter"] += not markup
        reading.left_out["picture"] += markup.count("<img ")
        yield fragment_as_markdown(as_html(markup), "")
