import pytest

from didread.text.rate_limits import is_rate_limit, wait_named

DATE = {"date": "Sun, 13 Sep 2020 12:26:40 GMT"}  # 1,600,000,000


@pytest.mark.parametrize(
    ("headers", "wait"),
    [
        ({"retry-after": "90"}, 90),
        ({"retry-after": "Sun, 13 Sep 2020 12:28:10 GMT"}, 90),
        ({"x-ratelimit-remaining": "0", "x-ratelimit-reset": "1600000090"}, 90),
        ({"x-rate-limit-remaining": "0", "x-rate-limit-reset": "1600000090000"}, 90),
        ({"ratelimit-remaining": "0", "ratelimit-reset": "90"}, 90),
        ({"ratelimit": '"default";r=0;t=90'}, 90),
        ({"x-ratelimit-remaining": "0"}, None),
    ],
)
def test_a_403_that_names_a_wait_or_a_spent_limit_is_a_rate_limit(headers, wait):
    assert is_rate_limit(403, DATE | headers, b"") and wait_named(DATE | headers) == wait


def test_another_403_is_not():
    unspent = {"x-ratelimit-remaining": "57", "x-ratelimit-reset": "1600000090"}
    assert not is_rate_limit(403, unspent, b"Forbidden") and wait_named(unspent) is None
    assert is_rate_limit(403, unspent, '{"message": "You have exceeded a secondary rate limit."}')
