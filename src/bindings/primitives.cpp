#include <geokos/c/primitives.h>
#include <geokos/shapes.hpp>

#include "c_arrays.hpp"

using namespace geokos;
using namespace geokos::bindings;

namespace {

using In = double const*;
using Out = double*;

/// Calls `action` with the cell of `count` nodes, or with a NaN tetrahedron if `count` is invalid.
template <class Action>
KOKKOS_INLINE_FUNCTION auto dispatch_cell(int count, double const* nodes, Action const& action) {
  switch (count) {
    case 4: return action(to_cell<CellKind::tetrahedron>(nodes));
    case 5: return action(to_cell<CellKind::pyramid>(nodes));
    case 6: return action(to_cell<CellKind::wedge>(nodes));
    case 8: return action(to_cell<CellKind::hexahedron>(nodes));
    default: {
      Vec3d const invalid = Vec3d::filled(impl::not_a_number<double>);
      return action(Tetrahedron<double>{{invalid, invalid, invalid, invalid}});
    }
  }
}

KOKKOS_INLINE_FUNCTION void store_pair(PointPair<double> const& pair, double* first, double* second,
                                       double* squared_distance) {
  store(pair.first, first);
  store(pair.second, second);
  *squared_distance = pair.squared_distance;
}

KOKKOS_INLINE_FUNCTION void store_hit(TriangleHit<double> const& found, bool* hit, double* t,
                                      double* weights) {
  *hit = static_cast<bool>(found);
  *t = found.t;
  store(found.barycentric, weights);
}

}  // namespace

GEOKOS_ENTRY_POINT double geokos_dot(In a, In b) {
  return dot(to_vec3(a), to_vec3(b));
}

GEOKOS_ENTRY_POINT double geokos_dot_accurate(In a, In b) {
  return dot_accurate(to_vec3(a), to_vec3(b));
}

GEOKOS_ENTRY_POINT double geokos_norm(In a) {
  return norm(to_vec3(a));
}

GEOKOS_ENTRY_POINT double geokos_squared_norm(In a) {
  return squared_norm(to_vec3(a));
}

GEOKOS_ENTRY_POINT double geokos_angle(In a, In b) {
  return angle(to_vec3(a), to_vec3(b));
}

GEOKOS_ENTRY_POINT void geokos_cross(In a, In b, Out product) {
  store(cross(to_vec3(a), to_vec3(b)), product);
}

GEOKOS_ENTRY_POINT void geokos_cross_accurate(In a, In b, Out product) {
  store(cross_accurate(to_vec3(a), to_vec3(b)), product);
}

GEOKOS_ENTRY_POINT void geokos_normalized(In a, Out unit) {
  store(normalized(to_vec3(a)), unit);
}

GEOKOS_ENTRY_POINT void geokos_normalized_checked(In a, double min_norm, Out unit, bool* ok) {
  auto const checked = normalized_checked(to_vec3(a), min_norm);
  store(checked.vector, unit);
  *ok = checked.ok;
}

GEOKOS_ENTRY_POINT void geokos_parallel_component(In a, In b, Out part) {
  store(parallel_component(to_vec3(a), to_vec3(b)), part);
}

GEOKOS_ENTRY_POINT void geokos_orthogonal_component(In a, In b, Out part) {
  store(orthogonal_component(to_vec3(a), to_vec3(b)), part);
}

GEOKOS_ENTRY_POINT void geokos_rotate(In a, In axis, double angle, Out image) {
  store(rotate(to_vec3(a), to_vec3(axis), angle), image);
}

GEOKOS_ENTRY_POINT void geokos_mirror(In a, In normal, Out image) {
  store(mirror(to_vec3(a), to_vec3(normal)), image);
}

GEOKOS_ENTRY_POINT void geokos_rotation_matrix(In axis, double angle, Out m) {
  store(rotation_matrix(to_vec3(axis), angle), m);
}

GEOKOS_ENTRY_POINT void geokos_rotation_between(In from, In to, Out m) {
  store(rotation_between(to_vec3(from), to_vec3(to)), m);
}

GEOKOS_ENTRY_POINT void geokos_mirror_matrix(In normal, Out m) {
  store(mirror_matrix(to_vec3(normal)), m);
}

GEOKOS_ENTRY_POINT void geokos_orthonormal_basis(In direction, Out m) {
  auto const [first, second, normal] = orthonormal_basis(to_vec3(direction));
  store(Mat3d::from_columns(first, second, normal), m);
}

GEOKOS_ENTRY_POINT void geokos_matrix_product(In m, In a, Out product) {
  store(Mat3d::from_columns(to_vec3(m), to_vec3(m + 3), to_vec3(m + 6)) * to_vec3(a), product);
}

GEOKOS_ENTRY_POINT int geokos_orient2d(In a, In b, In c) {
  return orient2d(to_vec2(a), to_vec2(b), to_vec2(c));
}

GEOKOS_ENTRY_POINT int geokos_orient3d(In a, In b, In c, In d) {
  return orient3d(to_vec3(a), to_vec3(b), to_vec3(c), to_vec3(d));
}

GEOKOS_ENTRY_POINT int geokos_incircle(In a, In b, In c, In p) {
  return incircle(to_vec2(a), to_vec2(b), to_vec2(c), to_vec2(p));
}

GEOKOS_ENTRY_POINT int geokos_insphere(In a, In b, In c, In d, In p) {
  return insphere(to_vec3(a), to_vec3(b), to_vec3(c), to_vec3(d), to_vec3(p));
}

GEOKOS_ENTRY_POINT bool geokos_is_collinear(In p, In a, In b, double tolerance) {
  return is_collinear(to_vec3(p), to_vec3(a), to_vec3(b), tolerance);
}

GEOKOS_ENTRY_POINT bool geokos_is_concyclic(In p, In a, In b, In c, double tolerance) {
  return is_concyclic(to_vec3(p), to_vec3(a), to_vec3(b), to_vec3(c), tolerance);
}

GEOKOS_ENTRY_POINT bool geokos_is_on_segment(In p, In a, In b) {
  return is_on_segment(to_vec3(p), to_vec3(a), to_vec3(b));
}

GEOKOS_ENTRY_POINT bool geokos_is_on_triangle(In p, In a, In b, In c) {
  return is_on_triangle(to_vec3(p), to_vec3(a), to_vec3(b), to_vec3(c));
}

GEOKOS_ENTRY_POINT bool geokos_is_in_tetrahedron(In p, In a, In b, In c, In d) {
  return is_in_tetrahedron(to_vec3(p), to_vec3(a), to_vec3(b), to_vec3(c), to_vec3(d));
}

GEOKOS_ENTRY_POINT bool geokos_segments_meet(In p, In q, In a, In b) {
  return segments_meet(to_vec3(p), to_vec3(q), to_vec3(a), to_vec3(b));
}

GEOKOS_ENTRY_POINT bool geokos_segment_meets_triangle(In p, In q, In a, In b, In c) {
  return segment_meets_triangle(to_vec3(p), to_vec3(q), to_vec3(a), to_vec3(b), to_vec3(c));
}

GEOKOS_ENTRY_POINT bool geokos_triangles_meet(In p, In q, In r, In a, In b, In c) {
  return triangles_meet(to_vec3(p), to_vec3(q), to_vec3(r), to_vec3(a), to_vec3(b), to_vec3(c));
}

GEOKOS_ENTRY_POINT bool geokos_triangle_meets_box(In a, In b, In c, In low, In high) {
  return triangle_meets_box(to_vec3(a), to_vec3(b), to_vec3(c), to_box(low, high));
}

GEOKOS_ENTRY_POINT double geokos_triangle_area(In a, In b, In c) {
  return triangle_area(to_vec3(a), to_vec3(b), to_vec3(c));
}

GEOKOS_ENTRY_POINT double geokos_tetrahedron_volume(In a, In b, In c, In d) {
  return tetrahedron_volume(to_vec3(a), to_vec3(b), to_vec3(c), to_vec3(d));
}

GEOKOS_ENTRY_POINT double geokos_solid_angle(In p, In a, In b, In c) {
  return solid_angle(to_vec3(p), to_vec3(a), to_vec3(b), to_vec3(c));
}

GEOKOS_ENTRY_POINT void geokos_face_normal3(In a, In b, In c, Out normal) {
  store(face_normal(to_vec3(a), to_vec3(b), to_vec3(c)), normal);
}

GEOKOS_ENTRY_POINT void geokos_face_normal4(In a, In b, In c, In d, Out normal) {
  store(face_normal(to_vec3(a), to_vec3(b), to_vec3(c), to_vec3(d)), normal);
}

GEOKOS_ENTRY_POINT void geokos_unit_normal3(In a, In b, In c, Out normal) {
  store(unit_normal(to_vec3(a), to_vec3(b), to_vec3(c)), normal);
}

GEOKOS_ENTRY_POINT void geokos_unit_normal4(In a, In b, In c, In d, Out normal) {
  store(unit_normal(to_vec3(a), to_vec3(b), to_vec3(c), to_vec3(d)), normal);
}

GEOKOS_ENTRY_POINT void geokos_circumcenter3(In a, In b, In c, Out center) {
  store(circumcenter(to_vec3(a), to_vec3(b), to_vec3(c)), center);
}

GEOKOS_ENTRY_POINT void geokos_circumcenter4(In a, In b, In c, In d, Out center) {
  store(circumcenter(to_vec3(a), to_vec3(b), to_vec3(c), to_vec3(d)), center);
}

GEOKOS_ENTRY_POINT void geokos_barycentric3(In p, In a, In b, In c, Out weights) {
  store(barycentric(to_vec3(p), to_vec3(a), to_vec3(b), to_vec3(c)), weights);
}

GEOKOS_ENTRY_POINT void geokos_barycentric4(In p, In a, In b, In c, In d, Out weights) {
  store(barycentric(to_vec3(p), to_vec3(a), to_vec3(b), to_vec3(c), to_vec3(d)), weights);
}

GEOKOS_ENTRY_POINT void geokos_polygon_vector_area(int count, In points, Out area) {
  store(polygon_vector_area(PointList{points}, count < 0 ? 0 : count), area);
}

GEOKOS_ENTRY_POINT double geokos_distance_to_line(In p, In a, In b) {
  return distance_to_line(to_vec3(p), to_vec3(a), to_vec3(b));
}

GEOKOS_ENTRY_POINT double geokos_distance_to_plane(In p, In a, In b, In c) {
  return distance_to_plane(to_vec3(p), to_vec3(a), to_vec3(b), to_vec3(c));
}

GEOKOS_ENTRY_POINT void geokos_offset_from_plane(In p, In a, In b, In c, Out offset) {
  store(offset_from_plane(to_vec3(p), to_vec3(a), to_vec3(b), to_vec3(c)), offset);
}

GEOKOS_ENTRY_POINT void geokos_project_onto_plane(In p, In a, In b, In c, Out point) {
  store(project_onto_plane(to_vec3(p), to_vec3(a), to_vec3(b), to_vec3(c)), point);
}

GEOKOS_ENTRY_POINT void geokos_closest_point_in_box(In p, In low, In high, Out point) {
  store(closest_point_in_box(to_vec3(p), to_box(low, high)), point);
}

GEOKOS_ENTRY_POINT void geokos_closest_point_on_segment(In p, In a, In b, Out point, double* squared_distance,
                                                        double* fraction) {
  auto const closest = closest_point_on_segment(to_vec3(p), to_vec3(a), to_vec3(b));
  store(closest.point, point);
  *squared_distance = closest.squared_distance;
  *fraction = closest.fraction;
}

GEOKOS_ENTRY_POINT void geokos_closest_point_on_triangle(In p, In a, In b, In c, Out point,
                                                         double* squared_distance, Out weights,
                                                         int* feature) {
  auto const closest = closest_point_on_triangle(to_vec3(p), to_vec3(a), to_vec3(b), to_vec3(c));
  store(closest.point, point);
  *squared_distance = closest.squared_distance;
  store(closest.barycentric, weights);
  *feature = static_cast<int>(closest.feature);
}

GEOKOS_ENTRY_POINT void geokos_closest_point_in_tetrahedron(In p, In a, In b, In c, In d, Out point,
                                                            double* squared_distance) {
  auto const closest =
      closest_point_in_tetrahedron(to_vec3(p), to_vec3(a), to_vec3(b), to_vec3(c), to_vec3(d));
  store(closest.point, point);
  *squared_distance = closest.squared_distance;
}

GEOKOS_ENTRY_POINT void geokos_closest_points_of_segments(In p, In q, In a, In b, Out first, Out second,
                                                          double* squared_distance) {
  store_pair(closest_points_of_segments(to_vec3(p), to_vec3(q), to_vec3(a), to_vec3(b)), first, second,
             squared_distance);
}

GEOKOS_ENTRY_POINT void geokos_closest_points_of_triangles(In p, In q, In r, In a, In b, In c, Out first,
                                                           Out second, double* squared_distance) {
  store_pair(
      closest_points_of_triangles(to_vec3(p), to_vec3(q), to_vec3(r), to_vec3(a), to_vec3(b), to_vec3(c)),
      first, second, squared_distance);
}

GEOKOS_ENTRY_POINT void geokos_intersect_ray_triangle(In origin, In direction, In a, In b, In c, bool* hit,
                                                      double* t, Out weights) {
  store_hit(intersect_ray_triangle(Ray<double>{to_vec3(origin), to_vec3(direction)}, to_vec3(a), to_vec3(b),
                                   to_vec3(c)),
            hit, t, weights);
}

GEOKOS_ENTRY_POINT void geokos_intersect_segment_triangle(In p, In q, In a, In b, In c, bool* hit, double* t,
                                                          Out weights) {
  store_hit(intersect_segment_triangle(to_vec3(p), to_vec3(q), to_vec3(a), to_vec3(b), to_vec3(c)), hit, t,
            weights);
}

GEOKOS_ENTRY_POINT void geokos_intersect_ray_box(In origin, In direction, In low, In high, bool* hit,
                                                 double* enter, double* leave) {
  auto const found = intersect_ray_box(Ray<double>{to_vec3(origin), to_vec3(direction)}, to_box(low, high));
  *hit = found.hit;
  *enter = found.enter;
  *leave = found.exit;
}

GEOKOS_ENTRY_POINT double geokos_cell_volume(int count, In nodes) {
  return dispatch_cell(count, nodes, [](auto const& cell) { return volume(cell); });
}

GEOKOS_ENTRY_POINT double geokos_cell_scaled_jacobian(int count, In nodes) {
  return dispatch_cell(count, nodes, [](auto const& cell) { return scaled_jacobian(cell); });
}

GEOKOS_ENTRY_POINT void geokos_cell_centroid(int count, In nodes, Out centroid) {
  store(dispatch_cell(count, nodes, [](auto const& cell) { return geokos::centroid(cell); }), centroid);
}

GEOKOS_ENTRY_POINT void geokos_cell_point_at(int count, In nodes, In at, Out point) {
  store(dispatch_cell(count, nodes, [=](auto const& cell) { return point_at(cell, to_vec3(at)); }), point);
}

GEOKOS_ENTRY_POINT void geokos_cell_reference_coordinates(In p, int count, In nodes, Out at,
                                                          bool* converged) {
  auto const found =
      dispatch_cell(count, nodes, [=](auto const& cell) { return reference_coordinates(to_vec3(p), cell); });
  store(found.coordinates, at);
  *converged = found.converged;
}

GEOKOS_ENTRY_POINT void geokos_cell_shape_functions(int count, In at, Out weights) {
  switch (count) {
    case 4: return store(shape_functions<CellKind::tetrahedron>(to_vec3(at)), weights);
    case 5: return store(shape_functions<CellKind::pyramid>(to_vec3(at)), weights);
    case 6: return store(shape_functions<CellKind::wedge>(to_vec3(at)), weights);
    case 8: return store(shape_functions<CellKind::hexahedron>(to_vec3(at)), weights);
    default:
      for (int k = 0; k < count; ++k) weights[k] = impl::not_a_number<double>;
  }
}
