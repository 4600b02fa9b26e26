module mesh_tests
  use, intrinsic :: iso_c_binding, only: c_bool, c_int64_t
  use checks
  use geokos
  implicit none
  private
  public :: test_surface, test_inside_rules, test_cell_mesh, test_errors

  real(dp), parameter :: corners(3, 4) = reshape([0, 0, 0, 4, 0, 0, 0, 4, 0, 0, 0, 4], [3, 4])
  integer, parameter :: faces(3, 4) = reshape([1, 3, 2, 1, 2, 4, 1, 4, 3, 2, 3, 4], [3, 4])

contains

  subroutine test_surface()
    type(geokos_surface) :: wall
    type(geokos_surface_info) :: info
    type(geokos_workspace) :: workspace
    real(dp) :: points(3, 0:1), d(2), at(3, 2), weights(3, 2), normals(3, 2), field(3, 2, 1)
    integer :: triangles(2), features(2)
    logical(c_bool) :: inside(2)

    points = reshape([0.25d0, 1d0, 2d0, 1d0, -5d0, 2d0], [3, 2])
    call geokos_surface_create(corners, faces, wall)
    call geokos_workspace_create(workspace)
    call geokos_surface_describe(wall, info)
    call expect_near('bounds', [info%low, info%high], [0d0, 0d0, 0d0, 4d0, 4d0, 4d0])
    call expect('info', info%triangle_count == 4 .and. logical(info%is_closed .and. info%is_orientable))

    call geokos_distance(wall, points, d, workspace=workspace)
    call expect_near('distance', d, [0.25d0, 5d0])
    call geokos_signed_distance(wall, points, d, max_distance=1d0)
    call expect_near('signed_distance', d, [-0.25d0, 1d0])
    call geokos_winding_number(wall, points, d)
    call expect_near('winding_number', d, [1d0, 0d0])
    call geokos_contains(wall, points, inside)
    call expect('contains', logical(inside(1) .and. .not. inside(2)))
    call geokos_signed_distance_on_grid(wall, [-1d0, 0.5d0, 1d0], [0.625d0, 0.5d0, 1d0], field)
    call expect_near('grid', [field], [1d0, 0.375d0, -0.25d0, 1d0, 0.375d0, -0.25d0])

    call geokos_signed_closest_point(wall, points, at, d, triangles, weights, features, normals)
    call expect_near('closest', [at, d], [0d0, 1d0, 2d0, 1d0, 0d0, 2d0, -0.25d0, 5d0])
    call expect_near('weights', [weights], [1, 2, 1, 1, 1, 2] / 4d0)
    call expect_near('normals', [normals], [-1d0, 0d0, 0d0, 0d0, -1d0, 0d0])
    call expect('triangles are one-based', all([triangles, features] == [3, 2, 7, 7]))
    call geokos_closest_point(wall, points, triangles=triangles, max_distance=1d0)
    call expect('none is 0', all(triangles == [3, 0]))

    ! Contiguous and empty array sections are accepted.
    call geokos_distance(wall, points(:, 1:), d(1:1))
    call geokos_distance(wall, points(:, 1:0), d(2:1))
    call expect_near('section', d, [5d0, 5d0])
    call geokos_workspace_destroy(workspace)
    call geokos_surface_destroy(wall)
  end subroutine

  !> The point is between a tetrahedron and a smaller one that is buried in it.
  subroutine test_inside_rules()
    real(dp), parameter :: vertices(3, 8) = reshape([8 * corners - 3, corners], [3, 8])
    integer, parameter :: triangles(3, 8) = reshape([faces, faces + 4], [3, 8])
    real(dp), parameter :: points(3, 1) = reshape([-1, 1, 2], [3, 1])
    integer, parameter :: rules(3) = [geokos_inside_solid, geokos_inside_winding_number, geokos_inside_side]
    type(geokos_surface) :: wall
    real(dp) :: d(3)
    integer :: i, ierr

    do i = 1, size(rules)
      call geokos_surface_create(vertices, triangles, wall, inside_rule=rules(i))
      call geokos_signed_distance(wall, points, d(i:i))
      call geokos_surface_destroy(wall)
    end do
    call expect_near('inside rules', d, [-2d0, -1d0, 1d0])

    call geokos_surface_create(vertices, triangles, wall)
    call geokos_signed_distance(wall, points, d(2:2))
    call expect_near('the default rule is solid', d(2:2), [-2d0])
    call geokos_surface_destroy(wall)

    call geokos_surface_create(vertices, triangles, wall, inside_rule=geokos_inside_none)
    call geokos_distance(wall, points, d(1:1))
    call expect_near('distance without a rule', d(1:1), [1d0])
    call geokos_signed_distance(wall, points, d(1:1), ierr=ierr)
    call expect_error(ierr, geokos_invalid_argument, 'InsideRule::none')
    call geokos_surface_destroy(wall)

    call geokos_surface_create(vertices, triangles, wall, ierr=ierr, inside_rule=4)
    call expect_error(ierr, geokos_invalid_argument, 'inside_rule is 4')
  end subroutine

  !> A unit cube with a pyramid on top.
  subroutine test_cell_mesh()
    real(dp), parameter :: nodes(3, 9) = &
      reshape([0, 0, 0, 2, 0, 0, 2, 2, 0, 0, 2, 0, 0, 0, 2, 2, 0, 2, 2, 2, 2, 0, 2, 2, 1, 1, 4], [3, 9]) / 2d0
    real(dp), parameter :: points(3, 3) = reshape([2, 2, 6, 1, 2, 3, 12, 2, 2], [3, 3]) / 4d0
    integer, parameter :: indices(13) = [1, 2, 3, 4, 5, 6, 7, 8, 5, 6, 7, 8, 9]
    type(geokos_cell_mesh) :: mixed, cube
    real(dp) :: at(3, 3), vectors(3, 3), normals(3, 3), scalars(3), nodal(9)
    integer(c_int64_t) :: left_out
    integer :: cells(3), exits(3), ierr

    call geokos_cell_mesh_create_mixed(nodes, [1, 9, 14], indices, mixed)
    call geokos_locate(mixed, points, cells, at)
    call expect('cells are one-based', all(cells == [2, 1, 0]))
    call geokos_interpolate(mixed, cells, at, nodes, vectors)
    call geokos_interpolate(mixed, cells, at, nodes(3, :) + 1, scalars)
    call expect_near('interpolate', [[vectors(:, :2)], scalars(:2)], [[points(:, :2)], 2.5d0, 1.75d0])
    call geokos_deposit(mixed, cells, at, [2d0, 4d0, 8d0], nodal, left_out)
    call expect_near('deposit', [sum(nodal), nodal(9), real(left_out, dp)], [6d0, 1d0, 1d0])
    call geokos_interpolate(mixed, cells, at, nodes, scalars, ierr=ierr)
    call expect_error(ierr, geokos_wrong_extent, 'values has the shape (3); expected (3, 3)')
    call geokos_interpolate(mixed, cells, at, nodal(:8), scalars, ierr=ierr)
    call expect_error(ierr, geokos_wrong_extent, 'nodal')

    call geokos_locate_nearest(mixed, points, cells, at, scalars, use_hints=.true.)
    call expect_near('nearest', [real(cells, dp), at(:, 3), scalars], [4, 2, 2, 2, 1, 1, 0, 0, 4] / 2d0)
    call geokos_trace(mixed, points(:, :2), points(:, 2:), cells(:2), vectors(:, :2), at(:, :2), scalars(:2), &
      exits(:2), normals(:, :2))
    call expect('trace', all(cells(:2) == 1) .and. exits(1) == 0 .and. exits(2) > 0)
    call expect_near('ends', [vectors(:, 1), at(:, 1), scalars(:2), normals(:, 2)], &
      [points(:, 2), points(:, 2), 1d0, 3 / 11d0, 1d0, 0d0, 0d0])

    call geokos_cell_mesh_create(nodes, reshape(indices, [8, 1]), cube)
    call geokos_cell_mesh_update(cube, 2 * nodes)
    call geokos_locate(cube, points, cells)
    call expect('moved', all(cells == [1, 1, 0]))
    call geokos_cell_mesh_destroy(cube)
    call geokos_cell_mesh_destroy(mixed)
  end subroutine

  subroutine test_errors()
    type(geokos_surface) :: wall, copy
    type(geokos_workspace) :: uninitialized
    real(dp) :: points(3, 4), wide(4, 4), d(4), field(4, 2, 2)
    character(:), allocatable :: table
    integer(c_int64_t) :: bytes, peak
    integer :: ierr, features(8)

    points = 1
    wide = 1
    d = 7
    call geokos_distance(wall, points, d, ierr=ierr)
    call expect_error(ierr, geokos_invalid_handle, 'surface')
    call geokos_surface_create(corners, faces - 1, wall, ierr=ierr)
    call expect_error(ierr, geokos_index_out_of_range, 'indexed from 1 (indices in this message')
    call geokos_surface_create(corners, faces(:, ::2), wall, ierr=ierr)
    call expect_error(ierr, geokos_strided_array, 'triangles')
    call geokos_surface_create(corners, faces, wall, ierr=ierr)
    call expect('success', ierr == geokos_success)

    call geokos_distance(wall, points(:, ::2), d(:2), ierr=ierr)
    call expect_error(ierr, geokos_strided_array, 'points')
    call geokos_distance(wall, wide(:3, :), d, ierr=ierr)
    call expect_error(ierr, geokos_strided_array, 'points')
    call geokos_distance(wall, points, d(4:1:-1), ierr=ierr)
    call expect_error(ierr, geokos_strided_array, 'distances')
    call geokos_closest_point(wall, points, distances=d, features=features(::2), ierr=ierr)
    call expect_error(ierr, geokos_strided_array, 'features')
    call geokos_signed_distance_on_grid(wall, d, d, field(2:3, :, :), ierr=ierr)
    call expect_error(ierr, geokos_strided_array, 'distances')
    call geokos_distance(wall, wide, d, ierr=ierr)
    call expect_error(ierr, geokos_wrong_extent, 'points has the shape (4, 4); expected (3, 4)')
    call geokos_distance(wall, points, d(:3), ierr=ierr)
    call expect_error(ierr, geokos_wrong_extent, 'distances has the shape (3); expected (4)')
    call geokos_distance(wall, points, d, workspace=uninitialized, ierr=ierr)
    call expect_error(ierr, geokos_invalid_handle, 'workspace')
    call expect_near('nothing is written', d, [7d0, 7d0, 7d0, 7d0])

    call geokos_surface_create(corners, faces, copy, geokos_device, ierr=ierr)
    call expect('host arrays', ierr == merge(geokos_wrong_memory, geokos_no_device, geokos_runs_on_device()))
    call geokos_require_device(ierr)
    call expect('require_device', ierr == merge(geokos_success, geokos_no_device, geokos_runs_on_device()))

    call geokos_memory_report(table, bytes, peak)
    call expect('report', index(table, 'geokos::Surface::vertices') > 0 .and. peak > bytes .and. bytes > 0)
    call geokos_limit_memory(bytes)
    call geokos_surface_create(corners, faces, copy, ierr=ierr)
    call expect_error(ierr, geokos_out_of_memory, 'geokos::Surface::vertices')

    copy = wall
    call geokos_surface_destroy(wall)
    call geokos_distance(copy, points, d, ierr=ierr)
    call expect_error(ierr, geokos_freed_handle, 'destroyed')
    call expect('message', geokos_status_message(ierr) == 'a handle was freed')
  end subroutine

  subroutine expect_error(ierr, code, substring)
    integer, intent(in) :: ierr, code
    character(*), intent(in) :: substring
    character(:), allocatable :: message

    message = geokos_last_error()
    call expect(substring // ', not: ' // message, ierr == code .and. index(message, substring) > 0)
  end subroutine
end module
