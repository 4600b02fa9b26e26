#include <cmath>

#include <geokos/config/number_text.hpp>
#include <geokos/io/fields.hpp>
#include <geokos/io/point_list.hpp>

#include "bytes.hpp"
#include "support/backends.hpp"
#include "support/random.hpp"
#include "support/scratch_file.hpp"

namespace geokos::test {
namespace {

using PointList = std::vector<Vec3d>;

PointList read_table(std::string const& text, io::PointListOptions const& options = {}) {
  return io::read_points(ScratchFile("points.txt", text).path(), options);
}

testing::AssertionResult is_table_rejected(std::string const& text, std::string const& substring,
                                           io::PointListOptions const& options = {}) {
  return fails_with(Errc::file_format, substring, [&] { read_table(text, options); });
}

PointList get_probes() {
  return {{0.5, 0.75, 0.25}, {3.25, 0.5, 0.625}, {-1.5, 0.25, 0.5}};
}

/// `header`, then one `row` per probe with its coordinates for X, Y and Z, and its one-based index for I.
std::string make_table(std::string const& header, std::string const& row, char decimal_mark = '.') {
  std::string text = header;
  int index = 0;
  for (Vec3d const probe : get_probes()) {
    ++index;
    for (char const c : row) {
      std::string entry(1, c);
      if (c == 'I') entry = std::to_string(index);
      if (c >= 'X' && c <= 'Z') {
        entry = impl::to_text(probe[c - 'X']);
        std::ranges::replace(entry, '.', decimal_mark);
      }
      text += entry;
    }
  }
  return text;
}

TEST(PointTable, ReadsTheExportsOfOtherPrograms) {
  std::pair<char const*, char const*> const formats[] = {
      {"", "X Y Z\n"},
      {"", "(X Y Z)\n"},
      {"\xef\xbb\xbf", "X\tY  Z\r\n\r\n# note\r\n"},
      {"", "X,\tY,\tZ, # note\r"},
      {"Probe run 12\n", "X Y Z\n"},
      {"a,b,c\n", "X,Y,Z\n"},
      {"# x y z in meters\n", "X Y Z\n"},
      {"Probe run 12\nRun 12 on 3 May 2024,,\n,,\nx,y,z\n", "X,Y,Z\n"},
      {"[Name]\nPlane 1\n\n[Data]\nX [ m ], Y [ m ], Z [ m ], Pressure [ Pa ]\n", "X, Y, Z, 1.0\n"},
      {"% Model: a.mph\n% Dimension: 3\n% Nodes: 3\n% x   y   z   T (K)\n", "X Y Z 300\n"},
      {"nodenumber,x-coordinate,y-coordinate,z-coordinate,x-velocity\n", "I,X,Y,Z,1.0\n"},
      {"#,x,y,z\n", "I,X,Y,Z\n"},
      {"# id x y z\n", "I X Y Z\n"},
      {"# Columns: id z y x\n", "I Z Y X\n"},
      {"id,x,y,z\n# x and y are horizontal\n", "I,X,Y,Z\n"},
      {",x,y,z\n", "I,X,Y,Z\n"},
      {"\tx\ty\tz\n", "I\tX\tY\tZ\n"},
      {"ITEM: TIMESTEP\n0\nITEM: BOX BOUNDS\n0 1\n0 1\n0 1\nITEM: ATOMS id type x y z vx vy vz\n",
       "I 1 X Y Z 7 8 9\n"},
      {"Node ID\tx\ty\tz\tT\n", "I\tX\tY\tZ\t300\n"},
      {"id\tx\ty\tz\tT\n", "\tX\tY\tZ\t300\n"},
      {"id\t\tx\t\ty\t\tz\n", "I\tX\tY\tZ\n"},
      {"X [m]\tY [m]\tZ [m]\tp [Pa]\tT [K]\n", "X\tY\tZ\t7\t300\n"},
      {"\"U_X\",\"U_Y\",\"U_Z\",\"Points:0\",\"Points:1\",\"Points:2\"\n", "1,2,3,X,Y,Z\n"},
      {"Points_0,Points_1,Points_2,U_x,U_y,U_z\n", "X,Y,Z,1,2,3\n"},
      {"x,CoordinateX,CoordinateY,CoordinateZ\n", "9,X,Y,Z\n"},
      {"p_z,p_y,p_x\n", "Z,Y,X\n"},
      {"VARIABLES = \"X\" \"Y\" \"Z\" \"P\" \"T\" \"U\"\nZONE I=3\n", "X Y Z 7 8 9\n"},
      {"name,x,y,z\n", "probe #I,X,Y,Z\n"},
      {"name,x,y,z\n", "\"#I\",X,Y,Z\n"},
      {"name,x,y,z\n", "\"a;b\",X,Y,Z\n"},
      {"name,x,y,z\n", "a;b,X,Y,Z\n"},
      {"id,z,name,y,x\n", "I,Z,\"a, \"\"b\"\"\",Y,X\n"}};
  for (auto const& [header, row] : formats)
    EXPECT_EQ(read_table(make_table(header, row)), get_probes()) << header << row;
  std::pair<char const*, char const*> const decimal_comma_formats[] = {
      {"\"x\",\"y\",\"z\"\r\n", "\"X\",\"Y\",\"Z\"\n"}, {"x;y;z\n", "X;Y;Z\n"}, {"", "X\tY\tZ\n"}};
  for (auto const& [header, row] : decimal_comma_formats)
    EXPECT_EQ(read_table(make_table(header, row, ',')), get_probes()) << row;
}

TEST(PointTable, ReadsEveryNumberFormat) {
  EXPECT_EQ(read_table("+1.5 -2. 3.0D+00\n.1 1e-999 6d-1"), (PointList{{1.5, -2, 3}, {0.1, 0, 0.6}}));
  EXPECT_TRUE(std::isnan(read_table("0 nan 0")[0].y));
  EXPECT_TRUE(read_table("x,y,z\n").empty());
  EXPECT_TRUE(read_table("# nothing\n").empty());
}

TEST(PointTable, ErrorsGiveLineAndCause) {
  std::pair<std::string, char const*> const cases[] = {
      {"1 2 3\n4 5\n", "points.txt:2: the row \"4 5\" has 2 columns; expected 3"},
      {"1 2 x\n4 5 6\n", ":1: expected a number, but found \"x\""},
      {"1 2 1e999\n", "1e999"},
      {"1,5 2,5 3,5\n", "one kind of separator"},
      {make_table("", "X, Y, Z\n", ','), "decimal commas"},
      {make_table("", "I X Y Z\n"), ":1: there are 4 columns, and no header names the coordinates"},
      {"\"1,250\",0,0\n", "thousands separator"},
      {"1.250;0,5;0\n", "one decimal mark"},
      {"1,,3\n", "y is missing"},
      {"1,2,3\n#N/A,5,6\n", ":2: x is missing, as \"#N/A\""},
      {"1 2 -1.#IND\n", "-1.#IND"},
      {"x,y,z\nNA,NA,NA\n1,2,3\n", ":2: x is missing"},
      {"NA NA NA\n1 2 3\n", ":1: x is missing"},
      {"x,y,z\n1,2,3\n,,\n4,5,6\n", ":3: this row is empty"},
      {"1\t2\t3\n\t\t\n4\t5\t6\n", ":2: this row is empty"},
      {"\t\t\n4\t5\t6\n", ":1: this row is empty"},
      {" x y z\n-0.15E+01-0.25E+00-0.50E+00\n 1 2 3\n", ":2: the row"},
      {"-0.15E+01-0.25E+00-0.50E+00\n 1 2 3\n", ":1: expected a row of separate coordinates"},
      {"name,x,y,z\nA,1,2,3\n#2,4,5,6\n", ":3: this line could be a row or a comment"},
      {"name,x,y,z\n\"A,1,2,3\n", ":2: a double quote is not closed"},
      {"1,2,3\nx,y,z\n4,5,6\n", ":2: expected a number"},
      {"x y z\nA 1 2 3\n", ":2: this row has 4 columns, but the header on line 1 has 3"},
      {"id,a,b,c\n1,2,3,4\n", "--columns"},
      {"id,u_x,u_y,u_z\n1,2,3,4\n", "--columns"},
      {"x,y,z,x\n1,2,3,4\n", "--columns"},
      {"time,x,p\n1,2,3\n", "--columns"},
      {"id,x,y\n1,2,3\n", "no z column"},
      {"1 2\n", "planar mesh"},
      {"only text\n", "no numbers"}};
  for (auto const& [text, message] : cases) EXPECT_TRUE(is_table_rejected(text, message)) << text;
}

TEST(PointTable, ColumnsOptionSelectsByIndexOrName) {
  EXPECT_EQ(read_table(make_table("", "I X Y Z\n"), {{"2", "3", "4"}}), get_probes());
  EXPECT_EQ(read_table(make_table("x y z\n", "A X Y Z\n"), {{"2", "3", "4"}}), get_probes());
  EXPECT_EQ(read_table(make_table("", "probe I\t\tZ\tY\tX\n"), {{"5", "4", "3"}}), get_probes());
  EXPECT_EQ(read_table(make_table("Survey\nUp (m),id,east,north\n", "Z,I,X,Y\n"), {{"east", "4", "up"}}),
            get_probes());
  EXPECT_EQ(read_table(make_table("X,x,y,z\n", "X,I,Y,Z\n"), {{"X", "y", "z"}}), get_probes());
  EXPECT_TRUE(is_table_rejected("1 2 3\n", "from 1 to 3", {{"0", "1", "2"}}));
  EXPECT_TRUE(is_table_rejected("x y z\n1 2 3\n", "\"depth\"", {{"x", "y", "depth"}}));
  EXPECT_TRUE(is_table_rejected("A,,,\nB,1,2,3\n", ":1:", {{"2", "3", "4"}}));
  EXPECT_TRUE(is_table_rejected("#1,1,2,3\nB,1,2,3\n", ":1:", {{"2", "3", "4"}}));
  EXPECT_TRUE(fails_with(Errc::invalid_argument, "2 entries", [] { read_table("1 2", {{"1", "2"}}); }));
  EXPECT_TRUE(fails_with(Errc::invalid_argument, "repeats", [] { read_table("1 2 3", {{"1", "2", "2"}}); }));
}

TEST(PointTable, PlanarTablesNeedNoZ) {
  for (char const* const text :
       {"0.7 0.2\n", "0.7 0.2 0\n", "id,x,y\n1,0.7,0.2\n", "x,y,pressure\n0.7,0.2,101325\n"})
    EXPECT_EQ(read_table(text, {.dimension = 2}), (PointList{{0.7, 0.2, 0}})) << text;
  EXPECT_TRUE(is_table_rejected("1 0.7 0.2\n", "--columns", {.dimension = 2}));
  EXPECT_EQ(read_table("1 0.7 0.2\n", {{"2", "3"}, 2}), (PointList{{0.7, 0.2, 0}}));
}

TEST(PointTable, DamagedRowIsNeverDropped) {
  Random random(73);
  std::array const damages{"", "NA", "nan", "#N/A", "****", "n/a", "abc", "1e", "-", "\"\"", "1 2"};
  for (int trial = 0; trial < get_trial_count(600); ++trial) {
    char const separator = ",;\t "[trial % 4];
    std::string text = trial % 3 == 0 ? std::string{'x', separator, 'y', separator, 'z', '\n'} : "";
    int const damaged_row = random.next_int(0, 2);
    int const damaged_column = random.next_int(0, 2);
    for (int i = 0; i < 9; ++i) {
      bool const is_damaged = i == 3 * damaged_row + damaged_column;
      text += is_damaged ? damages[random.next_int(0, int{damages.size()} - 1)] : std::to_string(i);
      text += i % 3 == 2 ? '\n' : separator;
    }
    try {
      EXPECT_EQ(read_table(text).size(), 3U) << text;
    } catch (Error const& error) {
      EXPECT_EQ(error.code(), Errc::file_format);
    }
  }
}

Bytes start_npy(std::string const& type, std::string const& order, std::string const& shape) {
  std::string const header =
      "{'descr': " + type + ", 'fortran_order': " + order + ", 'shape': " + shape + ", }\n";
  return {type[1] == '>' ? std::endian::big : std::endian::little,
          std::string("\x93NUMPY\x01") + std::string{0, static_cast<char>(header.size()), 0} + header};
}

PointList read_npy(Bytes const& bytes, io::PointListOptions const& options = {}) {
  return io::read_points(ScratchFile("points.npy", bytes.text).path(), options);
}

TEST(Npy, ReadsEveryLayout) {
  PointList const expected{{1, 2, 3}, {4, 5, 6}};
  EXPECT_EQ(read_npy(start_npy("'<f8'", "False", "(2, 3)")(1.0, 2.0, 3.0, 4.0, 5.0, 6.0)), expected);
  EXPECT_EQ(read_npy(start_npy("'>f4'", "True", "(2, 3)")(1.0F, 4.0F, 2.0F, 5.0F, 3.0F, 6.0F)), expected);
  Bytes const wide = start_npy("'<i4'", "False", "(2, 4)")(0, 1, 2, 3, 0, 4, 5, 6);
  EXPECT_EQ(read_npy(wide, {{"2", "3", "4"}}), expected);
  EXPECT_EQ(read_npy(start_npy("'<i4'", "False", "(1, 2)")(1, 2), {.dimension = 2}), (PointList{{1, 2, 0}}));

  std::pair<Bytes, char const*> const cases[] = {
      {wide, "--columns"},
      {start_npy("'<f8'", "False", "(2, 3)")(1.0), "truncated"},
      {start_npy("'<f8'", "False", "(6148914691236517206, 3)"), "truncated"},
      {start_npy("'<f8'", "False", "(3,)")(1.0, 2.0, 3.0), "the shape \"(3,)\""},
      {start_npy("'<c16'", "False", "(0, 3)"), "\"<c16\""},
      {start_npy("[('x', '<f8')]", "False", "(0,)"), "structured"}};
  for (auto const& error_case : cases)
    EXPECT_TRUE(fails_with(Errc::file_format, error_case.second, [&] { read_npy(error_case.first); }));
}

TEST(Npy, RoundTrips) {
  ScratchFile const file("points.npy", "");
  io::write_npy(file.path(), {{"", get_probes()}});
  EXPECT_EQ(io::read_points(file.path()), get_probes());
  io::write_npy(file.path(), {{"id", std::vector{7, 8, 9}}, {"", get_probes()}});
  EXPECT_EQ(io::read_points(file.path(), {{"2", "3", "4"}}), get_probes());
}

}  // namespace
}  // namespace geokos::test
