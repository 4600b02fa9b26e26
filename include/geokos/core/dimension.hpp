#pragma once

namespace geokos {

/// The dimension of a mesh's cells, which decides whether 4 nodes are a quadrilateral or a tetrahedron.
enum class Dimension {
  automatic = 0,  ///< two if the nodes have two columns, or if those that cells use have one z, to rounding
  two = 2,        ///< triangles, quadrilaterals and polygons; z is ignored
  three = 3,      ///< tetrahedra, pyramids, wedges and hexahedra
};

}  // namespace geokos
