"""Mistakes that a user can mend, worded in both of the interface's languages."""

from typing import Literal

Language = Literal["en", "ja"]


class UserError(Exception):
    """Shown as it is, with no traceback, so it names the cause and the remedy."""

    def __init__(self, en: str, ja: str) -> None:
        # Both go into `args`, so the error survives the trip back from a worker.
        super().__init__(en, ja)
        self.en = en
        self.ja = ja

    def __str__(self) -> str:
        return self.en

    def message(self, language: Language) -> str:
        return self.ja if language == "ja" else self.en


class NotFoundError(UserError):
    """What was asked for does not exist, or no longer does."""


class TooLargeError(UserError):
    """The input is past a stated limit."""


class NotReadyError(UserError):
    """The answer needs work that has not finished; asking again later will do."""


class SignInError(UserError):
    """The request needs an account, and names none."""


class ForbiddenError(UserError):
    """Only the server's operator may do this."""


class TooManyError(UserError):
    """Past a limit that time will lift."""


class ConflictError(UserError):
    """The change would overwrite one that its author has not seen."""


class DiskFullError(UserError):
    """Nothing was stored, and nothing was lost."""


class UnavailableError(UserError):
    """The database cannot be reached just now."""


def deleted_meanwhile() -> NotFoundError:
    """Another request deleted it after this one had found its row."""
    return NotFoundError("This has been deleted.", "これは削除されました。")
