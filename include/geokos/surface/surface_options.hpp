#pragma once

namespace geokos {

/// What decides the sign of a point. docs/surface.md compares the rules.
enum class InsideRule {
  solid,           ///< what the surface encloses, less its cavities
  winding_number,  ///< where the magnitude of the generalized winding number exceeds 1/2
  side,            ///< behind the nearest triangle, as seen along its normal
  none,            ///< no signed queries; the fastest build
};

/// The options of a `Surface` build. `update` keeps them.
struct SurfaceOptions {
  InsideRule inside = InsideRule::solid;
};

}  // namespace geokos
