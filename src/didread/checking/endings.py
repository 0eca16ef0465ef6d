"""Whether the model finished its answer, by what each API or framework says of the reply."""

from __future__ import annotations

from collections.abc import Iterator

from didread.checking.answer.structured import field_of
from didread.checking.verdict import Finding, Kind, finding

CUT = finding(Kind.UNFINISHED, "The answer", "was cut off at the model's limit on tokens")
WITHHELD = finding(Kind.UNFINISHED, "The answer", "was withheld by the provider's filter")

_BY_REASON = {
    **dict.fromkeys(["length", "max_tokens", "max_output_tokens"], CUT),
    "model_context_window_exceeded": CUT,
    **dict.fromkeys(["content_filter", "content_filtered", "guardrail_intervened"], WITHHELD),
    **dict.fromkeys(["refusal", "safety", "recitation", "blocklist", "spii"], WITHHELD),
    "prohibited_content": WITHHELD,
}
_REASONS = ("stop_reason", "stopReason", "finish_reason", "finishReason", "done_reason")
_HOLDERS = ("choices", "candidates", "response_metadata")


def unfinished(reply: object) -> Iterator[Finding]:
    holders = (field_of(reply, name) for name in _HOLDERS)
    for part in (reply, *(h[0] if isinstance(h, list) and h else h for h in holders)):
        reasons = [field_of(part, name) for name in _REASONS]
        reasons.append(field_of(field_of(part, "incomplete_details"), "reason"))
        for reason in reasons:
            # Some libraries give an enum, and some servers add a detail after a colon.
            name = str(getattr(reason, "name", reason)).partition(":")[0].lower()
            if name in _BY_REASON:
                yield _BY_REASON[name]
                return
