! Initialization, finalization and the production checks. <geokos/c/runtime.h> has the contracts.
module geokos_runtime
  use, intrinsic :: iso_c_binding
  use geokos_calls
  implicit none
  private
  public :: geokos_initialize, geokos_finalize, geokos_runs_on_device, geokos_require_device
  public :: geokos_memory_report, geokos_limit_memory, geokos_workspace_create, geokos_workspace_destroy
  public :: geokos_status_message

  abstract interface
    integer(c_int) function nullary_function() bind(c)
      import
    end function
  end interface
  procedure(nullary_function), bind(c, name='geokos_initialize') :: c_initialize
  procedure(nullary_function), bind(c, name='geokos_finalize') :: c_finalize
  procedure(nullary_function), bind(c, name='geokos_require_device') :: c_require_device

  interface
    logical(c_bool) function c_runs_on_device() bind(c, name='geokos_runs_on_device')
      import
    end function

    type(c_ptr) function c_status_message(status) bind(c, name='geokos_status_message')
      import
      integer(c_int), value :: status
    end function

    integer(c_int) function c_memory_report(space, table, bytes, peak_bytes) bind(c, name='geokos_memory_report')
      import
      integer(c_int), value :: space
      type(c_ptr), intent(out) :: table
      integer(c_int64_t), intent(out), optional :: bytes, peak_bytes
    end function

    integer(c_int) function c_limit_memory(space, bytes) bind(c, name='geokos_limit_memory')
      import
      integer(c_int), value :: space
      integer(c_int64_t), value :: bytes
    end function

    integer(c_int) function c_workspace_create(workspace) bind(c, name='geokos_workspace_create')
      import
      type(geokos_workspace), intent(out) :: workspace
    end function

    integer(c_int) function c_workspace_destroy(workspace) bind(c, name='geokos_workspace_destroy')
      import
      type(geokos_workspace), value :: workspace
    end function
  end interface

contains

  subroutine geokos_initialize(ierr)
    integer, intent(out), optional :: ierr

    call report_status(c_initialize(), ierr)
  end subroutine

  subroutine geokos_finalize(ierr)
    integer, intent(out), optional :: ierr

    call report_status(c_finalize(), ierr)
  end subroutine

  logical function geokos_runs_on_device()
    geokos_runs_on_device = c_runs_on_device()
  end function

  subroutine geokos_require_device(ierr)
    integer, intent(out), optional :: ierr

    call report_status(c_require_device(), ierr)
  end subroutine

  function geokos_status_message(status) result(message)
    integer, intent(in) :: status
    character(:), allocatable :: message

    message = to_string(c_status_message(status))
  end function

  subroutine geokos_memory_report(table, bytes, peak_bytes, space, ierr)
    character(:), allocatable, intent(out), optional :: table
    integer(c_int64_t), intent(out), optional :: bytes, peak_bytes
    integer, intent(in), optional :: space
    integer, intent(out), optional :: ierr
    type(c_ptr) :: text
    integer(c_int) :: status

    status = c_memory_report(get_space(space), text, bytes, peak_bytes)
    if (status == 0 .and. present(table)) table = to_string(text)
    call report_status(status, ierr)
  end subroutine

  subroutine geokos_limit_memory(bytes, space, ierr)
    integer(c_int64_t), intent(in) :: bytes
    integer, intent(in), optional :: space
    integer, intent(out), optional :: ierr

    call report_status(c_limit_memory(get_space(space), bytes), ierr)
  end subroutine

  subroutine geokos_workspace_create(workspace, ierr)
    type(geokos_workspace), intent(out) :: workspace
    integer, intent(out), optional :: ierr

    call report_status(c_workspace_create(workspace), ierr)
  end subroutine

  subroutine geokos_workspace_destroy(workspace, ierr)
    type(geokos_workspace), intent(in) :: workspace
    integer, intent(out), optional :: ierr

    call report_status(c_workspace_destroy(workspace), ierr)
  end subroutine
end module
