"""Making, hashing and checking passwords."""

import secrets
import threading
import unicodedata

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from neural_kwic.errors import UserError

SHORTEST = 12
LONGEST = 200

# No l, o, 0 or 1: these are read off paper.
_LETTERS = "abcdefghijkmnpqrstuvwxyz23456789"
_hasher = PasswordHasher()
# Each hash takes 64 MB, and a whole class signs in at once.
_hashing = threading.Semaphore(2)


def new_password() -> str:
    """80 random bits."""
    return "-".join("".join(secrets.choice(_LETTERS) for _ in range(4)) for _ in range(4))


def hash_password(password: str) -> str:
    if not SHORTEST <= len(password) <= LONGEST:
        raise UserError(
            f"A password has {SHORTEST} to {LONGEST} characters.",
            f"パスワードは {SHORTEST}〜{LONGEST} 文字にしてください。",
        )
    with _hashing:
        return _hasher.hash(_as_typed(password))


def is_right(password: str, password_hash: str | None) -> bool:
    """With no hash it takes as long, so that the time does not tell which names exist."""
    with _hashing:
        if password_hash is None:
            _hasher.hash(_as_typed(password))
            return False
        try:
            return _hasher.verify(password_hash, _as_typed(password))
        except VerificationError:
            return False


def _as_typed(password: str) -> str:
    """The same with a Japanese keyboard in full-width mode."""
    return unicodedata.normalize("NFKC", password)
