! The last two arguments of a wrapper that passes arrays to C, and its local variables.
type(c_ptr), intent(in), optional :: stream
integer, intent(out), optional :: ierr
type(c_ptr) :: ptr(4)
integer(c_int) :: status
