#!/usr/bin/env python3
"""Checks the include order of the directories in include/geokos/, and where `on_gpu` appears.

Run it from the project's root.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from include_graph import INCLUDE_ROOT, read_includes

# A directory includes only itself and the directories of earlier layers. The top-level headers come last.
LAYERS = [
    ["config"],
    ["math"],
    ["shapes"],
    ["core"],
    ["parallel"],
    ["topology"],
    ["arrays"],
    ["bvh"],
    ["surface"],
    ["cells"],
    ["cloud"],
    ["clipping"],
    ["linalg", "mpi", "io", "c"],
    [""],
]
LAYER_INDICES = {directory: index for index, layer in enumerate(LAYERS) for directory in layer}
ON_GPU_DIRECTORIES = ["config", "core", "parallel"]


def get_directory(header_name: str) -> str:
    """Returns "bvh" for geokos/bvh/detail/aabb.hpp, and "" for a top-level header."""
    parts = header_name.split("/")
    return parts[1] if len(parts) > 2 else ""


def find_errors(path: Path) -> Iterator[str]:
    directory = get_directory(path.relative_to(INCLUDE_ROOT).as_posix())
    if directory not in LAYER_INDICES:
        yield f"{path}: add the directory {directory}/ to LAYERS in .ci/check_layers.py"
        return
    for line_number, name in read_includes(path):
        included_directory = get_directory(name)
        if (path.parent / name).exists():
            yield f"{path}:{line_number}: {name} is a relative path; expected <geokos/...>"
        elif name.startswith("geokos/") and included_directory != directory:
            if LAYER_INDICES.get(included_directory, len(LAYERS)) >= LAYER_INDICES[directory]:
                yield f"{path}:{line_number}: {directory}/ includes {name}, which is not in an earlier layer"
    if directory not in ON_GPU_DIRECTORIES:
        for line_number, line in enumerate(path.read_text().splitlines(), 1):
            if re.search(r"\bon_gpu\b", line):
                yield f"{path}:{line_number}: on_gpu is allowed only in {', '.join(ON_GPU_DIRECTORIES)}; use Tuning"


def main() -> None:
    errors = [error for path in sorted(INCLUDE_ROOT.glob("geokos/**/*.h*")) for error in find_errors(path)]
    sys.exit("\n".join(errors) or None)


if __name__ == "__main__":
    main()
