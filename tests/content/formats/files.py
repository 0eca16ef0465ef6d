"""Small documents, written by hand."""

import io
import zipfile

from didread.content.parsing import examine

RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
SPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'
)


def read(body, kind="application/octet-stream", deadline=None):
    """In this process, where a test can change a limit."""
    url = "https://site.example/file"
    return examine(body, url, url, 200, {"content-type": kind}, deadline).result


def saved(document, *arguments, **options):
    document.save(file := io.BytesIO(), *arguments, **options)
    return file.getvalue()


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def at(x, y, words, size=11, font="F1"):
    return f"BT /{font} {size} Tf {x} {y} Td ({words}) Tj ET\n"


def rows_at(rows, xs=(72, 200, 320), pitch=16):
    cells = (
        (x, 700 - pitch * n, c) for n, row in enumerate(rows) for x, c in zip(xs, row, strict=False)
    )
    return "".join(at(*cell) for cell in cells if cell[2])


def stream(content, keys=""):
    return f"<<{keys}/Length {len(content)}>>\nstream\n{content}\nendstream"


def drawn(content, *, fonts="", resources="", page="", root="", more=()):
    """A PDF of one page, in which /F1 is Helvetica and /FC Courier. `more` are numbered from 5."""
    face = "<</Type/Font/Subtype/Type1/BaseFont/{}/Encoding/WinAnsiEncoding>>".format
    fonts = f"/Font<</F1{face('Helvetica')}/FC{face('Courier')}{fonts}>>"
    objects = [
        f"<</Type/Catalog/Pages 2 0 R{root}>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R"
        f"/Resources<<{fonts}{resources}>>{page}>>",
        stream(content),
        *more,
    ]
    body = "".join(f"{n} 0 obj\n{each}\nendobj\n" for n, each in enumerate(objects, 1))
    return f"%PDF-1.7\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode("latin-1")


def run(words, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{words}</w:t></w:r>'


def paragraph(*runs, look=""):
    return f"<w:p><w:pPr>{look}</w:pPr>{''.join(runs)}</w:p>"


def docx(*blocks, **parts):
    links = "".join(
        f'<Relationship Id="{name}" Type="{RELATIONS}/{name}" Target="{name}.xml"/>'
        for name in parts
    )
    space = "http://schemas.openxmlformats.org/package/2006/relationships"
    parts["document"] = f"<w:body>{''.join(blocks)}</w:body>"
    members = {f"word/{n}.xml": f"<w:{n} {SPACES}>{xml}</w:{n}>" for n, xml in parts.items()}
    related = f'<Relationships xmlns="{space}">{links}</Relationships>'
    members["word/_rels/document.xml.rels"] = related
    return zipped({"[Content_Types].xml": "<Types/>", **members})
