! The entire Fortran interface. Indices are one-based, and points are (3, n) arrays. A procedure that can fail takes
! an optional `ierr`; without it, a failure stops the program with its message.
module geokos
  use geokos_calls, only: geokos_device, geokos_host, geokos_last_error, geokos_workspace
  use geokos_cell_meshes
  use geokos_cell_queries
  use geokos_primitives
  use geokos_runtime
  use geokos_status_codes
  use geokos_surfaces
  implicit none
end module
