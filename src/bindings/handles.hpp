#pragma once

#include <map>
#include <memory>
#include <mutex>

#include <geokos/core/spaces.hpp>

#include "status.hpp"

namespace geokos::bindings {

inline void require_running() {
  if (Kokkos::is_finalized()) impl::throw_error(Errc::not_running, "Kokkos is finalized and cannot restart");
  if (!Kokkos::is_initialized()) impl::throw_error(Errc::not_running, "call geokos_initialize first");
}

/// The registry of one kind of object. An ID is `Object::first_id` plus a serial number and is never reused,
/// so freed, mistyped and uninitialized handles are detected without dereferencing a pointer. `Object::kind`
/// is the name for error messages.
template <class Object>
class Handles {
 public:
  static std::int64_t add(Object object) {
    auto shared = std::make_shared<Object>(std::move(object));
    Handles& registry = get_instance();
    std::scoped_lock const lock(registry.mutex_);
    registry.live_.emplace(registry.next_id_, std::move(shared));
    return registry.next_id_++;
  }

  /// The object stays alive while the caller uses it, even if another thread destroys the handle.
  static std::shared_ptr<Object> find(std::int64_t id) {
    Handles& registry = get_instance();
    std::scoped_lock const lock(registry.mutex_);
    return registry.find_entry(id)->second;
  }

  static void remove(std::int64_t id) {
    Handles& registry = get_instance();
    std::scoped_lock const lock(registry.mutex_);
    registry.live_.erase(registry.find_entry(id));
  }

 private:
  using Table = std::map<std::int64_t, std::shared_ptr<Object>>;

  /// `Kokkos::finalize` frees the remaining objects. A program that exits without calling it frees nothing.
  static Handles& get_instance() {
    require_running();
    static auto* const registry = [] {
      auto* const handles = new Handles;
      Kokkos::push_finalize_hook([handles] { handles->live_.clear(); });
      return handles;
    }();
    return *registry;
  }

  typename Table::iterator find_entry(std::int64_t id) {
    if (auto const found = live_.find(id); found != live_.end()) return found;
    if (id >= Object::first_id && id < next_id_)
      impl::throw_error(Errc::freed_handle, "the ", Object::kind, " was destroyed");
    impl::throw_error(Errc::invalid_handle, "the handle is not a valid ", Object::kind);
  }

  std::mutex mutex_;
  Table live_;
  std::int64_t next_id_ = Object::first_id;
};

/// Sets `handle` to the object that `make()` returns, or to the null handle if that throws.
int create_handle(auto* handle, auto const& make) {
  return call_guarded([&] {
    check_not_null("the handle's address", handle)->id = 0;
    require_running();
    handle->id = Handles<decltype(make())>::add(make());
  });
}

}  // namespace geokos::bindings
