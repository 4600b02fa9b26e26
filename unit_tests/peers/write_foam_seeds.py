"""Usage: write_foam_seeds.py DIRECTORY. Writes small OpenFOAM cases as the seed corpus of fuzz_foam.cpp."""

import re
import sys
import tempfile
from pathlib import Path

import foam_cases

MESH = [f"constant/polyMesh/{name}" for name in ("points", "faces", "owner", "neighbour", "boundary", "cellZones")]
ADDRESSING = [f"constant/polyMesh/{name}ProcAddressing" for name in ("point", "face", "cell")]


def write_seed(name: str, directories: list[Path], files: list[str]) -> None:
    """A missing file is empty. Comments are removed, so that mutations reach the data."""
    paths = [directory / file for directory in directories for file in files]
    contents = [path.read_bytes() if path.exists() else b"" for path in paths]
    seed = b"".join(re.sub(rb"(?s)^/\*.*?\*/|// \*[^\n]*|  +(?= )", b"", part) + b"\n@@@\n" for part in contents)
    (Path(sys.argv[1]) / name).write_bytes(seed)


with tempfile.TemporaryDirectory() as temporary:
    text, binary, decomposed = (Path(temporary) / name for name in ("text", "binary", "decomposed"))
    foam_cases.make_cyclic(text, 2)
    foam_cases.add_fields(text)
    foam_cases.copy_encoded(text, binary, "binary")
    foam_cases.copy_decomposed(text, decomposed)
    foam_cases.write_dictionary(text / MESH[-1], "1(a { cellLabels List<label> 2(0 1); })")
    foam_cases.write_dictionary(text / "0.5/k", '#include "a" b ($c 0 ${c}); internalField uniform $b;',
                                "volVectorField")
    (text / "a").write_text("c 1; d #{ code #};")
    write_seed("text", [text], [*MESH, "0.5/T"])
    write_seed("macros", [text], [*MESH, "0.5/k", "a"])
    write_seed("binary", [binary], [*MESH, "0.5/U"])
    processors = sorted(decomposed.glob("processor*"))
    write_seed("decomposed", processors, [*MESH, "0.5/p", *ADDRESSING])
    write_seed("remeshed", processors, [*MESH, "0.5/p", *["missing"] * 3])
    (Path(sys.argv[1]) / "collated").write_text("FoamFile { class decomposedBlockData; } 3(0()) 3(0())")
