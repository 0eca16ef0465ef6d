from __future__ import annotations

import contextlib
import time
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from didread.cli import options
from didread.cli.output import print_json

if TYPE_CHECKING:
    from didread.store import Transaction


@click.command()
@click.argument("address", required=False)
@click.option("--reset", is_flag=True, help="Start the wallet's total again from nothing.")
@click.option(
    "--limit", type=click.IntRange(0), default=10, metavar="N", help="List this many payments (10)."
)
@options.as_json
@options.config
def wallet(address: str | None, reset: bool, limit: int, as_json: bool, config: str | None) -> None:
    """Show what each wallet has paid, with the receipts, or reset its total."""
    from didread.config.settings import Settings
    from didread.errors import UsageError
    from didread.store import open_store, payments

    def look(tx: Transaction) -> list[dict[str, Any]]:
        names = [name for name in payments.wallets(tx) if (address or name).lower() == name]
        if address and not names:
            raise UsageError(
                "That wallet has paid nothing: `didread wallet` lists those that have."
            )
        if reset and len(names) > 1:
            raise UsageError("Several wallets have paid: give the address of the one to reset.")
        if reset and names:
            payments.reset(tx, names[0])
        return [_statement(tx, name, limit) for name in names]

    with contextlib.closing(open_store(Settings.load(config))) as store:
        statements = store.run_blocking(look)
    for statement in statements:
        (print_json if as_json else _print)(statement)
    if not (statements or as_json):
        click.echo("No wallet has paid anything.")


def _statement(tx: Transaction, name: str, limit: int) -> dict[str, Any]:
    from didread.store import payments

    spent, held = payments.totals(tx, name)
    recent = [asdict(payment) for payment in payments.recent(tx, name, limit)]
    return {"wallet": name, "spent_atomic": spent, "held_atomic": held, "payments": recent}


def _print(statement: dict[str, Any]) -> None:
    from didread.values.budget import from_millionths

    spent, held = (from_millionths(statement[f"{part}_atomic"]) for part in ("spent", "held"))
    click.secho(f"{statement['wallet']}: ${spent} spent, ${held} held", bold=True)
    for paid in statement["payments"]:
        when = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(paid["at"]))
        fate = (
            "lapsed" if paid["fate"] == "held" and paid["expires"] < time.time() else paid["fate"]
        )
        operation = paid["service"].rpartition("/")[2]
        money = f"${from_millionths(paid['money']):.6f}"
        click.echo(f"  {when}  {operation:7}  {money}  {fate:7}  {paid['reference']}")
