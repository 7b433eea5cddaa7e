"""From a file to its map."""

import time
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from benchmarks.features.bench import Bench, Row, finish
from benchmarks.features.tab import Tab
from benchmarks.features.views import Views, handling
from benchmarks.harness import peak_memory, timed
from neural_kwic.text.decoding import decode
from tests.server import Server

_SAME = "the same map"
_UNSEPARATED_LINES = 25_000


class Mapped(NamedTuple):
    first: float | None
    """Seconds to the clusters and PCA, where the interface shows them while t-SNE runs."""
    finished: float
    view_id: str = ""
    peak_bytes: int = 0


def through_rest(server: Server, export: Path) -> Mapped:
    """Until the first map's points and bars have arrived, and until t-SNE's points have."""
    api, data = server.api, export.read_bytes()

    def fetch_points(projection: str) -> None:
        # Asking more often would take from the cores that do the work.
        while (job := api.read(path)["projections"][projection])["status"] != "ready":
            if job["error"]:
                raise RuntimeError(job["error"]["en"])
            time.sleep(0.1)
        api.read(f"{path}/points", projection=projection)

    with peak_memory(server.process) as memory:
        start = time.perf_counter()
        view_id = api.upload(data).raise_for_status().json()["view_id"]
        path = f"views/{view_id}"
        fetch_points("pca")
        for facet in ("L1", "R1"):
            api.read(f"{path}/breakdowns", facet=facet)
        first = time.perf_counter() - start
        fetch_points("tsne")
        return Mapped(first, time.perf_counter() - start, view_id, max(memory))


def through_page(tab: Tab, export: Path) -> Mapped:
    """From choosing the file until each map is painted."""
    tab.open("/")
    with peak_memory(tab.process) as memory:
        start = time.perf_counter()
        tab.page.set_input_files("#file", export)
        tab.wait_for("#map[data-drawn]", "views")
        first = time.perf_counter() - start
        tab.wait_for("#map[data-drawn=tsne]")
        finished = time.perf_counter() - start
    view_id = tab.page.locator("body").get_attribute("data-view")
    # Left open, it would have its lines tagged during the next measurement.
    tab.page.goto("about:blank")
    return Mapped(first, finished, view_id, max(memory))


def through_cli(bench: Bench, export: Path) -> Mapped:
    command = bench.start_command("analyze", export, "--out", "map.csv")
    with peak_memory(command) as memory:
        return Mapped(None, timed(finish, command)[0], "", max(memory))


def through_python(bench: Bench, export: Path) -> Mapped:
    bench.notebook.run("result = None")
    with peak_memory(bench.notebook.process) as memory:
        seconds = bench.notebook.run("result = neural_kwic.analyze(export)", export=export)
        return Mapped(None, seconds, "", max(memory))


def through_each(bench: Bench, export: Path) -> list[Mapped]:
    rest = through_rest(bench.server, export)
    page = through_page(bench.tab, export)
    return [page, rest, through_cli(bench, export), through_python(bench, export)]


def recall(bench: Bench) -> float:
    """Of the map that Python made last."""
    bench.notebook.run("from benchmarks.recall import neighbour_recall")
    return bench.notebook.value("neighbour_recall(result.embeddings, result.coordinates)")


def _rows(bench: Bench, each: list[Mapped], note: str = "") -> Iterator[Row]:
    lines = f"{bench.notebook.value('len(result.embeddings)'):,} lines{note}"
    yield Row(f"**{lines}**: first map", *(mapped.first for mapped in each))
    yield Row("Finished t-SNE", *(mapped.finished for mapped in each))


def _cost_and_quality(bench: Bench, each: list[Mapped]) -> Iterator[Row]:
    yield Row("Peak memory", *(f"{mapped.peak_bytes / 1e9:.2f} GB" for mapped in each))
    yield Row("Neighbour recall", _SAME, _SAME, _SAME, f"{recall(bench):.3f}")


def small(bench: Bench) -> Iterator[Row]:
    export = bench.input("small")
    each = through_each(bench, export)
    yield from _rows(bench, each)
    # The first use after an install compiles UMAP's code, which then stays on disk.
    arguments = "analyze", export, "--out", "map.csv", "--projection", "umap"
    cli = min(bench.command(*arguments) for _ in range(2))
    python = bench.notebook.run("neural_kwic.analyze(export, projection='umap')")
    rest, _ = timed(bench.server.api.map, export.read_bytes(), projection="umap")
    page = bench.tab.open(f"/views/{each[0].view_id}?projection=umap", "[data-drawn=umap]")
    bench.tab.page.goto("about:blank")
    yield Row("UMAP instead", page, rest, cli, python)


def wide(bench: Bench) -> Iterator[Row]:
    export = bench.input("wide")
    size = f" with long contexts, {export.stat().st_size / 1e6:.0f} MB"
    yield from _rows(bench, through_each(bench, export), size)


def unseparated(bench: Bench) -> Iterator[Row]:
    export = bench.scratch / "unseparated.csv"
    rows = decode(bench.input("large").read_bytes()).split("\n")[: 1 + _UNSEPARATED_LINES]
    export.write_bytes("\n".join(rows).replace("|", "").encode("utf-16"))
    yield from _rows(bench, through_each(bench, export), " without word separators")


def large_views(bench: Bench) -> Views:
    """On interfaces of their own, whose memory holds nothing else."""
    if "large" not in bench.made:
        own = bench.fresh(bench.stack)
        bench.made["large"] = own, through_each(own, bench.input("large"))
    own, (page, rest, *_) = bench.made["large"]
    return Views(own, page.view_id, rest.view_id)


def large(bench: Bench) -> Iterator[Row]:
    own = large_views(bench).bench
    yield from _rows(own, bench.made["large"][1])
    yield from _cost_and_quality(own, bench.made["large"][1])


def huge(bench: Bench) -> Iterator[Row]:
    large_views(bench)
    with ExitStack() as stack:
        own = bench.fresh(stack)
        each = through_each(own, bench.input("huge"))
        yield from _rows(own, each)
        yield from _cost_and_quality(own, each)
        ratios = (
            f"{more.finished / fewer.finished:.1f}×, {more.peak_bytes / fewer.peak_bytes:.1f}×"
            for more, fewer in zip(each, bench.made["large"][1], strict=True)
        )
        yield Row("Time and memory beside a tenth of the lines", *ratios)
        yield from handling(Views(own, each[0].view_id, each[1].view_id))
