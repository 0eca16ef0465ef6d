"""Other tools' records of a run, turned into ledgers and verdicts. Nothing here makes a request.

A file gives records; a format's reader turns those into steps; a conversation grades what each
call brought back, and checks each answer.
"""

from didread.transcripts.auditing import audit, transcripts_in
from didread.transcripts.conversation import Audited
from didread.transcripts.files import NotAudited
from didread.transcripts.grading.purposes import ToolNames

__all__ = ["Audited", "NotAudited", "ToolNames", "audit", "transcripts_in"]
