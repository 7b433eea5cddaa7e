"""Kills the server or its worker at random moments, and checks that nothing is lost or left.

    python -m benchmarks.kills --rounds 100

It stops at the first fault, and then keeps its data folder.
"""

import argparse
import random
import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks.harness import print_machine, print_table
from tests.jobs.kills import kill_repeatedly


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    print_machine()
    victims = random.Random(options.seed).choices(["server", "worker"], [2, 1], k=options.rounds)
    folder = Path(tempfile.mkdtemp(prefix="kills-"))

    def report(number: int) -> None:
        print(f"Round {number} passed in {folder}", file=sys.stderr)

    tally = kill_repeatedly(folder, victims, options.seed, report)
    shutil.rmtree(folder)
    print_table(["", "Count"], sorted(tally.items()))


if __name__ == "__main__":
    main()
