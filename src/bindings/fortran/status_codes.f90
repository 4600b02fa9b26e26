! write_interfaces.py writes this file from <geokos/c/status.h>.
module geokos_status_codes
  implicit none

  integer, parameter :: geokos_success = 0
  integer, parameter :: geokos_wrong_extent = 1
  integer, parameter :: geokos_index_out_of_range = 2
  integer, parameter :: geokos_non_finite_vertex = 3
  integer, parameter :: geokos_invalid_argument = 4
  integer, parameter :: geokos_too_large = 5
  integer, parameter :: geokos_not_orientable = 6
  integer, parameter :: geokos_non_manifold = 7
  integer, parameter :: geokos_unsafe_arithmetic = 8
  integer, parameter :: geokos_file_access = 9
  integer, parameter :: geokos_file_format = 10
  integer, parameter :: geokos_out_of_memory = 11
  integer, parameter :: geokos_no_device = 12
  integer, parameter :: geokos_not_running = 13
  integer, parameter :: geokos_invalid_handle = 14
  integer, parameter :: geokos_freed_handle = 15
  integer, parameter :: geokos_strided_array = 16
  integer, parameter :: geokos_wrong_memory = 17
  integer, parameter :: geokos_wrong_device = 18
  integer, parameter :: geokos_backend_failure = 19
end module
