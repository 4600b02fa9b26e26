"""geokos reads the cases that OpenFOAM writes, and OpenFOAM accepts those that geokos writes."""

import json
import re
import shutil
from pathlib import Path
from typing import Any

import foam_cases
from foam_cases import run_foam
from samples import MODELS, TempDirTest, make_mesh, run, save

Rows = list[list[float]]


def parse_rows(text: str) -> Rows:
    return [[float(word) for word in line.strip("()").replace(",", " ").split()] for line in text.splitlines()]


def read_foam_list(path: Path) -> Rows:
    """The first list of a text file, which has one item per line."""
    return parse_rows(path.read_text().split("\n(\n", 1)[1].split("\n)\n", 1)[0])


def get_info(path: Path) -> Any:
    return json.loads(run("geokos", "info", path, "--json"))


class Foam(TempDirTest):
    def check_mesh(self, case: Path) -> list[str]:
        """Requires that checkMesh passes, and returns its counts and its patch table."""
        report = run_foam(case, "checkMesh")
        self.assertIn("Mesh OK.", report)
        counts = re.findall(r"(?m)^ +(?:points|faces|internal faces|cells|hexahedra|polyhedra): +\d+", report)
        return counts + re.findall(r"(?m)^ +\w+ +\d+ +\d+ +ok", report)

    def convert_to_bytes(self, case: Path) -> bytes:
        run("geokos", "convert", case, self.tmp_path / "a.vtu")
        return (self.tmp_path / "a.vtu").read_bytes()

    def check_case(self, case: Path) -> None:
        centers, temperatures = (read_foam_list(case / "0.5" / name) for name in "UT")
        info = get_info(case)
        self.assertEqual((info["cells"], info["inverted_cells"]), (len(centers), 0))
        self.assertEqual(info["faces"], len(read_foam_list(case / "constant/polyMesh/owner")))
        # OpenFOAM and geokos triangulate warped faces differently.
        (volume,) = re.findall(r"Total volume = (\S+)\. ", run_foam(case, "checkMesh"))
        self.assertAlmostEqual(info["volume"], float(volume), delta=0.005)

        points = self.tmp_path / "centers.txt"
        points.write_text("".join(f"{x!r} {y!r} {z!r}\n" for x, y, z in centers))
        self.assertEqual(parse_rows(run("geokos", "locate", case, "--points", points)),
                         [[cell] for cell in range(len(centers))])

        copy = case.with_name(case.name + "_copy")
        run("geokos", "convert", case, copy / "case.foam")
        self.assertEqual(self.check_mesh(copy), self.check_mesh(case))
        foam_cases.write_system(copy)
        run_foam(copy, "foamFormatConvert")
        expected = [[*center, *value, 7] for center, value in zip(centers, temperatures)]
        for source in (case, copy):
            samples = run("geokos", "sample", source, "--points", points, *(f"--field={name}" for name in "UTp"))
            self.assertEqual(parse_rows(samples), expected)
        name = "constant/polyMesh/points"
        self.assertEqual(read_foam_list(copy / name), read_foam_list(case / name))

    def make_case(self, name: str) -> Path:
        case = self.tmp_path / name
        getattr(foam_cases, f"make_{name}")(case, 4)
        foam_cases.add_fields(case)
        self.check_case(case)
        return case

    def check_decomposed(self, case: Path) -> None:
        expected = self.convert_to_bytes(case)
        for handler in ("collated", "uncollated"):
            foam_cases.copy_decomposed(case, self.tmp_path / handler, "-fileHandler", handler)
            self.assertTrue(self.convert_to_bytes(self.tmp_path / handler) == expected, handler)
        # A case that was meshed in parallel has no addressing.
        for path in self.tmp_path.glob("uncollated/*/constant/polyMesh/*ProcAddressing"):
            path.unlink()
        run("geokos", "convert", self.tmp_path / "uncollated", self.tmp_path / "merged/case.foam")
        self.assertEqual(self.check_mesh(self.tmp_path / "merged"), self.check_mesh(case))

    def test_cyclic_hexahedra(self) -> None:
        case = self.make_case("cyclic")
        self.assertEqual(get_info(case)["hexahedra"], 64)
        self.check_decomposed(case)

    def test_snappy_hex_mesh(self) -> None:
        case = self.make_case("snappy")
        self.check_decomposed(case)
        for encoding in ("binary", "gzip"):
            foam_cases.copy_encoded(case, self.tmp_path / encoding, encoding)
            self.assertTrue(self.convert_to_bytes(self.tmp_path / encoding) == self.convert_to_bytes(case), encoding)

    def test_poly_dual_mesh(self) -> None:
        self.make_case("dual")

    def test_wall_distance_to_a_baffle(self) -> None:
        case = self.make_case("baffles")
        distances = parse_rows(run("geokos", "distance", case, "--group", "wall", "--at", "cells"))
        for (x, y, z), (distance,) in zip(read_foam_list(case / "0.5/U"), distances, strict=True):
            to_plate = sum(offset ** 2 for offset in (x - 0.5, *(max(abs(c - 0.5) - 0.25, 0) for c in (y, z)))) ** 0.5
            self.assertAlmostEqual(distance, min(y, z, 1 - y, 1 - z, to_plate), delta=1e-14)

    def test_openfoam_accepts_converted_gmsh_meshes(self) -> None:
        for model in (MODELS[0], MODELS[2]):
            with self.subTest(model=model.__name__):
                make_mesh(model)
                path, case = save(self.tmp_path / "a.msh"), self.tmp_path / "case"
                shutil.rmtree(case, ignore_errors=True)
                run("geokos", "convert", path, case / "case.foam")
                self.check_mesh(case)
                source, copy = get_info(path), get_info(case)
                for key in ("tetrahedra", "pyramids", "wedges", "hexahedra", "faces", "boundary_faces"):
                    self.assertEqual(copy[key], source[key], key)
                self.assertAlmostEqual(copy["volume"], source["volume"], delta=1e-13)
