program fortran_tests
  use checks
  use geokos
  use mesh_tests
  use primitive_tests
  implicit none
  character(16) :: part
  type(geokos_surface) :: uninitialized

  call get_command_argument(1, part)
  if (part /= 'primitives') call geokos_initialize()
  select case (part)
  case ('primitives')
    call test_vectors()
    call test_predicates()
    call test_measures()
    call test_distances()
    call test_cells()
  case ('meshes')
    call test_surface()
    call test_inside_rules()
    call test_cell_mesh()
  case ('errors')
    call test_errors()
  case ('stops')
    call geokos_surface_destroy(uninitialized)
    print *, 'it continued'
  case default
    error stop 'usage: fortran_tests primitives|meshes|errors|stops'
  end select
  if (part /= 'primitives') call geokos_finalize()
  if (failures > 0) error stop 1
end program
