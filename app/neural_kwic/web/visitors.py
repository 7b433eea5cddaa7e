"""Who sent a request."""

from dataclasses import dataclass

from starlette.requests import HTTPConnection

from neural_kwic.errors import SignInError
from neural_kwic.services.workspace import Workspace
from neural_kwic.store.accounts import AccountRow

SESSION_SECRET = "secret"


@dataclass(frozen=True)
class Visitor:
    server: Workspace
    """To follow share links and check passwords with, and for nothing else."""
    needs_login: bool
    account: AccountRow | None
    address: str

    @property
    def is_stranger(self) -> bool:
        return self.needs_login and self.account is None

    def workspace(self) -> Workspace:
        if self.is_stranger:
            raise please_sign_in()
        return self.server.of(self.account.id) if self.account else self.server


def please_sign_in() -> SignInError:
    return SignInError(
        "You are not signed in. A program needs a valid API token.",
        "ログインしていません。（プログラムからは、有効な API トークンが必要です。）",
    )


def visitor_of(request: HTTPConnection) -> Visitor:
    visitor: Visitor = request.state.visitor
    return visitor
