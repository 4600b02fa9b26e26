! The signed distance from some points to a tetrahedron, from Fortran. The arrays are on the GPU if OpenACC
! puts them there, and otherwise on the host.
program wall_distance
  use, intrinsic :: iso_c_binding, only: c_double
  use geokos
  use openacc, only: acc_device_host, acc_get_device_type
  implicit none
  real(c_double) :: vertices(3, 4), points(3, 2), distances(2)
  integer :: triangles(3, 4), nearest(2), space
  type(geokos_surface) :: wall

  vertices = reshape([0, 0, 0, 4, 0, 0, 0, 4, 0, 0, 0, 4], [3, 4])
  triangles = reshape([1, 3, 2, 1, 2, 4, 1, 4, 3, 2, 3, 4], [3, 4])
  points = reshape([0.25d0, 1d0, 1d0, 1d0, -5d0, 1d0], [3, 2])

  call geokos_initialize()
  space = geokos_host
  if (acc_get_device_type() /= acc_device_host) space = geokos_device

  !$acc data copyin(vertices, triangles, points) copyout(distances, nearest)
  !$acc host_data use_device(vertices, triangles, points, distances, nearest)
  call geokos_surface_create(vertices, triangles, wall, space)
  call geokos_signed_closest_point(wall, points, distances=distances, triangles=nearest)
  !$acc end host_data
  !$acc end data

  call geokos_surface_destroy(wall)
  call geokos_finalize()

  print '("in space ", i0, ": distances", 2f6.2, ", to triangles", 2i2)', space, distances, nearest
  if (any(abs(distances - [-0.25d0, 5d0]) > 0) .or. any(nearest /= [3, 2])) error stop 1
end program
