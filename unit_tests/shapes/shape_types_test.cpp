#include <type_traits>

#include <geokos/shapes.hpp>

// This file includes no other geokos header, so it compiles only if shapes.hpp defines these types.

namespace geokos::test {

static_assert(Segment<double>{.start = {1, 2, 3}, .end = {4, 5, 6}}.end.x == 4);
static_assert(Sphere<float>{.center = {1, 2, 3}, .radius = 4}.radius == 4);
static_assert(Triangle<double>{.a = {1, 0, 0}, .b = {0, 2, 0}, .c = {0, 0, 3}}.c.z == 3);
static_assert(std::is_trivially_copyable_v<Segment<double>> && std::is_trivially_copyable_v<Sphere<double>> &&
              std::is_trivially_copyable_v<Triangle<double>>);

}  // namespace geokos::test
