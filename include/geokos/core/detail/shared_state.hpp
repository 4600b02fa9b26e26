#pragma once

#include <memory>

namespace geokos::impl {

/// The state that the copies of a mesh share. A default-constructed or moved-from one reads as empty.
template <class State>
class SharedState {
 public:
  State const* operator->() const {
    static State const empty;
    return state_ ? state_.get() : &empty;
  }

  State& edit() {
    if (!state_) state_ = std::make_shared<State>();
    return *state_;
  }

 private:
  std::shared_ptr<State> state_;
};

}  // namespace geokos::impl
