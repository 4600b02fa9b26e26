#pragma once

#include <span>

#include <geokos/math/vec2.hpp>
#include <geokos/math/vec3.hpp>

namespace geokos::io::impl {

/// Writes the n - 2 triangles of a counterclockwise polygon in O(n log n) time. Vertex `corners[i]` is at
/// `points[i]`. The polygon may repeat a point, and touch itself from outside, as at the bridge to a hole. If
/// it crosses itself or its interior is disconnected, this may return false, with `triangles` overwritten.
bool triangulate_by_sweep(std::span<int const> corners, std::span<Vec2d const> points,
                          std::span<Vec3<int>> triangles);

}  // namespace geokos::io::impl
