"""Reads the #include directives of the project's files."""

import re
from functools import cache
from pathlib import Path

INCLUDE_ROOT = Path("include")
SEARCH_DIRECTORIES = [INCLUDE_ROOT, Path("unit_tests"), Path("perf_tests")]


def read_includes(path: Path) -> list[tuple[int, str]]:
    """Returns the line number and the header name of each #include directive in `path`."""
    matches = (re.match(r'\s*#\s*include\s*[<"](.+?)[>"]', line) for line in path.read_text().splitlines())
    return [(line_number, match[1]) for line_number, match in enumerate(matches, 1) if match]


@cache
def find_transitive_includes(path: Path) -> frozenset[Path | str]:
    """Returns the headers that `path` includes outside any #if block, directly or through project headers.

    A project header is a Path, and any other header is its name.
    """
    lines = path.read_text().splitlines()
    headers: set[Path | str] = set()
    for line_number, name in read_includes(path):
        if sum(line.startswith("#if") - line.startswith("#endif") for line in lines[:line_number]) > 0:
            continue
        candidates = (directory / name for directory in [path.parent, *SEARCH_DIRECTORIES])
        header = next(filter(Path.is_file, candidates), None)
        headers |= {header, *find_transitive_includes(header)} if header else {name}
    return frozenset(headers)
