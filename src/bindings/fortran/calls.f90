! Helpers of all wrappers: array validation, options and status reporting.
module geokos_calls
  use, intrinsic :: iso_c_binding
  use geokos_status_codes
  implicit none
  private
  public :: geokos_workspace, c_options, make_options, get_space, get_count, get_address, report_status, to_string
  public :: geokos_host, geokos_device, geokos_last_error, dims

  integer, parameter :: geokos_host = 0, geokos_device = 1
  integer(c_int64_t), parameter :: dims = 3

  type, bind(c) :: geokos_workspace
    integer(c_int64_t), private :: id = 0
  end type

  type, bind(c) :: c_options
    real(c_double) :: max_distance = 0
    type(geokos_workspace) :: workspace = geokos_workspace()
    type(c_ptr) :: stream = c_null_ptr
    logical(c_bool) :: use_hints = .false.
  end type

  interface
    integer(c_int) function c_set_error(status, message) bind(c, name='geokos_impl_set_error')
      import
      integer(c_int), value :: status
      character(kind=c_char), intent(in) :: message(*)
    end function

    type(c_ptr) function c_last_error() bind(c, name='geokos_last_error')
      import
    end function

    integer(c_size_t) function strlen(text) bind(c)
      import
      type(c_ptr), value :: text
    end function
  end interface

contains

  type(c_options) function make_options(max_distance, workspace, stream, use_hints) result(options)
    real(c_double), intent(in), optional :: max_distance
    type(geokos_workspace), intent(in), optional :: workspace
    type(c_ptr), intent(in), optional :: stream
    logical, intent(in), optional :: use_hints

    options = c_options()
    if (present(max_distance)) options%max_distance = max_distance
    if (present(stream)) options%stream = stream
    if (present(use_hints)) options%use_hints = logical(use_hints, c_bool)
    ! In C, ID 0 means no workspace, but here it is an uninitialized handle.
    if (present(workspace)) options%workspace%id = merge(-1_c_int64_t, workspace%id, workspace%id == 0)
  end function

  integer(c_int) function get_space(space)
    integer, intent(in), optional :: space

    get_space = geokos_host
    if (present(space)) get_space = space
  end function

  !> The last extent of an array, or 1 for a scalar.
  integer(c_int64_t) function get_count(array)
    type(*), intent(in) :: array(..)

    get_count = 1
    if (rank(array) > 0) get_count = size(array, rank(array), c_int64_t)
  end function

  !> The address of `array`, or null if it is absent or empty. It never reads the array, which may be on a device.
  !> Sets `status`, unless that is already an error, if the array is strided or its shape is not `extents`.
  subroutine get_address(name, array, extents, address, status)
    character(*), intent(in) :: name
    type(*), target, optional :: array(..)
    integer(c_int64_t), intent(in) :: extents(:)
    type(c_ptr), intent(out) :: address
    integer(c_int), intent(inout) :: status
    logical :: has_shape

    address = c_null_ptr
    if (status /= geokos_success .or. .not. present(array)) return
    has_shape = rank(array) == size(extents)
    if (has_shape) has_shape = all(shape(array, c_int64_t) == extents)
    if (.not. has_shape) then
      status = c_set_error(geokos_wrong_extent, name // ' has the shape ' // format_shape(shape(array, c_int64_t)) // &
        '; expected ' // format_shape(extents) // c_null_char)
    else if (any(extents == 0)) then
      return
    else if (is_contiguous(array)) then
      address = c_loc(array)
    else
      status = c_set_error(geokos_strided_array, &
        name // ' is a strided array section; copy it to a contiguous array' // c_null_char)
    end if
  end subroutine

  function format_shape(extents) result(text)
    integer(c_int64_t), intent(in) :: extents(:)
    character(:), allocatable :: text
    character(22 * size(extents) + 1) :: buffer

    write (buffer, '(*(i0, :, ", "))') extents
    text = '(' // trim(buffer) // ')'
  end function

  !> Stores `status` in `ierr`. If `ierr` is absent, an error stops the program.
  subroutine report_status(status, ierr)
    integer(c_int), value :: status
    integer, intent(out), optional :: ierr
    character(:), allocatable :: message

    if (any(status == [geokos_index_out_of_range, geokos_non_finite_vertex, geokos_not_orientable])) then
      status = c_set_error(status, geokos_last_error() // &
        ' (indices in this message are zero-based, with the element first)' // c_null_char)
    end if
    if (present(ierr)) then
      ierr = status
    else if (status /= geokos_success) then
      message = 'geokos: ' // geokos_last_error()
      error stop message
    end if
  end subroutine

  !> The message of this thread's last error.
  function geokos_last_error() result(message)
    character(:), allocatable :: message

    message = to_string(c_last_error())
  end function

  function to_string(address) result(text)
    type(c_ptr), intent(in) :: address
    character(:), allocatable :: text
    character(kind=c_char), pointer :: chars(:)

    call c_f_pointer(address, chars, [strlen(address)])
    allocate (character(size(chars)) :: text)
    text = transfer(chars, text)
  end function
end module
