! The queries of a volume mesh. <geokos/c/cell_mesh.h> has the contracts. Index 0 means no cell or face.
module geokos_cell_queries
  use, intrinsic :: iso_c_binding
  use geokos_calls
  use geokos_cell_meshes, only: geokos_cell_mesh
  implicit none
  private
  public :: geokos_locate, geokos_locate_nearest, geokos_interpolate, geokos_deposit, geokos_trace

  type, bind(c) :: c_trace_ends
    type(c_ptr) :: points, coordinates, fractions, faces, normals
  end type

  interface
    integer(c_int) function c_locate(mesh, count, points, options, cell_ids, coordinates) &
      bind(c, name='geokos_locate')
      import
      type(geokos_cell_mesh), value :: mesh
      integer(c_int64_t), value :: count
      type(c_ptr), value :: points, cell_ids, coordinates
      type(c_options), intent(in) :: options
    end function

    integer(c_int) function c_locate_nearest(mesh, count, points, options, cell_ids, coordinates, distances) &
      bind(c, name='geokos_locate_nearest')
      import
      type(geokos_cell_mesh), value :: mesh
      integer(c_int64_t), value :: count
      type(c_ptr), value :: points, cell_ids, coordinates, distances
      type(c_options), intent(in) :: options
    end function

    integer(c_int) function c_interpolate(mesh, count, cell_ids, coordinates, components, node_count, nodal, &
      options, values) bind(c, name='geokos_interpolate')
      import
      type(geokos_cell_mesh), value :: mesh
      integer(c_int64_t), value :: count, node_count
      type(c_ptr), value :: cell_ids, coordinates, nodal, values
      integer(c_int), value :: components
      type(c_options), intent(in) :: options
    end function

    integer(c_int) function c_deposit(mesh, count, cell_ids, coordinates, components, values, options, node_count, &
      nodal, left_out) bind(c, name='geokos_deposit')
      import
      type(geokos_cell_mesh), value :: mesh
      integer(c_int64_t), value :: count, node_count
      type(c_ptr), value :: cell_ids, coordinates, values, nodal
      integer(c_int), value :: components
      type(c_options), intent(in) :: options
      integer(c_int64_t), intent(out), optional :: left_out
    end function

    integer(c_int) function c_trace(mesh, count, starts, ends, options, cell_ids, traced) bind(c, name='geokos_trace')
      import
      type(geokos_cell_mesh), value :: mesh
      integer(c_int64_t), value :: count
      type(c_ptr), value :: starts, ends, cell_ids
      type(c_options), intent(in) :: options
      type(c_trace_ends), intent(in) :: traced
    end function
  end interface

contains

  subroutine geokos_locate(mesh, points, cell_ids, coordinates, use_hints, stream, ierr)
    real(c_double), intent(in), target :: points(:, :)
    integer(c_int), intent(inout), target :: cell_ids(:)
    real(c_double), intent(inout), target, optional :: coordinates(:, :)
    logical, intent(in), optional :: use_hints
    include 'cell_query.inc'

    call begin_query(points, 'points', cell_ids, n, ptr, status)
    call get_address('coordinates', coordinates, [dims, n], ptr(3), status)
    if (status == 0) status = c_locate(mesh, n, ptr(1), &
      make_options(stream=stream, use_hints=use_hints), ptr(2), ptr(3))
    call report_status(status, ierr)
  end subroutine

  subroutine geokos_locate_nearest(mesh, points, cell_ids, coordinates, distances, max_distance, use_hints, stream, &
    ierr)
    real(c_double), intent(in), target :: points(:, :)
    integer(c_int), intent(inout), target :: cell_ids(:)
    real(c_double), intent(inout), target :: coordinates(:, :), distances(:)
    real(c_double), intent(in), optional :: max_distance
    logical, intent(in), optional :: use_hints
    include 'cell_query.inc'

    call begin_query(points, 'points', cell_ids, n, ptr, status)
    call get_address('coordinates', coordinates, [dims, n], ptr(3), status)
    call get_address('distances', distances, [n], ptr(4), status)
    if (status == 0) status = c_locate_nearest(mesh, n, ptr(1), &
      make_options(max_distance, stream=stream, use_hints=use_hints), ptr(2), ptr(3), ptr(4))
    call report_status(status, ierr)
  end subroutine

  !> A field is `(n)`, or `(components, n)`.
  subroutine geokos_interpolate(mesh, cell_ids, coordinates, nodal, values, stream, ierr)
    integer(c_int), intent(in), target :: cell_ids(:)
    real(c_double), intent(in), target :: coordinates(:, :), nodal(..)
    real(c_double), intent(inout), target :: values(..)
    include 'cell_query.inc'

    call begin_query(coordinates, 'coordinates', cell_ids, n, ptr, status)
    call get_fields(nodal, values, n, ptr(3:4), status)
    if (status == 0) status = c_interpolate(mesh, n, ptr(2), ptr(1), count_components(nodal), get_count(nodal), &
      ptr(3), make_options(stream=stream), ptr(4))
    call report_status(status, ierr)
  end subroutine

  subroutine geokos_deposit(mesh, cell_ids, coordinates, values, nodal, left_out, stream, ierr)
    integer(c_int), intent(in), target :: cell_ids(:)
    real(c_double), intent(in), target :: coordinates(:, :), values(..)
    real(c_double), intent(inout), target :: nodal(..)
    integer(c_int64_t), intent(out), optional :: left_out
    include 'cell_query.inc'

    call begin_query(coordinates, 'coordinates', cell_ids, n, ptr, status)
    call get_fields(nodal, values, n, ptr(3:4), status)
    if (status == 0) status = c_deposit(mesh, n, ptr(2), ptr(1), count_components(nodal), ptr(4), &
      make_options(stream=stream), get_count(nodal), ptr(3), left_out)
    call report_status(status, ierr)
  end subroutine

  subroutine geokos_trace(mesh, starts, ends, cell_ids, points, coordinates, fractions, faces, normals, stream, ierr)
    real(c_double), intent(in), target :: starts(:, :), ends(:, :)
    integer(c_int), intent(inout), target :: cell_ids(:)
    real(c_double), intent(inout), target, optional :: points(:, :), coordinates(:, :), fractions(:), normals(:, :)
    integer(c_int), intent(inout), target, optional :: faces(:)
    include 'cell_query.inc'
    type(c_trace_ends) :: traced

    call begin_query(starts, 'starts', cell_ids, n, ptr, status)
    call get_address('ends', ends, [dims, n], ptr(3), status)
    call get_address('points', points, [dims, n], traced%points, status)
    call get_address('coordinates', coordinates, [dims, n], traced%coordinates, status)
    call get_address('fractions', fractions, [n], traced%fractions, status)
    call get_address('faces', faces, [n], traced%faces, status)
    call get_address('normals', normals, [dims, n], traced%normals, status)
    if (status == 0) status = c_trace(mesh, n, ptr(1), ptr(3), make_options(stream=stream), ptr(2), traced)
    call report_status(status, ierr)
  end subroutine

  !> Initializes `status`, and gets the point count and the addresses of `points` and `cell_ids`.
  subroutine begin_query(points, name, cell_ids, n, ptr, status)
    type(*), target :: points(..), cell_ids(..)
    character(*), intent(in) :: name
    integer(c_int64_t), intent(out) :: n
    type(c_ptr), intent(out) :: ptr(2)
    integer(c_int), intent(out) :: status

    status = 0
    n = get_count(points)
    call get_address(name, points, [dims, n], ptr(1), status)
    call get_address('cell_ids', cell_ids, [n], ptr(2), status)
  end subroutine

  subroutine get_fields(nodal, values, n, ptr, status)
    type(*), target :: nodal(..), values(..)
    integer(c_int64_t), intent(in) :: n
    type(c_ptr), intent(out) :: ptr(2)
    integer(c_int), intent(inout) :: status
    integer(c_int64_t) :: components(merge(0, 1, rank(nodal) < 2))

    components = count_components(nodal)
    call get_address('nodal', nodal, [components, get_count(nodal)], ptr(1), status)
    call get_address('values', values, [components, n], ptr(2), status)
  end subroutine

  integer(c_int) function count_components(field)
    type(*), intent(in) :: field(..)

    count_components = 1
    if (rank(field) > 1) count_components = size(field, 1)
  end function
end module
