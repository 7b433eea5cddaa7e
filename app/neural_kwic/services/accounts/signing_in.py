"""Checking a name and a password, but not too often."""

from datetime import timedelta

from pydantic import Field
from sqlalchemy import delete, select

from neural_kwic.errors import SignInError, TooManyError
from neural_kwic.services.accounts.credentials import digest, start_session
from neural_kwic.services.accounts.passwords import LONGEST, is_right
from neural_kwic.services.schema import Schema
from neural_kwic.services.workspace import Workspace
from neural_kwic.store.accounts import AccountRow, SignInAttemptRow, account_name
from neural_kwic.store.tables import now

MINUTES = 10
MOST_FOR_A_NAME_AT_AN_ADDRESS = 5
# Higher, so that a stranger elsewhere cannot lock a user out from one address.
MOST_FOR_A_NAME = 25
# A whole classroom may share one.
MOST_AT_AN_ADDRESS = 200


class SignIn(Schema):
    name: str = Field(max_length=LONGEST)
    password: str = Field(max_length=LONGEST)


def sign_in(workspace: Workspace, request: SignIn, address: str) -> str:
    """The new session's secret. It works on a full disk, or nobody could delete anything."""
    return workspace.database.reserve.spend_on(
        lambda: start_session(workspace, authenticate(workspace, request, address))
    )


def authenticate(workspace: Workspace, request: SignIn, address: str) -> AccountRow:
    name = account_name(request.name)
    attempt = _count_attempt(workspace, digest(name), address)
    with workspace.database.transaction() as session:
        account = session.scalar(select(AccountRow).filter_by(name=name))
    if not is_right(request.password, account.password_hash if account else None) or not account:
        raise SignInError(
            "The user name or the password is wrong.", "ユーザー名かパスワードが違います。"
        )
    forgiven = delete(SignInAttemptRow).filter_by(name_digest=attempt.name_digest, address=address)
    with workspace.database.transaction() as session:
        session.execute(forgiven)
    return account


def forgive(workspace: Workspace, account: AccountRow) -> None:
    with workspace.database.transaction() as session:
        session.execute(delete(SignInAttemptRow).filter_by(name_digest=digest(account.name)))


def _count_attempt(workspace: Workspace, name_digest: str, address: str) -> SignInAttemptRow:
    """It is stored before the others are counted, so that attempts sent together see each other."""
    attempt = SignInAttemptRow(name_digest=name_digest, address=address)
    is_old = SignInAttemptRow.created_at < now() - timedelta(minutes=MINUTES)
    with workspace.database.transaction() as session:
        session.execute(delete(SignInAttemptRow).where(is_old))
        session.add(attempt)
    same_name = SignInAttemptRow.name_digest == name_digest
    same_address = SignInAttemptRow.address == address
    with workspace.database.transaction() as session:
        alike = session.execute(select(same_name, same_address).where(same_name | same_address))
        names, addresses = zip(*alike, (False, False), strict=True)
    if (
        sum(names) > MOST_FOR_A_NAME
        or sum(addresses) > MOST_AT_AN_ADDRESS
        or sum(map(min, names, addresses)) > MOST_FOR_A_NAME_AT_AN_ADDRESS
    ):
        # A refused attempt tried no password, and does not lengthen the wait.
        with workspace.database.transaction() as session:
            session.execute(delete(SignInAttemptRow).filter_by(id=attempt.id))
        raise TooManyError(
            f"Too many wrong passwords. Try again in {MINUTES} minutes.",
            f"パスワードの誤りが続きました。{MINUTES} 分後にやり直してください。",
        )
    return attempt
