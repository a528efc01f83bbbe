"""Builds a map of every scan in a folder, on Dask, and prints a line about each.

    python build_scans.py SCANS MAPS [--scheduler ADDRESS]

Without a scheduler it starts a cluster on this machine. With one, its workers need Roomway, and
must see both folders under the same paths. A second run builds only what is missing or out of date.
"""

import argparse
import sys
import warnings
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from distributed import Client, KilledWorker, LocalCluster, as_completed

import roomway


def build(scan: Path, saved: Path) -> str:
    """Build and save one map, on a worker. Only a line of text comes back."""
    # They are in the line instead, where they have the scan's name.
    warnings.simplefilter("ignore", roomway.InputWarning)
    room = roomway.Map.load(scan, scanned=True)
    room.save(saved)
    return "; ".join([f"{room.walkable_area():.1f} square metres to walk on", *room.warnings])


def is_stale(scan: Path, saved: Path) -> bool:
    try:
        newest = max(file.stat().st_mtime for file in [scan, *scan.rglob("*")])
        return saved.stat().st_mtime < newest
    except OSError:
        # There is no map yet, or a link dangles. If that matters, the build will say so.
        return True


def outcomes(client: Client, jobs: dict[Path, Path]) -> Iterator[tuple[Path, str | Exception]]:
    """Build each scan into its file, and give its line or its error as soon as there is one."""
    scans = {client.submit(build, scan, saved, pure=False): scan for scan, saved in jobs.items()}
    suspects = []
    for future in as_completed(scans):
        scan = scans.pop(future)
        try:
            yield scan, future.result()
        except (roomway.RoomwayError, KilledWorker) as error:
            if isinstance(error, KilledWorker) and len(jobs) > 1:
                suspects.append(scan)
            else:
                yield scan, error
    # When a worker dies, say for want of memory, Dask also blames the scans that waited on it.
    for scan in suspects:
        yield from outcomes(client, {scan: jobs[scan]})


def build_all(client: Client, scans: Path, maps: Path) -> int:
    """Give the number of scans that could not be built. One bad scan stops no other."""
    maps.mkdir(parents=True, exist_ok=True)
    jobs = {scan: maps / f"{scan.name}.rway" for scan in sorted(scans.glob("[!.]*"))}
    stale = {scan: saved for scan, saved in jobs.items() if scan != maps and is_stale(scan, saved)}
    failures = 0
    for scan, outcome in outcomes(client, stale):
        failed = isinstance(outcome, Exception)
        failures += failed
        print(f"{scan.name}: {outcome}", file=sys.stderr if failed else sys.stdout)
    return failures


def local_cluster(workers: int) -> LocalCluster:
    """Processes that listen on loopback alone. Each build uses several threads by itself."""
    return LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        # Even without a dashboard, the scheduler answers HTTP, by default on a fixed port.
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
    )


def main() -> int:
    parser = argparse.ArgumentParser(description="Build a map of every scan in a folder.")
    parser.add_argument("scans", type=Path, help="a folder of recordings, meshes or point clouds")
    parser.add_argument("maps", type=Path, help="where the .rway files go")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="a running cluster")
    parser.add_argument("--workers", type=int, default=2, help="of a local cluster (default: 2)")
    options = parser.parse_args()
    if not options.scans.is_dir():
        parser.error(f"{options.scans} is not a folder")
    with ExitStack() as stack:
        cluster = options.scheduler or stack.enter_context(local_cluster(options.workers))
        client = stack.enter_context(Client(cluster))
        return 1 if build_all(client, options.scans.resolve(), options.maps.resolve()) else 0


if __name__ == "__main__":
    sys.exit(main())
