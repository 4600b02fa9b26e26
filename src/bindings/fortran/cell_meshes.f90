! Creation, update and destruction of a volume mesh. <geokos/c/cell_mesh.h> has the contracts.
module geokos_cell_meshes
  use, intrinsic :: iso_c_binding
  use geokos_calls
  implicit none
  private
  public :: geokos_cell_mesh, geokos_cell_mesh_create, geokos_cell_mesh_create_mixed, geokos_cell_mesh_update
  public :: geokos_cell_mesh_destroy

  type, bind(c) :: geokos_cell_mesh
    integer(c_int64_t), private :: id = 0
  end type

  interface
    integer(c_int) function c_create(space, node_count, nodes, cell_count, corners, cells, base, options, mesh) &
      bind(c, name='geokos_cell_mesh_create')
      import
      integer(c_int), value :: space, corners, base
      integer(c_int64_t), value :: node_count, cell_count
      type(c_ptr), value :: nodes, cells
      type(c_options), intent(in) :: options
      type(geokos_cell_mesh), intent(out) :: mesh
    end function

    integer(c_int) function c_create_mixed(space, node_count, nodes, cell_count, offsets, index_count, indices, &
      base, options, mesh) bind(c, name='geokos_cell_mesh_create_mixed')
      import
      integer(c_int), value :: space, base
      integer(c_int64_t), value :: node_count, cell_count, index_count
      type(c_ptr), value :: nodes, offsets, indices
      type(c_options), intent(in) :: options
      type(geokos_cell_mesh), intent(out) :: mesh
    end function

    integer(c_int) function c_update(mesh, node_count, nodes, options) bind(c, name='geokos_cell_mesh_update')
      import
      type(geokos_cell_mesh), value :: mesh
      integer(c_int64_t), value :: node_count
      type(c_ptr), value :: nodes
      type(c_options), intent(in) :: options
    end function

    integer(c_int) function c_destroy(mesh) bind(c, name='geokos_cell_mesh_destroy')
      import
      type(geokos_cell_mesh), value :: mesh
    end function
  end interface

contains

  !> `cells` has one column of node indices per cell.
  subroutine geokos_cell_mesh_create(nodes, cells, mesh, space, stream, ierr)
    real(c_double), intent(in), target :: nodes(:, :)
    integer(c_int), intent(in), target :: cells(:, :)
    type(geokos_cell_mesh), intent(out) :: mesh
    integer, intent(in), optional :: space
    include 'call_locals.inc'

    status = 0
    call get_address('nodes', nodes, [dims, get_count(nodes)], ptr(1), status)
    call get_address('cells', cells, shape(cells, c_int64_t), ptr(2), status)
    if (status == 0) status = c_create(get_space(space), get_count(nodes), ptr(1), get_count(cells), size(cells, 1), &
      ptr(2), 1, make_options(stream=stream), mesh)
    call report_status(status, ierr)
  end subroutine

  !> The nodes of cell i are `indices(offsets(i):offsets(i + 1) - 1)`.
  subroutine geokos_cell_mesh_create_mixed(nodes, offsets, indices, mesh, space, stream, ierr)
    real(c_double), intent(in), target :: nodes(:, :)
    integer(c_int), intent(in), target :: offsets(:), indices(:)
    type(geokos_cell_mesh), intent(out) :: mesh
    integer, intent(in), optional :: space
    include 'call_locals.inc'

    status = 0
    call get_address('nodes', nodes, [dims, get_count(nodes)], ptr(1), status)
    call get_address('offsets', offsets, [get_count(offsets)], ptr(2), status)
    call get_address('indices', indices, [get_count(indices)], ptr(3), status)
    if (status == 0) status = c_create_mixed(get_space(space), get_count(nodes), ptr(1), &
      max(get_count(offsets) - 1, 0_c_int64_t), ptr(2), get_count(indices), ptr(3), 1, &
      make_options(stream=stream), mesh)
    call report_status(status, ierr)
  end subroutine

  subroutine geokos_cell_mesh_update(mesh, nodes, stream, ierr)
    type(geokos_cell_mesh), intent(in) :: mesh
    real(c_double), intent(in), target :: nodes(:, :)
    include 'call_locals.inc'

    status = 0
    call get_address('nodes', nodes, [dims, get_count(nodes)], ptr(1), status)
    if (status == 0) status = c_update(mesh, get_count(nodes), ptr(1), make_options(stream=stream))
    call report_status(status, ierr)
  end subroutine

  subroutine geokos_cell_mesh_destroy(mesh, ierr)
    type(geokos_cell_mesh), intent(in) :: mesh
    integer, intent(out), optional :: ierr

    call report_status(c_destroy(mesh), ierr)
  end subroutine
end module
