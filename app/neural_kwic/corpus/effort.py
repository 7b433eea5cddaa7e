"""How much time and memory one query may take."""

import time

from neural_kwic.errors import TooLargeError

SECONDS = 20.0

# About 1 GB at the peak of a sort.
_MOST_PARTIAL_MATCHES = 30_000_000


class Effort:
    def __init__(self, seconds: float = SECONDS) -> None:
        self._deadline = time.monotonic() + seconds

    def check(self, partial_matches: int = 0) -> None:
        if partial_matches > _MOST_PARTIAL_MATCHES or time.monotonic() > self._deadline:
            raise TooLargeError(
                "The search was stopped because it would take too long. Name a rarer word, "
                "limit repeats (as in []{0,5}) or add “within s”.",
                "時間がかかりすぎるため検索を中止しました。より頻度の低い語を指定するか、"
                "[]{0,5} のように繰り返しを制限するか、「within s」を加えてください。",
            )
