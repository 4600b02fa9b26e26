! Triangle surfaces and their queries. <geokos/c/surface.h> has the contracts.
module geokos_surfaces
  use, intrinsic :: iso_c_binding
  use geokos_calls
  implicit none
  private
  public :: geokos_surface, geokos_surface_create, geokos_surface_destroy, geokos_surface_info
  public :: geokos_surface_describe, geokos_distance, geokos_signed_distance, geokos_signed_distance_on_grid
  public :: geokos_contains, geokos_winding_number, geokos_closest_point, geokos_signed_closest_point

  integer, parameter, public :: geokos_inside_solid = 0
  integer, parameter, public :: geokos_inside_winding_number = 1
  integer, parameter, public :: geokos_inside_side = 2
  integer, parameter, public :: geokos_inside_none = 3

  type, bind(c) :: geokos_surface
    integer(c_int64_t), private :: id = 0
  end type

  type, bind(c) :: geokos_surface_info
    real(c_double) :: low(3), high(3)
    integer(c_int64_t) :: bytes
    integer(c_int) :: triangle_count
    logical(c_bool) :: is_closed, is_orientable
  end type

  type, bind(c) :: c_closest
    type(c_ptr) :: points, distances, triangles, barycentric, features
  end type

  abstract interface
    integer(c_int) function point_query(surface, count, points, options, output) bind(c)
      import
      type(geokos_surface), value :: surface
      integer(c_int64_t), value :: count
      type(c_ptr), value :: points, output
      type(c_options), intent(in) :: options
    end function
  end interface
  procedure(point_query), bind(c, name='geokos_distance') :: c_distance
  procedure(point_query), bind(c, name='geokos_signed_distance') :: c_signed_distance
  procedure(point_query), bind(c, name='geokos_contains') :: c_contains
  procedure(point_query), bind(c, name='geokos_winding_number') :: c_winding_number
  procedure(point_query), bind(c, name='geokos_closest_point') :: c_closest_point

  interface
    integer(c_int) function c_create(space, vertex_count, vertices, triangle_count, triangles, base, inside_rule, &
      options, surface) bind(c, name='geokos_surface_create_with_rule')
      import
      integer(c_int), value :: space, base, inside_rule
      integer(c_int64_t), value :: vertex_count, triangle_count
      type(c_ptr), value :: vertices, triangles
      type(c_options), intent(in) :: options
      type(geokos_surface), intent(out) :: surface
    end function

    integer(c_int) function c_destroy(surface) bind(c, name='geokos_surface_destroy')
      import
      type(geokos_surface), value :: surface
    end function

    integer(c_int) function c_describe(surface, info) bind(c, name='geokos_surface_describe')
      import
      type(geokos_surface), value :: surface
      type(geokos_surface_info), intent(out) :: info
    end function

    integer(c_int) function c_on_grid(surface, origin, spacing, counts, options, distances) &
      bind(c, name='geokos_signed_distance_on_grid')
      import
      type(geokos_surface), value :: surface
      real(c_double), intent(in) :: origin(3), spacing(3)
      integer(c_int), intent(in) :: counts(3)
      type(c_options), intent(in) :: options
      type(c_ptr), value :: distances
    end function

    integer(c_int) function c_signed_closest_point(surface, count, points, options, closest, normals) &
      bind(c, name='geokos_signed_closest_point')
      import
      type(geokos_surface), value :: surface
      integer(c_int64_t), value :: count
      type(c_ptr), value :: points, closest, normals
      type(c_options), intent(in) :: options
    end function
  end interface

contains

  subroutine geokos_surface_create(vertices, triangles, surface, space, stream, ierr, inside_rule)
    real(c_double), intent(in), target :: vertices(:, :)
    integer(c_int), intent(in), target :: triangles(:, :)
    type(geokos_surface), intent(out) :: surface
    integer, intent(in), optional :: space, inside_rule
    integer(c_int) :: rule
    include 'call_locals.inc'

    rule = geokos_inside_solid
    if (present(inside_rule)) rule = inside_rule
    status = 0
    call get_address('vertices', vertices, [dims, get_count(vertices)], ptr(1), status)
    call get_address('triangles', triangles, [dims, get_count(triangles)], ptr(2), status)
    if (status == 0) status = c_create(get_space(space), get_count(vertices), ptr(1), get_count(triangles), ptr(2), 1, &
      rule, make_options(stream=stream), surface)
    call report_status(status, ierr)
  end subroutine

  subroutine geokos_surface_destroy(surface, ierr)
    type(geokos_surface), intent(in) :: surface
    integer, intent(out), optional :: ierr

    call report_status(c_destroy(surface), ierr)
  end subroutine

  subroutine geokos_surface_describe(surface, info, ierr)
    type(geokos_surface), intent(in) :: surface
    type(geokos_surface_info), intent(out) :: info
    integer, intent(out), optional :: ierr

    call report_status(c_describe(surface, info), ierr)
  end subroutine

  subroutine geokos_distance(surface, points, distances, max_distance, workspace, stream, ierr)
    real(c_double), intent(inout), target :: distances(:)
    real(c_double), intent(in), optional :: max_distance
    include 'surface_query.inc'

    call run_query(c_distance, surface, points, 'distances', distances, &
      make_options(max_distance, workspace, stream), ierr)
  end subroutine

  subroutine geokos_signed_distance(surface, points, distances, max_distance, workspace, stream, ierr)
    real(c_double), intent(inout), target :: distances(:)
    real(c_double), intent(in), optional :: max_distance
    include 'surface_query.inc'

    call run_query(c_signed_distance, surface, points, 'distances', distances, &
      make_options(max_distance, workspace, stream), ierr)
  end subroutine

  subroutine geokos_contains(surface, points, inside, workspace, stream, ierr)
    logical(c_bool), intent(inout), target :: inside(:)
    include 'surface_query.inc'

    call run_query(c_contains, surface, points, 'inside', inside, &
      make_options(workspace=workspace, stream=stream), ierr)
  end subroutine

  subroutine geokos_winding_number(surface, points, winding, workspace, stream, ierr)
    real(c_double), intent(inout), target :: winding(:)
    include 'surface_query.inc'

    call run_query(c_winding_number, surface, points, 'winding', winding, &
      make_options(workspace=workspace, stream=stream), ierr)
  end subroutine

  !> `distances(i, j, k)` is at origin + ([i, j, k] - 1) * spacing.
  subroutine geokos_signed_distance_on_grid(surface, origin, spacing, distances, max_distance, stream, ierr)
    type(geokos_surface), intent(in) :: surface
    real(c_double), intent(in) :: origin(3), spacing(3)
    real(c_double), intent(inout), target :: distances(:, :, :)
    real(c_double), intent(in), optional :: max_distance
    include 'call_locals.inc'

    status = 0
    call get_address('distances', distances, shape(distances, c_int64_t), ptr(1), status)
    if (status == 0) status = c_on_grid(surface, origin, spacing, shape(distances, c_int), &
      make_options(max_distance, stream=stream), ptr(1))
    call report_status(status, ierr)
  end subroutine

  !> Each output is optional. Where no triangle is found, the triangle index is 0.
  subroutine geokos_closest_point(surface, points, closest, distances, triangles, barycentric, features, &
    max_distance, workspace, stream, ierr)
    real(c_double), intent(inout), target, optional :: closest(:, :), distances(:), barycentric(:, :)
    integer(c_int), intent(inout), target, optional :: triangles(:), features(:)
    real(c_double), intent(in), optional :: max_distance
    include 'surface_query.inc'

    call find_closest(surface, points, make_options(max_distance, workspace, stream), ierr, &
      closest, distances, triangles, barycentric, features, is_signed=.false.)
  end subroutine

  subroutine geokos_signed_closest_point(surface, points, closest, distances, triangles, barycentric, features, &
    normals, max_distance, workspace, stream, ierr)
    real(c_double), intent(inout), target, optional :: closest(:, :), distances(:), barycentric(:, :), normals(:, :)
    integer(c_int), intent(inout), target, optional :: triangles(:), features(:)
    real(c_double), intent(in), optional :: max_distance
    include 'surface_query.inc'

    call find_closest(surface, points, make_options(max_distance, workspace, stream), ierr, &
      closest, distances, triangles, barycentric, features, normals, is_signed=.true.)
  end subroutine

  subroutine run_query(c_query, surface, points, name, output, options, ierr)
    procedure(point_query) :: c_query
    type(geokos_surface), intent(in) :: surface
    type(*), target :: points(..), output(..)
    character(*), intent(in) :: name
    type(c_options), intent(in) :: options
    integer, intent(out), optional :: ierr
    type(c_ptr) :: ptr(2)
    integer(c_int) :: status

    status = 0
    call get_address('points', points, [dims, get_count(points)], ptr(1), status)
    call get_address(name, output, [get_count(points)], ptr(2), status)
    if (status == 0) status = c_query(surface, get_count(points), ptr(1), options, ptr(2))
    call report_status(status, ierr)
  end subroutine

  subroutine find_closest(surface, points, options, ierr, closest, distances, triangles, barycentric, &
    features, normals, is_signed)
    logical, intent(in) :: is_signed
    type(geokos_surface), intent(in) :: surface
    type(*), target :: points(..)
    type(c_options), intent(in) :: options
    integer, intent(out), optional :: ierr
    type(*), target, optional :: closest(..), distances(..), triangles(..), barycentric(..), features(..), normals(..)
    type(c_closest), target :: arrays
    type(c_ptr) :: ptr(2)
    integer(c_int64_t) :: n
    integer(c_int) :: status

    status = 0
    n = get_count(points)
    call get_address('points', points, [dims, n], ptr(1), status)
    call get_address('closest', closest, [dims, n], arrays%points, status)
    call get_address('distances', distances, [n], arrays%distances, status)
    call get_address('triangles', triangles, [n], arrays%triangles, status)
    call get_address('barycentric', barycentric, [dims, n], arrays%barycentric, status)
    call get_address('features', features, [n], arrays%features, status)
    call get_address('normals', normals, [dims, n], ptr(2), status)
    if (status == 0 .and. is_signed) then
      status = c_signed_closest_point(surface, n, ptr(1), options, c_loc(arrays), ptr(2))
    else if (status == 0) then
      status = c_closest_point(surface, n, ptr(1), options, c_loc(arrays))
    end if
    call report_status(status, ierr)
  end subroutine
end module
