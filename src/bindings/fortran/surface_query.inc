! The arguments common to all surface queries.
type(geokos_surface), intent(in) :: surface
real(c_double), intent(in), target :: points(:, :)
type(geokos_workspace), intent(in), optional :: workspace
type(c_ptr), intent(in), optional :: stream
integer, intent(out), optional :: ierr
