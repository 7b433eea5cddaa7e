"""From a Chunagon download to its map, through every interface, beside the reference pipeline.

python -m benchmarks.maps EXPORT... [--repeats N]
"""

import argparse
import statistics
from contextlib import ExitStack
from pathlib import Path

from benchmarks.features.bench import Bench, Inputs
from benchmarks.features.maps import through_each
from benchmarks.harness import print_machine, print_table, show_seconds
from benchmarks.recall import neighbour_recall
from benchmarks.reference import reference_pipeline


def measure(bench: Bench, export: Path, repeats: int) -> dict[str, str]:
    runs = zip(*(through_each(bench, export) for _ in range(repeats)), strict=True)
    result = bench.notebook.value("result")
    steps, layout = reference_pipeline(result.windows, result.embeddings, result.clustering.count)
    reference = sum(steps.values())
    ours, theirs = (
        neighbour_recall(result.embeddings, each) for each in (result.coordinates, layout)
    )
    figures = {
        "Lines": f"{len(layout):,}",
        "Reference pipeline": show_seconds(reference),
        "Of that, t-SNE": show_seconds(steps["t-SNE"]),
        "Neighbour recall: ours / openTSNE's defaults": f"{ours:.3f} / {theirs:.3f}",
    }
    for interface, own in zip(("Page", "REST", "CLI", "Python"), runs, strict=True):
        for stage in ("first", "finished") if own[0].first else ("finished",):
            seconds = statistics.median(getattr(run, stage) for run in own)
            figures[f"{interface}: {stage} map"] = f"{reference / seconds:.1f}× ({seconds:.2f} s)"
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("exports", type=lambda path: Path(path).resolve(strict=True), nargs="+")
    parser.add_argument("--repeats", type=int, default=1, help="our times are medians of so many")
    options = parser.parse_args()
    print_machine()
    with ExitStack() as stack:
        bench = Bench(Inputs(), stack)
        columns = [measure(bench, export, options.repeats) for export in options.exports]
    rows = [[name, *(column[name] for column in columns)] for name in columns[0]]
    print_table(["", *(export.name for export in options.exports)], rows)


if __name__ == "__main__":
    main()
