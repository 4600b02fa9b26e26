"""Sample cases that OpenFOAM's own utilities write. Each mesh has about `n`^3 cells in the unit cube."""

import os
import shutil
import subprocess
from pathlib import Path

BLOCK = """
vertices ((0 0 0) (1 0 0) (1 1 0) (0 1 0) (0 0 1) (1 0 1) (1 1 1) (0 1 1));
blocks (hex (0 1 2 3 4 5 6 7) (%(n)s %(n)s %(n)s) simpleGrading (1 %(grading)s 1));
boundary (
  inlet { %(inlet)s faces ((0 4 7 3)); }
  outlet { %(outlet)s faces ((1 2 6 5)); }
  walls { type wall; faces ((0 1 5 4) (3 7 6 2) (0 3 2 1) (4 5 6 7)); }
);
"""

SNAPPY = """
castellatedMesh true; snap true; addLayers false; mergeTolerance 1e-6;
geometry { ball { type searchableSphere; centre (0.5 0.5 0.5); radius 0.27; } }
castellatedMeshControls {
  maxLocalCells 1000000; maxGlobalCells 1000000; minRefinementCells 0; nCellsBetweenLevels 1; features ();
  refinementSurfaces { ball { level (1 1); } } resolveFeatureAngle 30; refinementRegions {}
  locationInMesh (0.011 0.012 0.013); allowFreeStandingZoneFaces true;
}
snapControls { nSmoothPatch 2; tolerance 2; nSolveIter 10; nRelaxIter 3; }
addLayersControls {}
meshQualityControls { #includeEtc "caseDicts/meshQualityDict"
  nSmoothScale 4; errorReduction 0.75; }
"""

BAFFLES = """
internalFacesOnly true; noFields true;
baffles { plate {
  type searchableSurface; surface searchablePlate; origin (0.5 0.25 0.25); span (0 0.5 0.5);
  patches { master { name plate_front; type wall; } slave { name plate_back; type wall; } }
} }
"""

EXPRESSIONS = """
expressions (
  T { field T; expression "pos().x() + 2*pos().y() + 3*pos().z()"; }
  U { field U; expression "pos()"; }
  V { field V; expression "vol()"; }
);
"""


def run_foam(case: Path, *command: str) -> str:
    environment = {**os.environ, "WM_PROJECT_DIR": "/usr/share/openfoam", "PWD": str(case)}
    result = subprocess.run(command, cwd=case, env=environment, text=True, capture_output=True)
    if result.returncode != 0:
        raise RuntimeError(f"{command[0]} failed:\n{result.stdout[-2000:]}{result.stderr}")
    return result.stdout


def write_dictionary(path: Path, body: str, class_name: str = "dictionary") -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"FoamFile {{ version 2.0; format ascii; class {class_name}; object {path.name}; }}\n{body}\n")


def write_system(case: Path, encoding: str = "ascii") -> None:
    """`encoding` is ascii, binary or gzip."""
    write_dictionary(case / "system/controlDict", f"""
        startFrom latestTime; startTime 0; stopAt endTime; endTime 1; deltaT 1; writeControl timeStep; writeInterval 1;
        writePrecision 17; writeFormat {"binary" if encoding == "binary" else "ascii"};
        writeCompression {"on" if encoding == "gzip" else "off"};""")
    schemes = ("ddt", "grad", "div", "laplacian", "interpolation", "snGrad")
    write_dictionary(case / "system/fvSchemes", "".join(f"{name}Schemes {{}}\n" for name in schemes))
    write_dictionary(case / "system/fvSolution", "")


def make_block(case: Path, n: int, grading: int = 4, is_cyclic: bool = False) -> None:
    write_system(case)
    ends = {
        name: f"type cyclic; neighbourPatch {other};" if is_cyclic else "type patch;"
        for name, other in [("inlet", "outlet"), ("outlet", "inlet")]}
    write_dictionary(case / "system/blockMeshDict", BLOCK % {"n": str(n), "grading": str(grading), **ends})
    run_foam(case, "blockMesh")


def make_cyclic(case: Path, n: int) -> None:
    make_block(case, n, is_cyclic=True)


def make_snappy(case: Path, n: int) -> None:
    """A spherical cavity, around which the cells are refined and snapped."""
    make_block(case, n, grading=1)
    write_dictionary(case / "system/snappyHexMeshDict", SNAPPY)
    run_foam(case, "snappyHexMesh", "-overwrite")


def make_dual(case: Path, n: int) -> None:
    """The dual of the snappyHexMesh case, which has warped faces and concave cells."""
    make_snappy(case, n)
    run_foam(case, "polyDualMesh", "-overwrite", "60")


def make_baffles(case: Path, n: int) -> None:
    """A plate of zero thickness at x = 0.5, whose two sides share their points. `n` is a multiple of 4."""
    make_block(case, n, grading=1)
    write_dictionary(case / "system/createBafflesDict", BAFFLES)
    run_foam(case, "createBaffles", "-overwrite")


def add_fields(case: Path) -> None:
    """Writes time 0.5: the cell centers U, the volumes V, T = x + 2 y + 3 z, and a uniform p = 7."""
    shutil.rmtree(case / "0", ignore_errors=True)
    for name, kind, value in [("T", "Scalar", "0"), ("V", "Scalar", "0"), ("p", "Scalar", "7"),
                              ("U", "Vector", "(0 0 0)")]:
        write_dictionary(case / "0.5" / name, f"""dimensions [0 0 0 0 0 0 0]; internalField uniform {value};
            boundaryField {{ #includeEtc "caseDicts/setConstraintTypes"
            ".*" {{ type zeroGradient; }} }}""", f"vol{kind}Field")
    write_dictionary(case / "system/setExprFieldsDict", EXPRESSIONS)
    run_foam(case, "setExprFields", "-latestTime")


def copy_encoded(case: Path, copy: Path, encoding: str) -> None:
    shutil.copytree(case, copy)
    write_system(copy, encoding)
    run_foam(copy, "foamFormatConvert")


def copy_decomposed(case: Path, copy: Path, *options: str) -> None:
    """The copy has only the processor directories, as on a cluster."""
    shutil.copytree(case, copy)
    write_dictionary(copy / "system/decomposeParDict",
                     "numberOfSubdomains 4; method hierarchical; coeffs { n (2 2 1); }")
    run_foam(copy, "decomposePar", "-latestTime", *options)
    for name in ("0.5", "constant"):
        shutil.rmtree(copy / name)
