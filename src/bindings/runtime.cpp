
#include <geokos/core/production.hpp>

#include "arguments.hpp"

using namespace geokos;
using namespace geokos::bindings;

namespace {

std::mutex init_mutex;
int init_count = 0;
bool owns_kokkos = false;

}  // namespace

int geokos_initialize() {
  return call_guarded([] {
    std::scoped_lock const lock(init_mutex);
    if (!Kokkos::is_initialized() && !Kokkos::is_finalized()) {
      if constexpr (!impl::runs_on_host<Device>) require_device();  // Kokkos would abort.
      Kokkos::initialize();
      owns_kokkos = true;
    }
    require_running();
    ++init_count;
  });
}

int geokos_finalize() {
  return call_guarded([] {
    std::scoped_lock const lock(init_mutex);
    if (init_count == 0)
      impl::throw_error(Errc::not_running, "geokos_finalize was called more often than geokos_initialize");
    if (--init_count == 0 && owns_kokkos && !Kokkos::is_finalized()) Kokkos::finalize();
  });
}

bool geokos_runs_on_device() {
  bool found = false;
  call_guarded([&] { found = runs_on_device(); });
  return found;
}

int geokos_require_device() {
  return call_guarded([] { require_device(); });
}

int geokos_memory_report(int space, char const** table, int64_t* bytes, int64_t* peak_bytes) {
  return call_guarded([&] {
    MemoryReport const report = dispatch_space(space, []<class Exec>(std::type_identity<Exec>) {
      return memory_report<typename Exec::memory_space>();
    });
    if (table != nullptr) {
      thread_local std::string text;
      text = (std::ostringstream() << report).str();
      *table = text.c_str();
    }
    if (bytes != nullptr) *bytes = static_cast<int64_t>(report.total.bytes);
    if (peak_bytes != nullptr) *peak_bytes = static_cast<int64_t>(report.total.peak_bytes);
  });
}

int geokos_limit_memory(int space, int64_t bytes) {
  return call_guarded([&] {
    if (bytes < 0) impl::throw_error(Errc::invalid_argument, "bytes is ", bytes, "; expected >= 0");
    dispatch_space(space, [&]<class Exec>(std::type_identity<Exec>) {
      limit_memory<typename Exec::memory_space>(static_cast<std::size_t>(bytes));
    });
  });
}

int geokos_workspace_create(geokos_workspace* workspace) {
  return create_handle(workspace, [] { return Workspaces{}; });
}

int geokos_workspace_destroy(geokos_workspace workspace) {
  return call_guarded([&] { Handles<Workspaces>::remove(workspace.id); });
}
