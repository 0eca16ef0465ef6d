import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from didread.text import untrusted_json

# In a process of its own, since a failure here is a crash.
DEEP_INPUTS = """
import sys
sys.setrecursionlimit(100_000)  # as importing the wallet libraries does
import didread
from didread.text.untrusted_json import Loose
from didread.testing.pages import ARTICLE

deep = b"[" * 90_000
page = b'<script type="application/ld+json">%b</script>%b' % (deep, ARTICLE)
assert didread.parse(page, url="https://a.test/").status == "ok"
for kind, body in [("json", deep), ("xml", b"<a>" * 90_000), ("rss+xml", b"<rss>" * 90_000)]:
    didread.parse(body, url="https://a.test/", headers={"content-type": f"application/{kind}"})
Loose.parse(deep)
"""


def test_deep_nesting_cannot_end_a_process_whose_recursion_limit_was_raised():
    assert subprocess.run([sys.executable, "-c", DEEP_INPUTS], timeout=60).returncode == 0


@given(st.text('[]{}"\\ a', max_size=20))
def test_brackets_in_strings_are_not_nesting(text):
    value = [text + "[" * 600, {text: [[]] * 600}]
    assert untrusted_json.loads(json.dumps(value)) == value
    with pytest.raises(ValueError, match="500 levels"):
        untrusted_json.loads(f"[{json.dumps(text + ']' * 600)}, {'[' * 500}{']' * 501}")
