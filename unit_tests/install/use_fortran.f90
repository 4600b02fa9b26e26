program use_fortran
  use, intrinsic :: iso_c_binding, only: c_double
  use geokos
  implicit none
  real(c_double) :: vertices(3, 3) = reshape([0, 0, 0, 4, 0, 0, 0, 4, 0], [3, 3])
  real(c_double) :: points(3, 1) = reshape([1, 1, 3], [3, 1]), distances(1)
  integer :: triangles(3, 1) = reshape([1, 2, 3], [3, 1])
  type(geokos_surface) :: plate

  call geokos_initialize()
  call geokos_surface_create(vertices, triangles, plate, geokos_host)
  call geokos_distance(plate, points, distances)
  call geokos_finalize()
  if (abs(distances(1) - 3) > 0) error stop 1
end program
