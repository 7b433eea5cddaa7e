"""Accounts for everyone on a class list."""

from collections import Counter
from pathlib import Path

import polars as pl

from neural_kwic.concordance.names import find_column
from neural_kwic.concordance.write import to_csv, to_xlsx
from neural_kwic.corpus.sources.tables import read_table
from neural_kwic.errors import UserError
from neural_kwic.services.accounts.passwords import new_password
from neural_kwic.services.accounts.roster import add_accounts, checked_name, names_in_use
from neural_kwic.services.workspace import Workspace

# Numbers before people's names, which two students can share.
_HEADINGS = (
    *("user", "username", "user name", "login", "ユーザー名", "ユーザ名", "ユーザーID", "ユーザID"),
    *("student id", "student number", "学籍番号", "学生番号", "学生証番号", "id"),
    *("email", "e-mail", "メールアドレス", "name", "氏名", "名前"),
)


def read_class_list(data: bytes, column: str | None = None) -> list[str]:
    headings = (column,) if column else _HEADINGS
    table = read_table(data, headings)
    heading = find_column(table.columns, *headings)
    if heading is None:
        # A list with no heading would lose its first student, or gain one called 受講者.
        found = ", ".join(name[:30] for name in table.columns[:12])
        raise UserError(
            f"No column is headed “{headings[0]}”. Put that above the user names, or name their heading with --column. "
            f"The top row has: {found}.",
            f"「{headings[0]}」という見出しの列がありません。ユーザー名の上にこの見出しを付けるか、--column で見出しを指定してください。"
            f"先頭行: {found}",
        )
    filled = table.filter(pl.any_horizontal(pl.all().str.strip_chars() != ""))
    names = [checked_name(typed) for typed in filled[heading]]
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise UserError(
            f"These stand twice under “{heading}”: {', '.join(twice)}.",
            f"「{heading}」の列に重複があります: {'、'.join(twice)}",
        )
    return names


def add_class(workspace: Workspace, names: list[str], handout: Path) -> int:
    """Those who have an account keep it. The others' passwords go into `handout`; it says how many."""
    taken = names_in_use(workspace)
    passwords = {name: new_password() for name in names if name not in taken}
    if passwords:
        table = pl.DataFrame({"user": list(passwords), "password": list(passwords.values())})
        # First, and never over an earlier one: it is the only copy of the passwords.
        handout.touch(mode=0o600, exist_ok=False)
        try:
            handout.write_bytes((to_xlsx if handout.suffix.lower() == ".xlsx" else to_csv)(table))
            add_accounts(workspace, passwords)
        except BaseException:
            handout.unlink()
            raise
    return len(passwords)
