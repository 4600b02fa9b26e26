! The arguments and local variables common to all cell mesh queries.
include 'call_locals.inc'
type(geokos_cell_mesh), intent(in) :: mesh
integer(c_int64_t) :: n
