module checks
  use, intrinsic :: iso_c_binding, only: c_double
  implicit none
  private
  public :: dp, expect, expect_near, failures

  integer, parameter :: dp = c_double
  integer, protected :: failures = 0

contains

  subroutine expect(label, condition)
    character(*), intent(in) :: label
    logical, intent(in) :: condition

    if (condition) return
    print *, 'failed: ', label
    failures = failures + 1
  end subroutine

  subroutine expect_near(label, found, expected)
    character(*), intent(in) :: label
    real(dp), intent(in) :: found(:), expected(:)

    call expect(label, all(abs(found - expected) < 1d-13))
    if (.not. all(abs(found - expected) < 1d-13)) print *, found
  end subroutine
end module
