! Compares each entry point with an exact result, on input that detects swapped arguments.
module primitive_tests
  use, intrinsic :: ieee_arithmetic, only: ieee_is_nan
  use, intrinsic :: iso_c_binding, only: c_bool
  use checks
  use geokos
  implicit none
  private
  public :: test_vectors, test_predicates, test_measures, test_distances, test_cells

  real(dp), parameter :: pi = acos(-1d0), o(3) = 0, x(3) = [1, 0, 0], y(3) = [0, 1, 0], z(3) = [0, 0, 1]
  real(dp), parameter :: p(3) = [1, 2, 3], q(3) = [4, -5, 6]
  real(dp), parameter :: b(3) = 4 * x, c(3) = 8 * y, d(3) = 12 * z

contains

  subroutine test_vectors()
    real(dp) :: v(3), w(3), m(3, 3)
    logical(c_bool) :: ok

    call expect_near('dots', [geokos_dot(p, q), geokos_dot_accurate([1d17, 1d0, -1d17], x + y + z)], [12d0, 1d0])
    call expect_near('norms', [geokos_norm(3 * x + b(1) * z), geokos_squared_norm(p)], [5d0, 14d0])
    call expect_near('angle', [geokos_angle(x, x + z)], [pi / 4])
    call geokos_cross(p, q, v)
    call geokos_cross_accurate(q, p, w)
    call expect_near('cross', [v, -w], [27d0, 6d0, -13d0, 27d0, 6d0, -13d0])
    call geokos_normalized(p, v)
    call geokos_normalized_checked(p, 4d0, w, ok)
    call expect_near('normalized', [v, w, merge(1d0, 0d0, ok)], [p / sqrt(14d0), o, 0d0])
    call geokos_parallel_component(p, c, v)
    call geokos_orthogonal_component(p, c, w)
    call expect_near('components', [v, w], [2 * y, x + 3 * z])
    call geokos_rotate(p, d, pi / 2, v)
    call geokos_rotation_matrix(d, pi / 2, m)
    call geokos_matrix_product(m, p, w)
    call expect_near('rotation', [v, w, matmul(m, p)], [-2d0, 1d0, 3d0, -2d0, 1d0, 3d0, -2d0, 1d0, 3d0])
    call geokos_rotation_between(b, c, m)
    call expect_near('rotation_between', [m], [y, -x, z])
    call geokos_mirror(p, x - y, v)
    call geokos_mirror_matrix(x - y, m)
    call expect_near('mirror', [v, [m]], [2d0, 1d0, 3d0, y, x, z])
    call geokos_orthonormal_basis(p, m)
    call expect_near('basis', [m(:, 3), [matmul(transpose(m), m)]], [p / sqrt(14d0), x, y, z])
  end subroutine

  subroutine test_predicates()
    call expect('orient', all([geokos_orient2d(o, b, c), geokos_orient3d(o, c, b, p)] == [1, -1]))
    call expect('incircle', all([geokos_incircle(o, b, c, p), geokos_incircle(o, b, c, b + c)] == [1, 0]))
    call expect('insphere', all([geokos_insphere(o, b, c, d, p), geokos_insphere(o, b, c, d, -p)] == [1, -1]))
    call expect_first('collinear', geokos_is_collinear(y, o, b, 1d0), geokos_is_collinear(1d-300 * y, o, b, 0d0))
    call expect_first('concyclic', geokos_is_concyclic(b + c, o, b, c, 0d0), geokos_is_concyclic(p, o, b, c, 0.1d0))
    call expect_first('on segment', geokos_is_on_segment(x, o, b), geokos_is_on_segment(b, o, x))
    call expect_first('on triangle', geokos_is_on_triangle(x + y, o, b, c), geokos_is_on_triangle(p, o, b, c))
    call expect_first('inside', geokos_is_in_tetrahedron(p, o, b, c, d), geokos_is_in_tetrahedron(q, o, b, c, d))
    call expect_first('segments', geokos_segments_meet(x - y, x + y, o, b), geokos_segments_meet(y, c, o, b))
    call expect_first('segment and triangle', geokos_segment_meets_triangle(p, p - d, o, b, c), &
      geokos_segment_meets_triangle(p, p + d, o, b, c))
    call expect_first('triangles', geokos_triangles_meet(p, p - d, q, o, b, c), geokos_triangles_meet(p, d, q, o, b, c))
    call expect_first('box', geokos_triangle_meets_box(o, b, c, -p, p), geokos_triangle_meets_box(o, b, c, p, 2 * p))
  end subroutine

  subroutine expect_first(label, first, second)
    character(*), intent(in) :: label
    logical(c_bool), intent(in) :: first, second

    call expect(label, logical(first .and. .not. second))
  end subroutine

  subroutine test_measures()
    real(dp) :: u(3), v(3), w(4)

    call expect_near('sizes', [geokos_triangle_area(o, b, c), geokos_tetrahedron_volume(o, b, c, d), &
      geokos_solid_angle(o, b, c, d)], [16d0, 64d0, pi / 2])
    call geokos_face_normal3(o, b, c, u)
    call geokos_face_normal4(o, c, b + c, b, v)
    call expect_near('face_normal', [u, v], [16 * z, -32 * z])
    call geokos_unit_normal3(o, b, c, u)
    call geokos_unit_normal4(o, c, b + c, b, v)
    call expect_near('unit_normal', [u, v], [z, -z])
    call geokos_circumcenter3(o, b, c, u)
    call geokos_circumcenter4(o, b, c, d, v)
    call expect_near('circumcenter', [u, v], [b + c, b + c + d] / 2)
    call geokos_barycentric3(x + y, o, b, c, u)
    call geokos_barycentric4(x + y + d / 2, o, b, c, d, w)
    call expect_near('barycentric', [u, w], [5, 2, 1, 1, 2, 1, 4] / 8d0)
    call geokos_polygon_vector_area(5, [o, b, b + c, x + c, c], u)
    call expect_near('polygon', u, 32 * z)
  end subroutine

  subroutine test_distances()
    real(dp) :: u(3), v(3), s, t
    integer :: feature
    logical(c_bool) :: hit

    call expect_near('line, plane', [geokos_distance_to_line(p, o, b), geokos_distance_to_plane(p, o, c, b)], &
      [sqrt(13d0), -3d0])
    call geokos_offset_from_plane(p, o, b, c, u)
    call geokos_project_onto_plane(p, o, b, c, v)
    call expect_near('projection', [u, v], [3 * z, x + 2 * y])
    call geokos_closest_point_in_box(q, o, p, u)
    call expect_near('box', u, x + 3 * z)
    call geokos_closest_point_on_segment(p, o, b, u, s, t)
    call expect_near('segment', [u, s, t], [x, 13d0, 0.25d0])
    call geokos_closest_point_on_triangle(x - 2 * y, o, b, c, u, s, v, feature)
    call expect_near('triangle', [u, s, v, real(feature, dp)], [x, 4d0, 0.75d0, 0.25d0, 0d0, 3d0])
    call geokos_closest_point_in_tetrahedron(p - 3 * x, o, b, c, d, u, s)
    call expect_near('tetrahedron', [u, s], [p - x, 4d0])
    call geokos_closest_points_of_segments(p, p - c, o, b, u, v, s)
    call expect_near('segments', [u, v, s], [x + 3 * z, x, 9d0])
    call geokos_closest_points_of_triangles(p, d, q, o, b, c, u, v, s)
    call expect_near('triangles', [u, v, s], [p, x + 2 * y, 9d0])
    call geokos_intersect_ray_triangle(p, -2 * z, o, b, c, hit, t, u)
    call expect_near('ray', [merge(1d0, 0d0, hit), t, u], [1d0, 1.5d0, 0.5d0, 0.25d0, 0.25d0])
    call geokos_intersect_segment_triangle(p, p - d, o, b, c, hit, t, u)
    call expect_near('segment hit', [merge(1d0, 0d0, hit), t, u], [1d0, 0.25d0, 0.5d0, 0.25d0, 0.25d0])
    call geokos_intersect_ray_box(y + z - b, x, o, p, hit, s, t)
    call expect_near('ray and box', [merge(1d0, 0d0, hit), s, t], [1d0, 4d0, 5d0])
  end subroutine

  subroutine test_cells()
    real(dp), parameter :: box(3, 8) = reshape([o, b, b + c, c, d, b + d, b + c + d, c + d], [3, 8])
    real(dp) :: u(3), v(3), at(3), weights(8)
    logical(c_bool) :: converged

    call expect_near('volumes', [geokos_cell_volume(4, [o, b, c, d]), geokos_cell_volume(5, box), &
      geokos_cell_volume(6, [o, b, c, d, b + d, c + d]), geokos_cell_volume(8, box)], [64d0, 128d0, 192d0, 384d0])
    call expect_near('scaled_jacobian', [geokos_cell_scaled_jacobian(8, box)], [1d0])
    call geokos_cell_centroid(8, box, u)
    call geokos_cell_point_at(8, box, p / 4, v)
    call geokos_cell_reference_coordinates(v, 8, box, at, converged)
    call geokos_cell_shape_functions(8, at, weights)
    call expect_near('hexahedron', [u, v, at, matmul(box, weights)], [(b + c + d) / 2, p**2, p / 4, p**2])
    call expect('converges', logical(converged))

    call geokos_cell_centroid(7, box, u)
    call geokos_cell_reference_coordinates(v, 7, box, at, converged)
    call geokos_cell_shape_functions(7, p, weights)
    call expect('no such cell', all(ieee_is_nan([geokos_cell_volume(7, box), geokos_cell_scaled_jacobian(7, box), &
      u, at, weights(:7)])) .and. logical(.not. converged))
  end subroutine
end module
