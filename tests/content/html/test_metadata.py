import json

import pytest

import didread
from didread.testing.pages import prose


def read(head):
    result = didread.parse(
        f"<!doctype html>{head}<h1>Heading</h1>{prose(3)}", url="https://harbour.example/"
    )
    return result.title, result.author, result.date, result.language


def linked(data):
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


def test_meta_tags():
    head = (
        '<html lang="en_GB"><title> The\nlight </title><meta name="Author" content="The keeper">'
        '<meta property="article:published_time" content="2024-03-09T23:30:00-05:00">'
    )
    assert read(head) == ("The light", "The keeper", "2024-03-09", "en-GB")


def test_linked_data_with_authors_by_reference():
    graph = [
        {"@type": "Comment", "author": "A visitor", "datePublished": "2025-01-01"},
        {"@type": "Article", "author": [{"@id": "#k"}, "Pilots"], "datePublished": "March 9, 2024"},
        {"@type": "Person", "@id": "#k", "name": "The keeper"},
    ]
    assert read(linked({"@graph": graph}))[1:3] == ("The keeper, Pilots", "2024-03-09")


@pytest.mark.parametrize(
    "head",
    [
        "<svg><title>Icon</title></svg>",
        '<html lang="{{ locale }}"><meta name="date" content="2024-13-45">',
        '<meta property="article:author" content="https://social.example/keeper">',
        '<script type="application/ld+json">{"author": </script>',
        linked([1, None, {"author": [[{}], {"name": 4}], "datePublished": {}, "@graph": 7}]),
    ],
)
def test_nothing_is_made_of_what_declares_nothing(head):
    assert read(head) == ("Heading", None, None, None)
