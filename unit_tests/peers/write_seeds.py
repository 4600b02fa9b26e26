"""Usage: write_seeds.py DIRECTORY. Writes a small file of each format as the fuzzer's seed corpus."""

import sys
from pathlib import Path

import gmsh  # type: ignore[import]
import meshio  # type: ignore[import]
import numpy

from samples import FORMATS, save

directory = Path(sys.argv[1])
geo = gmsh.model.geo
edge = geo.extrude([(0, geo.addPoint(0, 0, 0))], 1, 0, 0, [2])[1]
face = geo.extrude([edge], 0, 1, 0, [1], recombine=True)[1]
block = geo.extrude([face], 0, 0, 1, [1], recombine=True)[1]
geo.synchronize()
for dimension, tag in (face, block, block):
    gmsh.model.setPhysicalName(dimension, gmsh.model.addPhysicalGroup(dimension, [tag]), f"part {tag}")
gmsh.model.mesh.generate(3)
for version, binary in FORMATS:
    save(directory / f"{version}-{binary}.msh", version, binary)
    save(directory / f"{binary}.stl", binary=binary)
gmsh.model.mesh.setPeriodic(0, [2], [1], [1, 0, 0, 1, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1])
gmsh.option.setNumber("Mesh.PartitionCreateGhostCells", 1)
gmsh.model.mesh.partition(2)
fields = "".join(f'${name}\n1\n"p"\n1\n0.5\n3\n0\n1\n2\n3 1.5\n4 2.5\n$End{name}\n'
                 for name in ("NodeData", "ElementData"))
with open(save(directory / "partitioned.msh"), "a") as file:
    file.write(fields)
(directory / "version_42.msh").write_text(
    "$MeshFormat\n4.2 0 8\n$EndMeshFormat\n$Entities\n0 1 0 0\n1 0 0 0 1 0 0 1 7 0 1 0 1\n$EndEntities\n"
    "$Nodes\n1 3 1 3\n1 1 0 3\n1\n2\n3\n0 0 0\n2 0 0\n1 0 0\n$EndNodes\n"
    "$Elements\n1 2 1 2\n1 1 8 2\n1 1 2 3\n2 2 1 3\n$EndElements\n$GhostElements\n1 1\n2 1 1\n2\n$EndGhostElements\n"
    '$NodeData\n1\n"p"\n0\n3\n0\n1\n2\n1 2 1 2\n2\n1\n2\n0.5\n1.5\n$EndNodeData\n')

polygons = meshio.Mesh([[0.0, 0, 0], [4, 0, 0], [4, 4, 0], [2, 1, 0], [0, 4, 0.5]],
                       [("triangle", [[0, 1, 2]]), ("polygon", [[0, 1, 2, 3, 4]])])
meshio.write(directory / "polygons.obj", polygons)
for binary in (False, True):
    meshio.write(directory / f"{binary}.ply", polygons, binary=binary)
numpy.save(directory / "points.npy", numpy.arange(8.0).reshape(2, 4))
numpy.save(directory / "columns.npy", numpy.arange(6, dtype=">i2").reshape(3, 2).T)
(directory / "points.txt").write_text("% Run 2\nITEM: ATOMS id pos_x pos_y pos_z T (K)\n(1 .5 2 3 4)\n#2 1 2 3 4\n")
(directory / "points.tsv").write_text('\tPoints:0\tPoints:1\tPoints:2\n"a""b"\t1,250\t0,5\tnan\n\t\t\t\n')
comb = [(x + dx, y) for x in range(8, 0, -2) for dx, y in ((0, 5), (-1, 5), (-1, 1), (-2, 1))] + [(0, 0), (8, 0)]
(directory / "comb.obj").write_text("".join(f"v {y} {x} 0\n" for x, y in comb)
                                    + "f " + " ".join(str(i + 1) for i in range(len(comb))))
(directory / "points.csv").write_text('Probes\nid;"X [m]";y;z\n1;1,5;+2;3D0\r\n2;4;5;6 # last\n')
