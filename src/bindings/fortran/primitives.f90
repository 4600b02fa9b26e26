! write_interfaces.py writes this file from <geokos/c/primitives.h>.
module geokos_primitives
  use, intrinsic :: iso_c_binding, only: c_bool, c_double, c_int
  implicit none
  private :: c_bool, c_double, c_int

  interface
    pure real(c_double) function geokos_dot(a, b) bind(c)
      import
      !$acc routine seq
      real(c_double), intent(in) :: a(3), b(3)
    end function

    pure real(c_double) function geokos_dot_accurate(a, b) bind(c)
      import
      !$acc routine seq
      real(c_double), intent(in) :: a(3), b(3)
    end function

    pure real(c_double) function geokos_norm(a) bind(c)
      import
      !$acc routine seq
      real(c_double), intent(in) :: a(3)
    end function

    pure real(c_double) function geokos_squared_norm(a) bind(c)
      import
      !$acc routine seq
      real(c_double), intent(in) :: a(3)
    end function

    pure real(c_double) function geokos_angle(a, b) bind(c)
      import
      !$acc routine seq
      real(c_double), intent(in) :: a(3), b(3)
    end function

    pure subroutine geokos_cross(a, b, product) bind(c)
      import
      !$acc routine seq
      real(c_double), intent(in) :: a(3), b(3)
      real(c_double), intent(out) :: product(3)
    end subroutine

    pure subroutine geokos_cross_accurate(a, b, product) bind(c)
      import
      !$acc routine seq
      real(c_double), intent(in) :: a(3), b(3)
      real(c_double), intent(out) :: product(3)
    end subroutine

    pure subroutine geokos_normalized(a, unit) bind(c)
      import
      !$acc routine seq
      real(c_double), intent(in) :: a(3)
      real(c_double), intent(out) :: unit(3)
    end subroutine

    pure subroutine geokos_normalized_checked(a, min_norm, unit, ok) bind(c)
      import
      !$acc routine seq
      real(c_double), intent(in) :: a(3)
      real(c_double), value :: min_norm
      real(c_double), intent(out) :: unit(3)
      logical(c_bool), intent(out) :: ok
    end subroutine

    pure subroutine geokos_parallel_component(a, b, part) bind(c)
      import
      !$acc routine seq
      real(c_double), intent(in) :: a(3), b(3)
      real(c_double), intent(out) :: part(3)
    end subroutine

    pure subroutine geokos_orthogonal_component(a, b, part) bind(c)
      import
      !$acc routine seq
      real(c_double), intent(in) :: a(3), b(3)
      real(c_double), intent(out) :: part(3)
    end subroutine

    pure subroutine geokos_rotate(a, axis, angle, image) bind(c)
      import
      !$acc routine seq
      real(c_double), intent(in) :: a(3), axis(3)
      real(c_double), value :: angle
      real(c_double), intent(out) :: image(3)
    end subroutine

    pure subroutine geokos_mirror(a, normal, image) bind(c)
      import
      !$acc routine seq
      real(c_double), intent(in) :: a(3), normal(3)
      real(c_double), intent(out) :: image(3)
    end subroutine

    pure subroutine geokos_rotation_matrix(axis, angle, m) bind(c)
      import
      !$acc routine seq
      real(c_double), intent(in) :: axis(3)
      real(c_double), value :: angle
      real(c_double), intent(out) :: m(3, 3)
    end subroutine

    pure subroutine geokos_rotation_between(from, to, m) bind(c)
      import
      !$acc routine seq
      real(c_double), intent(in) :: from(3), to(3)
      real(c_double), intent(out) :: m(3, 3)
    end subroutine

    pure subroutine geokos_mirror_matrix(normal, m) bind(c)
      import
      !$acc routine seq
      real(c_double), intent(in) :: normal(3)
      real(c_double), intent(out) :: m(3, 3)
    end subroutine

    pure subroutine geokos_orthonormal_basis(direction, m) bind(c)
      import
      !$acc routine seq
      real(c_double), intent(in) :: direction(3)
      real(c_double), intent(out) :: m(3, 3)
    end subroutine

    pure subroutine geokos_matrix_product(m, a, product) bind(c)
      import
      !$acc routine seq
      real(c_double), intent(in) :: m(3, 3), a(3)
      real(c_double), intent(out) :: product(3)
    end subroutine

    pure integer(c_int) function geokos_orient2d(a, b, c) bind(c)
      import
      !$acc routine seq
      real(c_double), intent(in) :: a(2), b(2), c(2)
    end function

    pure integer(c_int) function geokos_orient3d(a, b, c, d) bind(c)
      import
      !$acc routine seq
      real(c_double), intent(in) :: a(3), b(3), c(3), d(3)
    end function

    pure integer(c_int) function geokos_incircle(a, b, c, p) bind(c)
      import
      !$acc routine seq
      real(c_double), intent(in) :: a(2), b(2), c(2), p(2)
    end function

    pure integer(c_int) function geokos_insphere(a, b, c, d, p) bind(c)
      import
      !$acc routine seq
      real(c_double), intent(in) :: a(3), b(3), c(3), d(3), p(3)
    end function

    pure logical(c_bool) function geokos_is_collinear(p, a, b, tolerance) bind(c)
      import
      !$acc routine seq
      real(c_double), intent(in) :: p(3), a(3), b(3)
      real(c_double), value :: tolerance
    end function

    pure logical(c_bool) function geokos_is_concyclic(p, a, b, c, tolerance) bind(c)
      import
      !$acc routine seq
      real(c_double), intent(in) :: p(3), a(3), b(3), c(3)
      real(c_double), value :: tolerance
    end function

    pure logical(c_bool) function geokos_is_on_segment(p, a, b) bind(c)
      import
      !$acc routine seq
      real(c_double), intent(in) :: p(3), a(3), b(3)
    end function

    pure logical(c_bool) function geokos_is_on_triangle(p, a, b, c) bind(c)
      import
      !$acc routine seq
      real(c_double), intent(in) :: p(3), a(3), b(3), c(3)
    end function

    pure logical(c_bool) function geokos_is_in_tetrahedron(p, a, b, c, d) bind(c)
      import
      !$acc routine seq
      real(c_double), intent(in) :: p(3), a(3), b(3), c(3), d(3)
    end function

    pure logical(c_bool) function geokos_segments_meet(p, q, a, b) bind(c)
      import
      !$acc routine seq
      real(c_double), intent(in) :: p(3), q(3), a(3), b(3)
    end function

    pure logical(c_bool) function geokos_segment_meets_triangle(p, q, a, b, c) bind(c)
      import
      !$acc routine seq
      real(c_double), intent(in) :: p(3), q(3), a(3), b(3), c(3)
    end function

    pure logical(c_bool) function geokos_triangles_meet(p, q, r, a, b, c) bind(c)
      import
      !$acc routine seq
      real(c_double), intent(in) :: p(3), q(3), r(3), a(3), b(3), c(3)
    end function

    pure logical(c_bool) function geokos_triangle_meets_box(a, b, c, low, high) bind(c)
      import
      !$acc routine seq
      real(c_double), intent(in) :: a(3), b(3), c(3), low(3), high(3)
    end function

    pure real(c_double) function geokos_triangle_area(a, b, c) bind(c)
      import
      !$acc routine seq
      real(c_double), intent(in) :: a(3), b(3), c(3)
    end function

    pure real(c_double) function geokos_tetrahedron_volume(a, b, c, d) bind(c)
      import
      !$acc routine seq
      real(c_double), intent(in) :: a(3), b(3), c(3), d(3)
    end function

    pure real(c_double) function geokos_solid_angle(p, a, b, c) bind(c)
      import
      !$acc routine seq
      real(c_double), intent(in) :: p(3), a(3), b(3), c(3)
    end function

    pure subroutine geokos_face_normal3(a, b, c, normal) bind(c)
      import
      !$acc routine seq
      real(c_double), intent(in) :: a(3), b(3), c(3)
      real(c_double), intent(out) :: normal(3)
    end subroutine

    pure subroutine geokos_face_normal4(a, b, c, d, normal) bind(c)
      import
      !$acc routine seq
      real(c_double), intent(in) :: a(3), b(3), c(3), d(3)
      real(c_double), intent(out) :: normal(3)
    end subroutine

    pure subroutine geokos_unit_normal3(a, b, c, normal) bind(c)
      import
      !$acc routine seq
      real(c_double), intent(in) :: a(3), b(3), c(3)
      real(c_double), intent(out) :: normal(3)
    end subroutine

    pure subroutine geokos_unit_normal4(a, b, c, d, normal) bind(c)
      import
      !$acc routine seq
      real(c_double), intent(in) :: a(3), b(3), c(3), d(3)
      real(c_double), intent(out) :: normal(3)
    end subroutine

    pure subroutine geokos_circumcenter3(a, b, c, center) bind(c)
      import
      !$acc routine seq
      real(c_double), intent(in) :: a(3), b(3), c(3)
      real(c_double), intent(out) :: center(3)
    end subroutine

    pure subroutine geokos_circumcenter4(a, b, c, d, center) bind(c)
      import
      !$acc routine seq
      real(c_double), intent(in) :: a(3), b(3), c(3), d(3)
      real(c_double), intent(out) :: center(3)
    end subroutine

    pure subroutine geokos_barycentric3(p, a, b, c, weights) bind(c)
      import
      !$acc routine seq
      real(c_double), intent(in) :: p(3), a(3), b(3), c(3)
      real(c_double), intent(out) :: weights(3)
    end subroutine

    pure subroutine geokos_barycentric4(p, a, b, c, d, weights) bind(c)
      import
      !$acc routine seq
      real(c_double), intent(in) :: p(3), a(3), b(3), c(3), d(3)
      real(c_double), intent(out) :: weights(4)
    end subroutine

    pure subroutine geokos_polygon_vector_area(count, points, area) bind(c)
      import
      !$acc routine seq
      integer(c_int), value :: count
      real(c_double), intent(in) :: points(3, *)
      real(c_double), intent(out) :: area(3)
    end subroutine

    pure real(c_double) function geokos_distance_to_line(p, a, b) bind(c)
      import
      !$acc routine seq
      real(c_double), intent(in) :: p(3), a(3), b(3)
    end function

    pure real(c_double) function geokos_distance_to_plane(p, a, b, c) bind(c)
      import
      !$acc routine seq
      real(c_double), intent(in) :: p(3), a(3), b(3), c(3)
    end function

    pure subroutine geokos_offset_from_plane(p, a, b, c, offset) bind(c)
      import
      !$acc routine seq
      real(c_double), intent(in) :: p(3), a(3), b(3), c(3)
      real(c_double), intent(out) :: offset(3)
    end subroutine

    pure subroutine geokos_project_onto_plane(p, a, b, c, point) bind(c)
      import
      !$acc routine seq
      real(c_double), intent(in) :: p(3), a(3), b(3), c(3)
      real(c_double), intent(out) :: point(3)
    end subroutine

    pure subroutine geokos_closest_point_in_box(p, low, high, point) bind(c)
      import
      !$acc routine seq
      real(c_double), intent(in) :: p(3), low(3), high(3)
      real(c_double), intent(out) :: point(3)
    end subroutine

    pure subroutine geokos_closest_point_on_segment(p, a, b, point, squared_distance, fraction) bind(c)
      import
      !$acc routine seq
      real(c_double), intent(in) :: p(3), a(3), b(3)
      real(c_double), intent(out) :: point(3), squared_distance, fraction
    end subroutine

    pure subroutine geokos_closest_point_on_triangle(p, a, b, c, point, squared_distance, weights, feature) &
        bind(c)
      import
      !$acc routine seq
      real(c_double), intent(in) :: p(3), a(3), b(3), c(3)
      real(c_double), intent(out) :: point(3), squared_distance, weights(3)
      integer(c_int), intent(out) :: feature
    end subroutine

    pure subroutine geokos_closest_point_in_tetrahedron(p, a, b, c, d, point, squared_distance) bind(c)
      import
      !$acc routine seq
      real(c_double), intent(in) :: p(3), a(3), b(3), c(3), d(3)
      real(c_double), intent(out) :: point(3), squared_distance
    end subroutine

    pure subroutine geokos_closest_points_of_segments(p, q, a, b, first, second, squared_distance) bind(c)
      import
      !$acc routine seq
      real(c_double), intent(in) :: p(3), q(3), a(3), b(3)
      real(c_double), intent(out) :: first(3), second(3), squared_distance
    end subroutine

    pure subroutine geokos_closest_points_of_triangles(p, q, r, a, b, c, first, second, squared_distance) &
        bind(c)
      import
      !$acc routine seq
      real(c_double), intent(in) :: p(3), q(3), r(3), a(3), b(3), c(3)
      real(c_double), intent(out) :: first(3), second(3), squared_distance
    end subroutine

    pure subroutine geokos_intersect_ray_triangle(origin, direction, a, b, c, hit, t, weights) bind(c)
      import
      !$acc routine seq
      real(c_double), intent(in) :: origin(3), direction(3), a(3), b(3), c(3)
      logical(c_bool), intent(out) :: hit
      real(c_double), intent(out) :: t, weights(3)
    end subroutine

    pure subroutine geokos_intersect_segment_triangle(p, q, a, b, c, hit, t, weights) bind(c)
      import
      !$acc routine seq
      real(c_double), intent(in) :: p(3), q(3), a(3), b(3), c(3)
      logical(c_bool), intent(out) :: hit
      real(c_double), intent(out) :: t, weights(3)
    end subroutine

    pure subroutine geokos_intersect_ray_box(origin, direction, low, high, hit, enter, leave) bind(c)
      import
      !$acc routine seq
      real(c_double), intent(in) :: origin(3), direction(3), low(3), high(3)
      logical(c_bool), intent(out) :: hit
      real(c_double), intent(out) :: enter, leave
    end subroutine

    pure real(c_double) function geokos_cell_volume(count, nodes) bind(c)
      import
      !$acc routine seq
      integer(c_int), value :: count
      real(c_double), intent(in) :: nodes(3, *)
    end function

    pure real(c_double) function geokos_cell_scaled_jacobian(count, nodes) bind(c)
      import
      !$acc routine seq
      integer(c_int), value :: count
      real(c_double), intent(in) :: nodes(3, *)
    end function

    pure subroutine geokos_cell_centroid(count, nodes, centroid) bind(c)
      import
      !$acc routine seq
      integer(c_int), value :: count
      real(c_double), intent(in) :: nodes(3, *)
      real(c_double), intent(out) :: centroid(3)
    end subroutine

    pure subroutine geokos_cell_point_at(count, nodes, at, point) bind(c)
      import
      !$acc routine seq
      integer(c_int), value :: count
      real(c_double), intent(in) :: nodes(3, *), at(3)
      real(c_double), intent(out) :: point(3)
    end subroutine

    pure subroutine geokos_cell_reference_coordinates(p, count, nodes, at, converged) bind(c)
      import
      !$acc routine seq
      real(c_double), intent(in) :: p(3), nodes(3, *)
      integer(c_int), value :: count
      real(c_double), intent(out) :: at(3)
      logical(c_bool), intent(out) :: converged
    end subroutine

    pure subroutine geokos_cell_shape_functions(count, at, weights) bind(c)
      import
      !$acc routine seq
      integer(c_int), value :: count
      real(c_double), intent(in) :: at(3)
      real(c_double), intent(out) :: weights(*)
    end subroutine
  end interface
end module
