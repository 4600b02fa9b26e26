#!/usr/bin/env bash
# Usage: cli_test.sh GEOKOS
# Runs the CLI as a user would, on a tetrahedron whose distances are known.
set -euo pipefail
geokos=$1
directory=$(mktemp -d)
trap 'rm -rf "$directory"' EXIT
cd "$directory"

# expect TEXT PATTERN
expect() {
  [[ $1 =~ $2 ]] || { echo "line ${BASH_LINENO[0]}: '$1' does not match '$2'" && exit 1; }
}

# expect_error PATTERN ARGUMENT...: a non-zero status, no output, and one line of error.
expect_error() {
  if "$geokos" "${@:2}" >out 2>err; then echo "line ${BASH_LINENO[0]}: it succeeded" && exit 1; fi
  expect "$(wc -l <err) $(wc -c <out) $(<err)" "^1 0 geokos: .*$1"
}

printf 'v 0 0 0\nv 4 0 0\nv 0 4 0\nv 0 0 4\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n' >part.obj
printf '0.1 1 1\n-3 -4 1\n1 1 0\nnan 0 0\n' >points.txt
printf 'v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nv 1 1 1\nf 1 2 3\nf 2 3 4\nf 3 4 5\nf 4 5 1\nf 5 1 2\n' >moebius.obj

expect "$("$geokos" distance part.obj --points points.txt 2>&1 | xargs)" '^-0.1 5 0 nan$'
expect "$("$geokos" distance part.obj --points /dev/stdin --unsigned --kokkos-num-threads=1 <points.txt | xargs)" '^0.1 5 0 nan$'
expect "$("$geokos" distance part.obj --points points.txt --timing -o values.txt 2>&1 | xargs)" '^build_seconds: [0-9.]+ query_seconds: [0-9.]+$'
expect "$(xargs <values.txt)" '^-0.1 5 0 nan$'
for rule in solid winding_number winding-number side; do
  expect "$("$geokos" distance part.obj --points points.txt --inside "$rule" | xargs)" '^-0.1 5 0 nan$'
done
expect "$("$geokos" distance part.obj --points points.txt --inside none | xargs)" '^0.1 5 0 nan$'
printf 'v 0 0 2\nv 4 0 2\nv 0 4 2\nf 1 2 3\n' >sheet.obj
expect "$("$geokos" distance sheet.obj --points points.txt --inside side | head -n 1)" '^-1$'
expect "$("$geokos" distance sheet.obj --points points.txt --inside winding_number | head -n 1)" '^1$'

# The grid runs from -0.4 to 4.4. Its first point is 0.4 sqrt 3 from the origin.
expect "$("$geokos" distance part.obj --grid 3 | sed -n '1p;$=' | xargs)" '^0.69282032302755[0-9]* 27$'
"$geokos" distance part.obj --grid 3 -o field.vti
expect "$(head -n 3 field.vti)" 'WholeExtent="0 2 0 2 0 2" Origin="-0.4 -0.4 -0.4"'
expect "$("$geokos" demo --grid 64)" 'volume +1.6[0-9]* from the field, 1.6679'
expect "$("$geokos" distance moebius.obj --grid 2 --unsigned | wc -l)" '^8$'

# Measures are those of the solid, so a flipped face is reoriented first, and a surface with an open hole has none.
sed 's/f 1 3 2/f 1 2 3/' part.obj >flipped.obj
expect "$("$geokos" info flipped.obj | xargs)" 'triangles 4 .* volume 10.66666666666666[0-9] center_of_mass 1 1 1 .* flipped_faces 1 '
# A second tetrahedron, inside out, overlaps the first in one of an eighth of its volume.
{
  cat part.obj
  printf '%s\n' 'v 2 0 0' 'v 6 0 0' 'v 2 4 0' 'v 2 0 4' 'f -4 -3 -2' 'f -4 -1 -3' 'f -4 -2 -1' 'f -3 -1 -2'
} >overlap.obj
expect "$("$geokos" info overlap.obj | xargs)" ' volume (20|20\.0{12}[0-9]*|19\.9{12}[0-9]*) '
expect "$("$geokos" info part.obj --json | tr -d ' \n')" '^\{"vertices":4,.*"bounds":\[\[0,0,0\],\[4,4,4\]\],.*"watertight":true,.*\}$'
expect "$("$geokos" info moebius.obj --json | tr -d ' \n')" '"orientable":false,"boundary_edges":5,'
cat part.obj <(printf '%s\n' 'v 5 1 1' 'v 6 1 2' 'v 6 2 1' 'v 5 2 3' 'f -4 -3 -2' 'f -4 -2 -1') >open.obj
expect "$("$geokos" info open.obj --json | tr -d ' \n')" '"volume":null,"center_of_mass":null'

# A planar mesh with a rounded z and an unused node: 3 x 3 squares less the central one, some of them clockwise.
{
  printf '%s\n' "\$MeshFormat" '2.2 0 8' "\$EndMeshFormat" "\$Nodes" 17
  for i in {0..15}; do echo "$((i + 1)) $((i % 4)) $((i / 4)) $((i % 2))e-17"; done
  printf '%s\n' '17 9 9 9' "\$EndNodes" "\$Elements" 8
  for i in 1 3 7 10; do echo "$i 3 2 1 1 $i $((i + 1)) $((i + 5)) $((i + 4))"; done
  for i in 2 5 9 11; do echo "$i 3 2 1 1 $i $((i + 4)) $((i + 5)) $((i + 1))"; done
  echo "\$EndElements"
} >planar.msh
printf 'x y z\n1 0.25 0\n1.5 1.5 7\n6 7 0\n' >planar.txt
expect "$("$geokos" distance planar.msh --points planar.txt | xargs)" '^-0.25 0.5 5$'
expect "$("$geokos" distance planar.msh --points planar.txt --inside winding_number | xargs)" '^-0.25 0.5 5$'
expect "$("$geokos" distance planar.msh --points planar.txt --unsigned | xargs)" '^0.25 0.5 5$'
expect "$("$geokos" distance planar.msh --points planar.txt --inside side | wc -l)" '^3$'
expect "$("$geokos" distance planar.msh --grid 3 | sed -n '5p;$=' | xargs)" '^0.(5|49999)[0-9]* 9$'
expect "$("$geokos" distance planar.msh --slice z=0 --grid 4 | wc -l)" '^16$'

# Cut cells. The tetrahedron fills 5/6 of the first of 8 cells, and 1/6 of its neighbors.
expect "$("$geokos" cut part.obj --grid 2 --box 0 0 0 4 4 4 | xargs printf '%.6f ')" \
  '^0.833333 0.166667 0.166667 0.000000 0.166667 0.000000 0.000000 0.000000 $'
expect "$("$geokos" cut --box -4 -4 -4 4 4 4 part.obj --grid 2 --slice z=1 | xargs printf '%.6f ')" '^(0.000000 ){3}0.166667 $'
expect "$("$geokos" cut planar.msh --grid 3 --box 0 0 0 3 3 1 | xargs)" '^1 1 1 1 0 1 1 1 1$'
"$geokos" cut part.obj --grid 3 -o cut.vti
expect "$(head -n 30 cut.vti | tr -d '\0')" 'WholeExtent="0 3 0 3 0 3".*<CellData.*"solid_fraction".*"aperture_z_high"'
"$geokos" cut part.obj --grid 3 --slice x=1 -o cut.png
expect "$(head -c 4 cut.png | tail -c 3)" '^PNG$'
expect_error 'open.obj: .* boundary edge from vertex' cut open.obj --grid 2
expect_error '--box has y from 1 to 0' cut part.obj --box 0 1 0 1 0 1
expect_error '--slice is at 9' cut part.obj --slice z=9
expect_error 'cells needs .* GB' cut part.obj --grid 20000

# Remapping. The target's two triangles cover the ring of squares, and the hole in it.
{
  cat planar.msh
  printf '%s\n' "\$ElementData" 1 '"rho"' 1 0 3 0 1 8 '1 1' '3 1' '7 4' '10 1' '2 1' '5 1' '9 1' '11 1' "\$EndElementData"
} >density.msh
printf 'v 0 0 0\nv 3 0 0\nv 3 3 0\nv 0 3 0\nv 9 0 0\nv 9 1 0\nv 8 0 0\nf 1 2 3\nf 1 3 4\nf 5 6 7\n' >halves.obj
expect "$("$geokos" remap density.msh planar.msh --field rho 2>&1 | xargs)" \
  '^1 1 4 1 1 1 1 1 integral of rho before: 11 integral of rho after: 11$'
expect "$("$geokos" remap density.msh halves.obj --field rho --extensive --fill -1 2>err | xargs printf '%.6f ')" '^7.000000 4.000000 -1.000000 $'
expect "$(<err)" '1 target cells are not covered, and 2 only in part'
expect "$("$geokos" remap density.msh halves.obj --field rho --preserve-constants 2>err | xargs printf '%.6f ')" '^1.750000 1.000000 nan $'
"$geokos" remap density.msh density.msh --field rho --order 2 -o remapped.msh 2>err
expect "$("$geokos" remap remapped.msh planar.msh --field rho 2>err | xargs printf '%.6f ')" '^(1.000000 ){2}4.000000 (1.000000 ){5}$'
expect_error 'no node or cell field is named "p"' remap density.msh planar.msh --field p
expect_error 'part.obj: no volume cells' remap density.msh part.obj --field rho
expect_error 'would overwrite an input' remap density.msh planar.msh --field rho -o planar.msh
expect_error 'needs --order 2' remap density.msh planar.msh --field rho --no-limiter

# The same solid as one cell of a Gmsh file, which lists it for two groups, and a second cell far away.
cat >cells.msh <<'END'
$MeshFormat
2.2 0 8
$EndMeshFormat
$PhysicalNames
1
3 7 "a\b"
$EndPhysicalNames
$Nodes
8
1 0 0 0
2 4 0 0
3 0 4 0
4 0 0 4
5 20 0 0
6 24 0 0
7 20 4 0
8 20 0 4
$EndNodes
$Elements
4
1 2 2 5 1 1 3 2
2 4 2 7 1 1 2 3 4
3 4 2 8 1 1 2 3 4
4 4 2 8 2 5 6 7 8
$EndElements
END
expect "$("$geokos" distance cells.msh --points points.txt | xargs)" '^-0.1 5 0 nan$'
expect "$("$geokos" info cells.msh | xargs)" '^nodes 8 cells 2 tetrahedra 2 .* boundary_faces 8 .* volume 21.33333333333333[0-9] inverted_cells 0 '
expect "$("$geokos" info cells.msh --json)" '"tag": 7, "name": "a\\u005cb", "elements": 1\}, \{"dimension": 3, "tag": 8, "name": "", "elements": 2'
expect "$("$geokos" locate cells.msh --points points.txt | xargs)" '^0 -1 0 -1$'
expect "$("$geokos" locate cells.msh --points <(echo 21 1 1) --timing 2>&1 | xargs)" '^2 build_seconds: [0-9.]+ query_seconds: [0-9.]+$'
expect_error 'no points' locate cells.msh --points /dev/null
sed 's/^\([234]\) 4 2 /\1 3 2 /' cells.msh >shell.msh
expect_error 'no volume cells' locate shell.msh --points points.txt
expect_error 'no volume cells' locate part.obj --points points.txt

# write_gmsh NODES ELEMENTS: each is a comma-separated list of rows without their tags.
write_gmsh() {
  printf '%s\n' "\$MeshFormat" '2.2 0 8' "\$EndMeshFormat"
  tr , '\n' <<<"$1" | awk '{ rows = rows NR " " $0 "\n" } END { printf "$Nodes\n%d\n%s$EndNodes\n", NR, rows }'
  tr , '\n' <<<"$2" | awk '{ rows = rows NR " " $0 "\n" } END { printf "$Elements\n%d\n%s$EndElements\n", NR, rows }'
}

# Planar meshes: a concave quadrilateral; a rounded z, with tagged edges; an unused node outside the plane.
write_gmsh '0 0 0,5 0 0,1 1 0,0 5 0,6 6 0' '3 2 1 1 1 2 3 4,3 2 1 1 3 2 5 4' >concave.msh
expect "$("$geokos" locate concave.msh --points <(printf '1.2 1.2\n2 0.9\n0.5 0.5\n') | xargs)" '^1 1 0$'
write_gmsh '0 0 0,1 0 0,1 1 1e-17,0 1 0' '1 2 5 1 4 1,1 2 6 1 2 3,2 2 1 1 1 2 3,2 2 1 1 1 3 4' >square.msh
echo 0.7 0.2 >probe.txt
expect "$("$geokos" locate square.msh --points probe.txt)" '^0$'
expect "$("$geokos" distance square.msh --points probe.txt)" '^-0.2$'
expect "$("$geokos" distance square.msh --group 5 --points probe.txt)" '^0.7$'
"$geokos" distance square.msh --group 5 --group 6 --at cells -o edges.csv
expect "$(tail -n 2 edges.csv | cut -d , -f 4- | xargs)" '^0.33333[0-9]*,6,1 0.33333[0-9]*,5,0$'
expect "$("$geokos" info square.msh | xargs)" ' area 1 .* cells 2 inverted_cells 0 '
write_gmsh '0 0 0,1 0 0,1 1 0,0 1 0,0 0 1' '3 2 1 1 1 2 3 4' >unused.msh
expect "$("$geokos" locate unused.msh --points probe.txt)" '^0$'

# A hexahedron whose Jacobian is negative only between its corners.
write_gmsh '-1 -1 0,1 -1 0,1 1 0,-1 1 0,1 2 1,-1 2 1,-1 -2 1,1 -2 1' '5 2 1 1 1 2 3 4 5 6 7 8' >tangled.msh
expect "$("$geokos" info tangled.msh | xargs)" ' inverted_cells 1 '

write_gmsh '0 0 0,2 0 0,0 2 0,1 0 0,1 1 0,0 1 0' '9 2 1 1 1 2 3 4 5 6' >quadratic.msh
expect_error '--linearize' locate quadratic.msh --points probe.txt
expect "$("$geokos" locate quadratic.msh --points probe.txt --linearize)" '^0$'

# write_foam PATH CLASS BODY
write_foam() {
  mkdir -p "$(dirname "case/$1")"
  echo "FoamFile { format ascii; class $2; } $3" >"case/$1"
}

# An OpenFOAM case: the box [0, 4] x [0, 2] x [0, 2] as two cells. Point 12 splits an edge of the second.
write_foam constant/polyMesh/points vectorField \
  '((0 0 0)(0 2 0)(0 2 2)(0 0 2) (2 0 0)(2 2 0)(2 2 2)(2 0 2) (4 0 0)(4 2 0)(4 2 2)(4 0 2) (3 0 0))'
write_foam constant/polyMesh/faces faceList '((4 5 6 7) (0 3 2 1) (8 9 10 11)
  (0 4 7 3)(1 2 6 5)(0 1 5 4)(3 7 6 2) (4 12 8 11 7)(5 6 10 9)(4 5 9 8 12)(7 11 10 6))'
write_foam constant/polyMesh/owner labelList '(0 0 1 0 0 0 0 1 1 1 1)'
write_foam constant/polyMesh/neighbour labelList '(1)'
write_foam constant/polyMesh/boundary polyBoundaryMesh '(inlet { type patch; nFaces 1; startFace 1; }
  outlet { type patch; inGroups 1(ends); nFaces 1; startFace 2; } sides { type wall; nFaces 8; startFace 3; })'
write_foam 2/U volVectorField 'internalField nonuniform List<vector> 2((1 2 3)(4 5 6));'
write_foam 2/x pointScalarField 'internalField nonuniform List<scalar> 13(0 0 0 0 2 2 2 2 4 4 4 4 3);'
printf '0.5 1 1\n3.25 0.5 1\n9 1 1\n' >probes.txt
expect "$("$geokos" info case | xargs)" ' cells 2 .* polyhedra 2 faces 11 boundary_faces 10 .* volume 16 .* 3 sides: 8 .* x: 1 .* U: 3 '
expect "$("$geokos" info case --json --no-fields | tr -d ' \n')" '"min_scaled_jacobian":null,.*"cell_fields":\[\]\}$'
expect "$("$geokos" locate case --points probes.txt | xargs)" '^0 1 -1$'
expect "$("$geokos" distance case --points probes.txt | xargs)" '^-0.5 -0.5 5$'
expect "$("$geokos" distance case --group inlet --points probes.txt | xargs)" '^0.5 3.25 9$'
expect "$("$geokos" distance case --group inlet --inside side --points probes.txt | xargs)" '^-0.5 -3.25 -9$'
expect "$("$geokos" distance --group ends case --at nodes | xargs)" '^4 4 4 4 2 2 2 2 0 0 0 0 1$'
expect "$("$geokos" distance case --group wall --at cells | xargs printf '%.9f ')" '^1.000000000 1.000000000 $'
"$geokos" distance case --group inlet --group outlet --at cells -o wall.csv
expect "$(cut -d , -f 5- wall.csv | xargs)" '^nearest_patch,nearest_face 1,0 2,1$'
"$geokos" distance case --group inlet --at cells -o wall.vtu
expect "$(grep -a -o 'NumberOfCells="2"\|Name="[dn][ie][sa][a-z_]*"' wall.vtu | xargs)" 'Cells=2 .*distance.*nearest_patch.*nearest_face'
"$geokos" distance case --group inlet --at nodes -o wall/case.foam
expect "$("$geokos" sample wall --field distance --points probes.txt | xargs printf '%.9f ')" '^0.500000000 3.250000000 nan $'
"$geokos" convert case copy/case.foam
"$geokos" sample copy/case.foam --field U --field x --points probes.txt -o /dev/stdout >samples.txt
expect "$(tr , ' ' <samples.txt | xargs printf '%.2f ')" '^1.00 2.00 3.00 0.50 4.00 5.00 6.00 3.25 nan nan nan nan $'
"$geokos" convert cells.msh converted/case.foam
expect "$("$geokos" info converted | xargs)" ' tetrahedra 2 .* volume 21.33333333333333[0-9] .* patch5: 1 .* defaultFaces: 7 '
"$geokos" convert part.obj part.stl
expect "$("$geokos" distance part.stl --points points.txt | xargs)" '^-0.1 5 0 nan$'
expect_error 'no group of faces is named "wing"; expected one of "inlet", "outlet"' distance case --group wing --at cells
expect_error 'no node or cell field is named "T"; the others are "U", "x"' sample case --field T --points probes.txt
expect_error 'no general polyhedra' distance case --at cells -o wall.msh
expect_error 'at.*cells' distance case --at faces
expect_error 'no volume cells' distance part.obj --at cells
expect_error 'expected the extension' distance missing --at cells -o wall.vti
expect_error 'expected one of the extensions' convert case case.json
expect_error 'already has constant/polyMesh' convert case case/case.foam
expect_error 'does not exist' convert case no/directory/case.foam
expect_error 'overwrite an input' convert part.obj part.obj
expect_error 'needs volume cells' convert part.obj surface/case.foam
for command in distance locate sample convert info; do
  expect "$("$geokos" "$command" --help)" "--linearize.*  geokos $command "
done

"$geokos" distance part.obj --points points.txt -o values.CSV
expect "$(head -n 2 values.CSV | xargs)" '^x,y,z,signed_distance 0.1,1,1,-0.1$'
expect "$("$geokos" distance part.obj --slice 'Y = -3' --grid 3 | sed -n '1p;$=' | xargs)" '^3.05286750[0-9]* 9$'
"$geokos" demo --slice z=0 --grid 32 -o gear.png >/dev/null
expect "$(head -c 4 gear.png | tail -c 3)" '^PNG$'
expect "$("$geokos" --help)$("$geokos" distance --help)" 'locate.*--kokkos-help.*--slice z=0.5 -o cut.png'
expect "$("$geokos" --kokkos-help)" '--kokkos-num-threads'

# Sums and distances are bit-identical for any number of threads.
awk 'BEGIN { for (i = 0; i < 9000; i++) print "v", sin(i), cos(3 * i), sin(7 * i); for (i = 1; i < 9000; i += 3) print "f", i, i + 1, i + 2 }' >soup.obj
for threads in 1 2 5; do
  "$geokos" info soup.obj --kokkos-num-threads=$threads >"$threads.txt"
  "$geokos" distance soup.obj --grid 6 --kokkos-num-threads=$threads >>"$threads.txt"
  cmp 1.txt "$threads.txt"
done

: >empty.obj
expect_error 'subcommand'
expect_error 'points.*grid' distance part.obj
expect_error 'points.*grid' distance part.obj --grid 2 --points points.txt
expect_error 'grid' distance part.obj --grid 1
expect_error 'GB' distance part.obj --grid 1000000
expect_error 'missing.stl: cannot be read' distance missing.stl --grid 2
expect_error 'no faces' distance empty.obj --grid 2
expect_error 'no faces' info empty.obj
expect_error 'part.obj:1: there are 4 columns.*--columns' distance part.obj --points part.obj
expect_error 'one-sided.*--unsigned' distance moebius.obj --grid 2 --inside winding_number
expect_error '.*--inside.*winding_number' distance part.obj --grid 2 --inside odd
expect_error 'needs --grid' distance part.obj --points points.txt -o field.vti
expect_error 'overwrite an input' distance part.obj --points points.txt -o points.txt
expect_error 'cannot be written' distance part.obj --grid 2 -o no/directory/field.vti
expect_error 'such as z=0.5' distance part.obj --slice w=1 -o cut.png
expect_error 'such as z=0.5' distance part.obj --slice z=0,5 -o cut.png
expect_error 'needs --slice' distance part.obj --grid 2 -o cut.png
expect_error 'GB' distance part.obj --slice z=0 --grid 1000000 -o cut.png

# Tables
printf '7 0.1 1 1\n' >labeled.txt
expect "$("$geokos" distance part.obj --points labeled.txt --columns '2, 3, 4')" '^-0.1$'
expect "$("$geokos" distance planar.msh --points <(printf 'id,x,y\n7,1,0.25\n'))" '^-0.25$'
expect_error 'planar.*--columns' distance planar.msh --points <(echo 7 1 0.25)
expect_error 'columns.*points' distance part.obj --grid 2 --columns 1,2,3

# Outputs are checked first, and an old file is kept.
for name in other.obj other.vtk other.json other; do
  echo old >"$name"
  expect_error 'expected the extension' distance part.obj --points points.txt -o "$name"
  expect "$(<"$name")" '^old$'
done
expect_error 'no points' distance part.obj --points empty.obj -o values.txt
expect "$(xargs <values.txt)" '^-0.1 5 0 nan$'
expect_error 'directory no does not exist' distance empty.obj --points points.txt -o no/values.txt
echo earlier >job.log
"$geokos" distance part.obj --points points.txt -o /dev/stdout >>job.log
expect "$(xargs <job.log)" '^earlier -0.1 5 0 nan$'
expect "$("$geokos" distance part.obj --grid 2 -o /dev/stdout | wc -l)" '^8$'
expect_error 'No space' distance part.obj --grid 2 -o /dev/full
LC_ALL=C sed 's/a\\b/\xe9/' cells.msh >latin1.msh
expect "$("$geokos" info latin1.msh --json)" '"name": "\\u005cxe9"'

# Options
expect "$("$geokos" distance part.obj --grid 010 | wc -l)" '^1000$'
expect_error 'grid is "0x10"' distance part.obj --grid 0x10
expect_error 'num-threads is "abc"' info part.obj --kokkos-num-threads=abc
KOKKOS_NUM_THREADS=0 expect_error 'KOKKOS_NUM_THREADS is "0"' info part.obj
expect_error 'not a Kokkos flag' info part.obj --kokkos-num-thread=1

# A write that fails midway, here at a file size limit, leaves the old file and no temporary one.
cp field.vti old.vti
(trap '' XFSZ && ulimit -f 8 && expect_error 'field.vti: cannot be written' distance part.obj --grid 20 -o field.vti)
cmp field.vti old.vti
expect "$(find . -name '*partial*')" '^$'
