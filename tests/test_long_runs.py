"""No parser of ours is slower than linear on long runs and near misses.

It compares processor time at two sizes, so a busy machine does not matter. Set
DIDREAD_TESTS_RUNS to try more than the usual number of texts on each parser.
"""

import os
import random
import re
import signal
import string
import time

import pytest

from tests.parsers import PARSERS

PIECES = [
    *string.punctuation,
    *" \t\n\r\u00a0a1Aé中。\u0301“”’",
    *("\n\n", "  ", "a ", "a.", "1,", "1.", "A ", "- ", "> ", "# ", "```", "**", "__", "| "),
    *("[a]", "](", "[1]", "[^", "![", "(a", "\\\\", "%20", "%3D", "%E3%80%82", "&amp;", "&#"),
    *("http://", "https://a.test/", "www.", "a:b@", "?token=", "&code=", "://", "a=", "a:", "/a"),
    *("<a", "<a>", "</a>", "<p>", "<b>", "<!--", "<![CDATA[", "<?", "<li>", "<td>", '{"a":'),
    *("not ", "the ", "page ", "error ", "sign in ", "$1", "2020-", "User-agent: a\n", "curl "),
]
SMALL, FACTOR = 6_000, 8
NEGLIGIBLE = 0.012  # seconds, which nothing quadratic stays under at the small size
COSTLY = ("answer", "citation", "report")  # never negligible, so always tried at both sizes
RUNS = int(os.environ.get("DIDREAD_TESTS_RUNS", "12"))


def recipes(seed, count):
    """An opening, a unit to repeat, and an ending that spoils the match."""
    pick = random.Random(seed)
    for _ in range(count):
        unit = "".join(pick.choices(PIECES, k=pick.choice([1, 1, 1, 2, 2, 3])))
        yield pick.choice(["", "", *pick.choices(PIECES, k=2)]), unit, pick.choice(PIECES) + "x"


def cost(parser, recipe, size, most):
    """Seconds of processor time, or infinity if it is over `most`."""

    def give_up(*_):
        raise KeyboardInterrupt  # nothing in the product catches it

    opening, unit, ending = recipe
    previous = signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, most)
    started = time.process_time()
    try:
        parser(opening + unit * (size // len(unit)) + ending)
    except KeyboardInterrupt:
        return float("inf")
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)
    return time.process_time() - started


def is_superlinear(parser, recipe):
    small = cost(parser, recipe, SMALL, most=5)
    if small < NEGLIGIBLE:
        return False
    # Quadratic growth would be the square of the factor. A second try rules out a hiccup.
    allowed = min(small, 2) * FACTOR * 3
    return all(cost(parser, recipe, SMALL * FACTOR + again, allowed) > allowed for again in (0, 9))


pytestmark = pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="it needs a CPU timer")


@pytest.mark.parametrize("name", PARSERS)
def test_time_grows_in_step_with_the_text(name):
    PARSERS[name]("Warm up.")
    runs = RUNS // 6 if name in COSTLY else RUNS
    assert [r for r in recipes(name, runs) if is_superlinear(PARSERS[name], r)] == []


def test_a_quadratic_pattern_is_caught():
    assert is_superlinear(re.compile(r" +$").search, ("", " ", "x"))
