"""Web search and page reading for AI agents that cannot fail silently."""

# Names load on first use, and this file imports nothing: a host's hook starts a process for
# every event, and must not pay for the parts that it does not call.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from didread.checking import Citation as Citation
    from didread.checking import Doubt as Doubt
    from didread.checking import Finding as Finding
    from didread.checking import Judge as Judge
    from didread.checking import Kind as Kind
    from didread.checking import Level as Level
    from didread.checking import Ruling as Ruling
    from didread.checking import Verdict as Verdict
    from didread.checking import check as check
    from didread.engine.blocking import BlockingTask as BlockingTask
    from didread.engine.blocking import BlockingWeb as BlockingWeb
    from didread.engine.gather import Gathered as Gathered
    from didread.engine.mapping import SiteMap as SiteMap
    from didread.engine.task import Task as Task
    from didread.engine.web import Web as Web
    from didread.errors import DidreadError as DidreadError
    from didread.errors import MissingExtra as MissingExtra
    from didread.errors import StoreError as StoreError
    from didread.errors import UsageError as UsageError
    from didread.providers.custom.functions import as_reader as as_reader
    from didread.providers.custom.functions import as_searcher as as_searcher
    from didread.providers.pocket import from_call_service as from_call_service
    from didread.tools.instructions import INSTRUCTIONS as INSTRUCTIONS
    from didread.tools.run import Run as Run
    from didread.values.budget import Budget as Budget
    from didread.values.codes import Code as Code
    from didread.values.codes import Status as Status
    from didread.values.ledger import Entry as Entry
    from didread.values.ledger import Grade as Grade
    from didread.values.ledger import Ledger as Ledger
    from didread.values.results import Failure as Failure
    from didread.values.results import Hit as Hit
    from didread.values.results import Hits as Hits
    from didread.values.results import Page as Page
    from didread.values.results import Result as Result
    from didread.workers.blocking import parse as parse

__version__ = "0.1.0"

_NAMES_BY_MODULE = {
    "checking": [
        "Citation",
        "Doubt",
        "Finding",
        "Judge",
        "Ruling",
        "Kind",
        "Level",
        "Verdict",
        "check",
    ],
    "workers.blocking": ["parse"],
    "engine.blocking": ["BlockingTask", "BlockingWeb"],
    "engine.gather": ["Gathered"],
    "engine.mapping": ["SiteMap"],
    "engine.task": ["Task"],
    "engine.web": ["Web"],
    "errors": ["DidreadError", "MissingExtra", "StoreError", "UsageError"],
    "providers.custom.functions": ["as_reader", "as_searcher"],
    "providers.pocket": ["from_call_service"],
    "tools.instructions": ["INSTRUCTIONS"],
    "tools.run": ["Run"],
    "values.budget": ["Budget"],
    "values.codes": ["Code", "Status"],
    "values.ledger": ["Entry", "Grade", "Ledger"],
    "values.results": ["Failure", "Hit", "Hits", "Page", "Result"],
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
