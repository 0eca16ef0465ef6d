import pytest

from tests.checking import cases


@pytest.mark.parametrize(
    "case", [case for group in cases.by_file().values() for case in group], ids=lambda c: c.name
)
def test_written_case(case):
    verdict = case.verdict()
    assert case.faults(verdict) == []
    assert verdict.ok == case.ok
