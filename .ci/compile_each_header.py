#!/usr/bin/env python3
"""Usage: compile_each_header.py COMPILER_FLAG... < HEADER_LIST

Compiles each header alone, in parallel. Run it from the project's root.

A header gets a precompiled header (PCH) only if it includes that header itself, so a missing #include still fails.
"""

import os
import subprocess
import sys
import tempfile
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from pathlib import Path

from include_graph import find_transitive_includes

KOKKOS_HEADER = "Kokkos_Core.hpp"


def run_command(command: list[str], description: str) -> bool:
    """Returns whether `command` succeeded, and prints its output if it did not."""
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if result.returncode != 0:
        print(f"FAILED: {description}\n{result.stdout}", flush=True)
    return result.returncode == 0


def compile_header(header: Path, flags: list[str], stem: Path, emits_pch: bool) -> bool:
    """Compiles a source that only includes `header`. The PCH, if any, is `stem`.pch."""
    source = stem.with_suffix(".hpp")
    source.write_text(f'#include "{header.resolve()}"\n')
    output_flags = ["-fpch-instantiate-templates", "-o", f"{stem}.pch"] if emits_pch else ["-fsyntax-only"]
    return run_command(["clang++-22", *flags, *output_flags, "-x", "c++-header", str(source)], str(header))


def estimate_parse_cost(header: Path) -> tuple[bool, int, Path]:
    """Returns a sort key that is greater for a header than for any header that it includes."""
    includes = find_transitive_includes(header)
    return KOKKOS_HEADER in includes, len(includes), header


def compile_headers(headers: list[Path], flags: list[str], directory: Path, pool: Executor) -> list[bool]:
    """Compiles each header on top of the PCH of the most expensive header that it includes, so the PCHs form chains."""
    stems = {header: directory / str(index) for index, header in enumerate(headers)}
    bases: dict[Path, Path] = {}
    for header in headers:
        if includes := stems.keys() & find_transitive_includes(header):
            bases[header] = max(includes, key=estimate_parse_cost)
    results: dict[Path, Future[bool]] = {}

    def check_header(header: Path) -> bool:
        base = bases.get(header)
        if base and not results[base].result():
            return False  # The base has reported its error.
        pch_flags = ["-include-pch", f"{stems[base]}.pch"] if base else []
        return compile_header(header, flags + pch_flags, stems[header], emits_pch=header in bases.values())

    # A base is submitted before the headers that wait for it.
    for header in sorted(headers, key=estimate_parse_cost):
        results[header] = pool.submit(check_header, header)
    return [result.result() for result in results.values()]


def main() -> None:
    flags = sys.argv[1:]
    paths = [Path(line) for line in sys.stdin.read().splitlines()]
    with tempfile.TemporaryDirectory() as directory, ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = compile_headers(paths, flags, Path(directory), pool)
    print(f"{sum(results)} of {len(paths)} files passed")
    sys.exit(0 if paths and all(results) else 1)


if __name__ == "__main__":
    main()
