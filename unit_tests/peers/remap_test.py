"""`geokos remap` conserves a field between two meshes that Gmsh made of one part."""

import itertools
import re
import subprocess
from pathlib import Path

import gmsh  # type: ignore[import]
import meshio  # type: ignore[import]

from samples import KINDS, TempDirTest, get_binary, get_cells, save


class Remap(TempDirTest):
    def write_part(self, name: str, size: float, has_hexahedra: bool) -> tuple[Path, list[float]]:
        """Meshes a tilted block with a slot, and returns the file and the values of its cell field "rho"."""
        gmsh.clear()
        occ = gmsh.model.occ
        part, _ = occ.cut([(3, occ.addBox(0, 0, 0, 1, 1, 1))], [(3, occ.addBox(0.3, 0.4, -1, 0.4, 1, 3))])
        occ.rotate(part, 0, 0, 0, 1, 2, 3, 0.7)
        occ.synchronize()
        for option, value in [("Mesh.MeshSizeMin", size), ("Mesh.MeshSizeMax", size),
                              ("Mesh.SubdivisionAlgorithm", 2 * has_hexahedra)]:
            self.addCleanup(gmsh.option.setNumber, option, gmsh.option.getNumber(option))
            gmsh.option.setNumber(option, value)
        gmsh.model.addPhysicalGroup(3, [tag for _, tag in part])
        gmsh.model.mesh.generate(3)
        path = save(self.tmp_path / name)
        tags = gmsh.model.mesh.getElements(3)[1][0]
        values = [1.0 + int(tag) % 3 for tag in tags]
        rows = "".join(f"{tag} {value}\n" for tag, value in zip(tags, values))
        with path.open("a") as file:
            file.write(f'$ElementData\n1\n"rho"\n1\n0\n3\n0\n1\n{len(tags)}\n{rows}$EndElementData\n')
        return path, values

    def test_integral_and_bounds_hold_between_tetrahedra_and_hexahedra(self) -> None:
        parts = [self.write_part("a.msh", 0.15, False), self.write_part("b.msh", 0.22, False),
                 self.write_part("c.msh", 0.4, True)]
        output = self.tmp_path / "out.msh"
        for (source, values), (target, _), order in itertools.product(parts, parts, "12"):
            with self.subTest(source=source.name, target=target.name, order=order):
                command = [get_binary("geokos"), "remap", source, target, "--field", "rho", "--order", order]
                result = subprocess.run(list(map(str, command)), check=True, text=True, capture_output=True)
                before, after = map(float, re.findall(r"(?:before|after): (\S+)", result.stderr))
                self.assertNotIn("the domains differ", result.stderr)
                self.assertAlmostEqual(after / before, 1, delta=1e-13)
                remapped = list(map(float, result.stdout.split()))
                self.assertTrue(all(1 <= value <= 3 for value in remapped))
                if source == target and order == "1":
                    self.assertEqual(remapped, values)

        subprocess.run(list(map(str, [*command, "-o", output])), check=True, capture_output=True)
        mesh = meshio.read(output, "gmsh")
        self.assertEqual(len(get_cells(mesh, KINDS[3])), len(remapped))
        self.assertEqual([value for block in mesh.cell_data["rho"] for value in block.tolist()], remapped)
