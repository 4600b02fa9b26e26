"""The CLI reads the arrays that NumPy writes, and NumPy reads its output."""

import numpy
import numpy.typing

from samples import TempDirTest, run

TETRAHEDRON = "v 0 0 0\nv 4 0 0\nv 0 4 0\nv 0 0 4\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"


class NumpyArrays(TempDirTest):
    def compute_distances(self, *arguments: object) -> numpy.typing.NDArray[numpy.float64]:
        mesh = self.tmp_path / "a.obj"
        mesh.write_text(TETRAHEDRON)
        run("geokos", "distance", mesh, *arguments, "-o", self.tmp_path / "distances.npy")
        return numpy.asarray(numpy.load(self.tmp_path / "distances.npy"))

    def test_points_have_any_type_and_order(self) -> None:
        path = self.tmp_path / "points.npy"
        for dtype in ("<f8", ">f4", "<i8", "i1"):
            rows = numpy.array([[7, -3, -4, 1], [8, 1, 1, -2]], dtype=dtype)
            for array in (rows, numpy.asfortranarray(rows)):
                numpy.save(path, array)
                self.assertEqual(self.compute_distances("--points", path, "--columns", "2,3,4").tolist(), [5, 2])

    def test_grid_is_indexed_by_x_y_z(self) -> None:
        distances = self.compute_distances("--slice", "y=-3", "--grid", 5)
        self.assertEqual(distances.shape, (5, 1, 5))
        self.assertEqual(distances[1, 0, 1], 3)
