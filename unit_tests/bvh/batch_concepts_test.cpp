#include <geokos/bvh/detail/batch.hpp>

// Each type below differs from a valid one in the name of one member, and must fail the concept.

namespace geokos::test::batch_concepts {

using impl::BatchOutput;
using impl::BatchQuery;

#define GEOKOS_DECLARE_QUERY(Name, ResultName, launch_name, prefetch_name, call_name)                        \
  struct Name {                                                                                              \
    using ResultName = double;                                                                               \
    static constexpr impl::LaunchOptions launch_name{impl::Registers::few, impl::Packets::none};             \
    KOKKOS_FUNCTION void prefetch_name(int) const {}                                                         \
    template <class Lanes, class Emit>                                                                       \
    KOKKOS_FUNCTION void call_name(Lanes, impl::PerLane<Lanes, int> const&, impl::Mask, Emit const&) const { \
    }                                                                                                        \
  }

GEOKOS_DECLARE_QUERY(ValidQuery, Result, launch, prefetch, operator());
GEOKOS_DECLARE_QUERY(RenamedResult, Value, launch, prefetch, operator());
GEOKOS_DECLARE_QUERY(RenamedLaunch, Result, options, prefetch, operator());
GEOKOS_DECLARE_QUERY(RenamedPrefetch, Result, launch, preload, operator());
GEOKOS_DECLARE_QUERY(RenamedCall, Result, launch, prefetch, run);

static_assert(BatchQuery<ValidQuery, int>);
static_assert(!BatchQuery<ValidQuery, Vec3<int>>);
static_assert(!BatchQuery<RenamedResult, int>);
static_assert(!BatchQuery<RenamedLaunch, int>);
static_assert(!BatchQuery<RenamedPrefetch, int>);
static_assert(!BatchQuery<RenamedCall, int>);

#define GEOKOS_DECLARE_OUTPUT(Name, open_name, add_name, close_name) \
  struct Name {                                                      \
    KOKKOS_FUNCTION int open_name(int index) const { return index; } \
    KOKKOS_FUNCTION void add_name(int, double) const {}              \
    KOKKOS_FUNCTION void close_name(int) const {}                    \
  }

GEOKOS_DECLARE_OUTPUT(ValidOutput, open, add, close);
GEOKOS_DECLARE_OUTPUT(RenamedOpen, begin, add, close);
GEOKOS_DECLARE_OUTPUT(RenamedAdd, open, append, close);
GEOKOS_DECLARE_OUTPUT(RenamedClose, open, add, finish);

static_assert(BatchOutput<ValidOutput, int, double>);
static_assert(!BatchOutput<ValidOutput, int, Vec3d>);
static_assert(!BatchOutput<RenamedOpen, int, double>);
static_assert(!BatchOutput<RenamedAdd, int, double>);
static_assert(!BatchOutput<RenamedClose, int, double>);

#undef GEOKOS_DECLARE_QUERY
#undef GEOKOS_DECLARE_OUTPUT

}  // namespace geokos::test::batch_concepts
