"""Where settings are found. The hook reads its few from here, so this loads next to nothing.

The file is in the user's config folder or at a named path. It is never looked for in the
current folder, which may be a stranger's checkout.
"""

# pathlib takes longer to import than the rest of a hook's event takes to run.
# ruff: noqa: PTH111, PTH113, PTH118

from __future__ import annotations

import os

from didread.errors import UsageError


def variable(setting: str) -> str:
    return f"DIDREAD_{setting.upper()}"


def plain(name: object) -> str:
    """A name as the code spells it."""
    return str(name).lower().replace("-", "_")


def config_path(named: str | os.PathLike[str] | None = None) -> str | None:
    """The settings file in force, if there is one."""
    if named := named or os.environ.get("DIDREAD_CONFIG"):
        return os.path.expanduser(named)
    import platformdirs

    usual = os.path.join(platformdirs.user_config_dir("didread", False), "config.toml")
    return usual if os.path.isfile(usual) else None


def from_file(path: str) -> dict[str, object]:
    import tomllib
    from decimal import Decimal

    from didread.text.files import read_text

    try:
        table = tomllib.loads(read_text(path, "settings"), parse_float=Decimal)
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"The settings file {path} is not valid TOML: {error}.") from None
    return {plain(name): value for name, value in table.items()}


def one_setting(name: str) -> str | None:
    """As it is written in the environment or the file, unchecked."""
    if value := os.environ.get(variable(name)):
        return value
    table = from_file(path) if (path := config_path()) else {}
    return str(table[name]) if name in table else None


def state_folder(home: str | None) -> str:
    if home:
        return os.path.expanduser(home)
    import platformdirs

    return platformdirs.user_data_dir("didread", False)
