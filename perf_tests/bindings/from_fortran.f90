! The benchmark's calls through the Fortran module, on arrays that may be on a device.
module from_fortran
  use, intrinsic :: iso_c_binding
  use geokos
  implicit none

contains

  subroutine fortran_signed_distance(surface, n, points, workspace, distances) bind(c)
    type(geokos_surface), value :: surface
    type(geokos_workspace), value :: workspace
    integer(c_int), value :: n
    real(c_double), intent(in) :: points(3, n)
    real(c_double), intent(inout) :: distances(n)

    call geokos_signed_distance(surface, points, distances, workspace=workspace)
  end subroutine

  subroutine fortran_closest_point(surface, n, points, workspace, closest) bind(c)
    type(geokos_surface), value :: surface
    type(geokos_workspace), value :: workspace
    integer(c_int), value :: n
    real(c_double), intent(in) :: points(3, n)
    real(c_double), intent(inout) :: closest(3, n)

    call geokos_closest_point(surface, points, closest, workspace=workspace)
  end subroutine

  subroutine fortran_locate(mesh, n, points, cell_ids, coordinates) bind(c)
    type(geokos_cell_mesh), value :: mesh
    integer(c_int), value :: n
    real(c_double), intent(in) :: points(3, n)
    integer(c_int), intent(inout) :: cell_ids(n)
    real(c_double), intent(inout) :: coordinates(3, n)

    call geokos_locate(mesh, points, cell_ids, coordinates)
  end subroutine

  subroutine fortran_interpolate(mesh, n, cell_ids, coordinates, node_count, nodal, values) bind(c)
    type(geokos_cell_mesh), value :: mesh
    integer(c_int), value :: n, node_count
    integer(c_int), intent(in) :: cell_ids(n)
    real(c_double), intent(in) :: coordinates(3, n), nodal(node_count)
    real(c_double), intent(inout) :: values(n)

    call geokos_interpolate(mesh, cell_ids, coordinates, nodal, values)
  end subroutine
end module
