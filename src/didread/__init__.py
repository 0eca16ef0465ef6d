"""Web search and page reading for AI agents that cannot fail silently."""

# Names load on first use, and this file imports nothing: a host's hook starts a process for
# every event, and must not pay for the parts that it does not call.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from didread.blocking import BlockingWeb as BlockingWeb
    from didread.budget import Budget as Budget
    from didread.checking import Citation as Citation
    from didread.checking import Finding as Finding
    from didread.checking import Kind as Kind
    from didread.checking import Level as Level
    from didread.checking import Verdict as Verdict
    from didread.checking import check as check
    from didread.codes import Code as Code
    from didread.codes import Status as Status
    from didread.content.parsing import parse as parse
    from didread.errors import DidreadError as DidreadError
    from didread.gathering import Gathered as Gathered
    from didread.instructions import INSTRUCTIONS as INSTRUCTIONS
    from didread.integrations.run import Run as Run
    from didread.ledger import Entry as Entry
    from didread.ledger import Grade as Grade
    from didread.ledger import Ledger as Ledger
    from didread.providers.functions import as_reader as as_reader
    from didread.providers.functions import as_searcher as as_searcher
    from didread.providers.pocket import from_call_service as from_call_service
    from didread.results import Failure as Failure
    from didread.results import Hit as Hit
    from didread.results import Hits as Hits
    from didread.results import Page as Page
    from didread.results import Result as Result
    from didread.task import Task as Task
    from didread.web import Web as Web

__version__ = "0.1.0"

_NAMES_BY_MODULE = {
    "blocking": ["BlockingWeb"],
    "budget": ["Budget"],
    "checking": ["Citation", "Finding", "Kind", "Level", "Verdict", "check"],
    "codes": ["Code", "Status"],
    "content.parsing": ["parse"],
    "errors": ["DidreadError"],
    "instructions": ["INSTRUCTIONS"],
    "ledger": ["Entry", "Grade", "Ledger"],
    "integrations.run": ["Run"],
    "gathering": ["Gathered"],
    "providers.functions": ["as_reader", "as_searcher"],
    "providers.pocket": ["from_call_service"],
    "results": ["Failure", "Hit", "Hits", "Page", "Result"],
    "task": ["Task"],
    "web": ["Web"],
}
_MODULE_OF = {name: module for module, names in _NAMES_BY_MODULE.items() for name in names}

if not TYPE_CHECKING:
    __all__ = sorted(_MODULE_OF)

    def __getattr__(name: str) -> object:
        if name not in _MODULE_OF:
            raise AttributeError(f"module 'didread' has no attribute {name!r}")
        from importlib import import_module

        globals()[name] = value = getattr(import_module(f"didread.{_MODULE_OF[name]}"), name)
        return value

    def __dir__() -> list[str]:
        return sorted({*globals(), *_MODULE_OF})
