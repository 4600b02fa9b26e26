! The primitives in an OpenACC loop. Kokkos is not initialized.
program openacc_loop
  use, intrinsic :: iso_c_binding, only: c_double
  use geokos
  use openacc, only: acc_device_not_host, acc_on_device
  implicit none
  real(c_double) :: a(3), b(3), c(3), p(3), away(3), point(3), weights(3), squared_distance
  integer :: i, feature, wrong, offloaded

  a = [0, 0, 0]  ! in the plane x = y
  b = [3, 3, 0]
  c = [0, 0, 3]
  away = [1.1d0, -0.9d0, 1d0]
  wrong = 0
  offloaded = 0
  !$acc parallel loop copyin(a, b, c, away) private(p, point, weights, squared_distance, feature) &
  !$acc reduction(+:wrong, offloaded)
  do i = -500, 500
    p(1) = 0.1d0 + i * spacing(0.1d0)  ! i ulps from the plane
    p(2) = 0.1d0
    p(3) = 1
    call geokos_closest_point_on_triangle(away, a, b, c, point, squared_distance, weights, feature)
    if (geokos_orient3d(a, b, c, p) /= max(-1, min(i, 1))) wrong = wrong + 1
    if (.not. abs(point(1) - 0.1d0) < 1d-13) wrong = wrong + 1
    if (acc_on_device(acc_device_not_host)) offloaded = offloaded + 1
  end do
  print '(i0, " wrong answers; ", i0, " of 1001 iterations ran on a device")', wrong, offloaded
  if (wrong /= 0) error stop 1
end program
