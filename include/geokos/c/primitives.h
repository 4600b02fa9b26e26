#pragma once

// The primitives as C functions, for kernels in any language. Each wraps the C++ function of the same name in
// double precision, and has its contract. None requires Kokkos to be initialized.
//
// A matrix is 9 values in column-major order. A point list has x, y and z consecutively for each point.
// Outputs come last, and may alias an input.

#include <stdbool.h>  // NOLINT(modernize-deprecated-headers)

#include <geokos/config/entry_point.h>

#ifdef __cplusplus
extern "C" {
#endif

// Vectors and matrices

GEOKOS_ENTRY_POINT double geokos_dot(double const a[3], double const b[3]);
GEOKOS_ENTRY_POINT double geokos_dot_accurate(double const a[3], double const b[3]);
GEOKOS_ENTRY_POINT double geokos_norm(double const a[3]);
GEOKOS_ENTRY_POINT double geokos_squared_norm(double const a[3]);
GEOKOS_ENTRY_POINT double geokos_angle(double const a[3], double const b[3]);
GEOKOS_ENTRY_POINT void geokos_cross(double const a[3], double const b[3], double product[3]);
GEOKOS_ENTRY_POINT void geokos_cross_accurate(double const a[3], double const b[3], double product[3]);
GEOKOS_ENTRY_POINT void geokos_normalized(double const a[3], double unit[3]);
GEOKOS_ENTRY_POINT void geokos_normalized_checked(double const a[3], double min_norm, double unit[3],
                                                  bool* ok);
GEOKOS_ENTRY_POINT void geokos_parallel_component(double const a[3], double const b[3], double part[3]);
GEOKOS_ENTRY_POINT void geokos_orthogonal_component(double const a[3], double const b[3], double part[3]);
GEOKOS_ENTRY_POINT void geokos_rotate(double const a[3], double const axis[3], double angle, double image[3]);
GEOKOS_ENTRY_POINT void geokos_mirror(double const a[3], double const normal[3], double image[3]);
GEOKOS_ENTRY_POINT void geokos_rotation_matrix(double const axis[3], double angle, double m[9]);
GEOKOS_ENTRY_POINT void geokos_rotation_between(double const from[3], double const to[3], double m[9]);
GEOKOS_ENTRY_POINT void geokos_mirror_matrix(double const normal[3], double m[9]);
/// The columns of m are two tangents and then the normal.
GEOKOS_ENTRY_POINT void geokos_orthonormal_basis(double const direction[3], double m[9]);
/// m * a.
GEOKOS_ENTRY_POINT void geokos_matrix_product(double const m[9], double const a[3], double product[3]);

// Exact predicates

GEOKOS_ENTRY_POINT int geokos_orient2d(double const a[2], double const b[2], double const c[2]);
GEOKOS_ENTRY_POINT int geokos_orient3d(double const a[3], double const b[3], double const c[3],
                                       double const d[3]);
GEOKOS_ENTRY_POINT int geokos_incircle(double const a[2], double const b[2], double const c[2],
                                       double const p[2]);
GEOKOS_ENTRY_POINT int geokos_insphere(double const a[3], double const b[3], double const c[3],
                                       double const d[3], double const p[3]);
/// A tolerance of 0 gives the exact test.
GEOKOS_ENTRY_POINT bool geokos_is_collinear(double const p[3], double const a[3], double const b[3],
                                            double tolerance);
GEOKOS_ENTRY_POINT bool geokos_is_concyclic(double const p[3], double const a[3], double const b[3],
                                            double const c[3], double tolerance);
GEOKOS_ENTRY_POINT bool geokos_is_on_segment(double const p[3], double const a[3], double const b[3]);
GEOKOS_ENTRY_POINT bool geokos_is_on_triangle(double const p[3], double const a[3], double const b[3],
                                              double const c[3]);
GEOKOS_ENTRY_POINT bool geokos_is_in_tetrahedron(double const p[3], double const a[3], double const b[3],
                                                 double const c[3], double const d[3]);
GEOKOS_ENTRY_POINT bool geokos_segments_meet(double const p[3], double const q[3], double const a[3],
                                             double const b[3]);
GEOKOS_ENTRY_POINT bool geokos_segment_meets_triangle(double const p[3], double const q[3], double const a[3],
                                                      double const b[3], double const c[3]);
GEOKOS_ENTRY_POINT bool geokos_triangles_meet(double const p[3], double const q[3], double const r[3],
                                              double const a[3], double const b[3], double const c[3]);
GEOKOS_ENTRY_POINT bool geokos_triangle_meets_box(double const a[3], double const b[3], double const c[3],
                                                  double const low[3], double const high[3]);

// Measures. The suffix 3 or 4 is the corner count.

GEOKOS_ENTRY_POINT double geokos_triangle_area(double const a[3], double const b[3], double const c[3]);
GEOKOS_ENTRY_POINT double geokos_tetrahedron_volume(double const a[3], double const b[3], double const c[3],
                                                    double const d[3]);
GEOKOS_ENTRY_POINT double geokos_solid_angle(double const p[3], double const a[3], double const b[3],
                                             double const c[3]);
GEOKOS_ENTRY_POINT void geokos_face_normal3(double const a[3], double const b[3], double const c[3],
                                            double normal[3]);
GEOKOS_ENTRY_POINT void geokos_face_normal4(double const a[3], double const b[3], double const c[3],
                                            double const d[3], double normal[3]);
GEOKOS_ENTRY_POINT void geokos_unit_normal3(double const a[3], double const b[3], double const c[3],
                                            double normal[3]);
GEOKOS_ENTRY_POINT void geokos_unit_normal4(double const a[3], double const b[3], double const c[3],
                                            double const d[3], double normal[3]);
GEOKOS_ENTRY_POINT void geokos_circumcenter3(double const a[3], double const b[3], double const c[3],
                                             double center[3]);
GEOKOS_ENTRY_POINT void geokos_circumcenter4(double const a[3], double const b[3], double const c[3],
                                             double const d[3], double center[3]);
GEOKOS_ENTRY_POINT void geokos_barycentric3(double const p[3], double const a[3], double const b[3],
                                            double const c[3], double weights[3]);
GEOKOS_ENTRY_POINT void geokos_barycentric4(double const p[3], double const a[3], double const b[3],
                                            double const c[3], double const d[3], double weights[4]);
GEOKOS_ENTRY_POINT void geokos_polygon_vector_area(int count, double const points[], double area[3]);

// Distances and intersections. A feature has bit 0, 1 or 2 set if a, b or c spans it.

GEOKOS_ENTRY_POINT double geokos_distance_to_line(double const p[3], double const a[3], double const b[3]);
GEOKOS_ENTRY_POINT double geokos_distance_to_plane(double const p[3], double const a[3], double const b[3],
                                                   double const c[3]);
GEOKOS_ENTRY_POINT void geokos_offset_from_plane(double const p[3], double const a[3], double const b[3],
                                                 double const c[3], double offset[3]);
GEOKOS_ENTRY_POINT void geokos_project_onto_plane(double const p[3], double const a[3], double const b[3],
                                                  double const c[3], double point[3]);
GEOKOS_ENTRY_POINT void geokos_closest_point_in_box(double const p[3], double const low[3],
                                                    double const high[3], double point[3]);
GEOKOS_ENTRY_POINT void geokos_closest_point_on_segment(double const p[3], double const a[3],
                                                        double const b[3], double point[3],
                                                        double* squared_distance, double* fraction);
GEOKOS_ENTRY_POINT void geokos_closest_point_on_triangle(double const p[3], double const a[3],
                                                         double const b[3], double const c[3],
                                                         double point[3], double* squared_distance,
                                                         double weights[3], int* feature);
GEOKOS_ENTRY_POINT void geokos_closest_point_in_tetrahedron(double const p[3], double const a[3],
                                                            double const b[3], double const c[3],
                                                            double const d[3], double point[3],
                                                            double* squared_distance);
GEOKOS_ENTRY_POINT void geokos_closest_points_of_segments(double const p[3], double const q[3],
                                                          double const a[3], double const b[3],
                                                          double first[3], double second[3],
                                                          double* squared_distance);
GEOKOS_ENTRY_POINT void geokos_closest_points_of_triangles(double const p[3], double const q[3],
                                                           double const r[3], double const a[3],
                                                           double const b[3], double const c[3],
                                                           double first[3], double second[3],
                                                           double* squared_distance);
GEOKOS_ENTRY_POINT void geokos_intersect_ray_triangle(double const origin[3], double const direction[3],
                                                      double const a[3], double const b[3], double const c[3],
                                                      bool* hit, double* t, double weights[3]);
GEOKOS_ENTRY_POINT void geokos_intersect_segment_triangle(double const p[3], double const q[3],
                                                          double const a[3], double const b[3],
                                                          double const c[3], bool* hit, double* t,
                                                          double weights[3]);
GEOKOS_ENTRY_POINT void geokos_intersect_ray_box(double const origin[3], double const direction[3],
                                                 double const low[3], double const high[3], bool* hit,
                                                 double* enter, double* leave);

// Cells of 4, 5, 6 or 8 nodes. Another count gives NaN, and does not converge.

GEOKOS_ENTRY_POINT double geokos_cell_volume(int count, double const nodes[]);
GEOKOS_ENTRY_POINT double geokos_cell_scaled_jacobian(int count, double const nodes[]);
GEOKOS_ENTRY_POINT void geokos_cell_centroid(int count, double const nodes[], double centroid[3]);
GEOKOS_ENTRY_POINT void geokos_cell_point_at(int count, double const nodes[], double const at[3],
                                             double point[3]);
GEOKOS_ENTRY_POINT void geokos_cell_reference_coordinates(double const p[3], int count, double const nodes[],
                                                          double at[3], bool* converged);
GEOKOS_ENTRY_POINT void geokos_cell_shape_functions(int count, double const at[3], double weights[]);

#ifdef __cplusplus
}
#endif
