#pragma once

#include <geokos/io/triangle_mesh.hpp>

#include "random.hpp"

// Test surfaces. The closed ones are oriented outward.

namespace geokos::test {

using Mesh = io::TriangleMesh;

/// Vertices at +-1 on each axis.
Mesh make_octahedron();

/// [-1, 1]^3, with each face cut into n x n squares. The faces do not share vertices.
Mesh make_cube(int n = 1);

/// `make_cube(n)`, projected onto the unit sphere.
Mesh make_sphere(int n);

/// A torus about z with a varying minor radius, within [-1.4, 1.4]^3.
Mesh make_torus(int major_count, int minor_count);

Mesh make_moebius_strip();

/// Disconnected triangles of half-width `size`, centered in [-1, 1]^3.
Mesh make_triangle_soup(Random& random, int count, double size);

Mesh merge_meshes(Mesh first, Mesh const& second);
Mesh flip_mesh(Mesh mesh);
Mesh unweld_mesh(Mesh const& mesh);
Mesh transform_mesh(Mesh mesh, double scale, Vec3d offset = {});

/// Removes `count` random triangles.
Mesh remove_triangles(Mesh mesh, Random& random, int count);

/// The same surface, with its triangles permuted and their corners rotated.
Mesh shuffle_triangles(Mesh mesh, Random& random);

/// Points within `spread` of random positions on the surface. If `spread` is 0, they are on it to rounding,
/// and many are at vertices and on edges.
std::vector<Vec3d> sample_near_surface(Mesh const& mesh, Random& random, int count, double spread);

/// The points of a lattice over [-2, 2]^3. Its lines pass through the vertices and edges of cubes and
/// octahedra.
std::vector<Vec3d> make_lattice(int inverse_unit);

}  // namespace geokos::test
