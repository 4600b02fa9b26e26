#include <clocale>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <sstream>

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <geokos/io.hpp>
#include <geokos/math/streams.hpp>

#include "../../src/io/escape.hpp"
#include "../../src/io/file.hpp"
#include "support/backends.hpp"
#include "support/scratch_file.hpp"

namespace geokos::test {
namespace {

namespace fs = std::filesystem;

std::ptrdiff_t count_files_beside(ScratchFile const& file) {
  return std::distance(fs::directory_iterator(file.path().parent_path()), {}) - 1;
}

void write_seven(fs::path const& path) {
  io::write_values(path, {"", std::vector{7}});
}

TEST(OutputFile, ExceptionKeepsTheOldFile) {
  ScratchFile const file("values.txt", "old");
  auto const write = [](std::ostream& stream) {
    stream << "new" << std::flush;
    throw Error(Errc::too_large, "failed");
  };
  EXPECT_TRUE(fails_with(Errc::too_large, "failed", [&] { io::impl::write_file(file.path(), write); }));
  EXPECT_EQ(file.bytes(), "old");
  EXPECT_EQ(count_files_beside(file), 0);
}

TEST(OutputFile, SignalKeepsTheOldFile) {
  ScratchFile const file("values.txt", "old");
  for (int const signal_number : {SIGINT, SIGTERM, SIGHUP}) {
    pid_t const child = fork();
    ASSERT_GE(child, 0);
    if (child == 0) {
      std::signal(signal_number, SIG_DFL);
      io::impl::write_file(file.path(), [&](std::ostream&) { std::raise(signal_number); });
      _exit(0);
    }
    int status = 0;
    ASSERT_EQ(waitpid(child, &status, 0), child);
    EXPECT_TRUE(WIFSIGNALED(status) && WTERMSIG(status) == signal_number);
    EXPECT_EQ(file.bytes(), "old");
    EXPECT_EQ(count_files_beside(file), 0);
  }
}

TEST(OutputFile, SignalHandlersAreUnchanged) {
  ScratchFile const file("values.txt", "old");
  auto* const old_interrupt = std::signal(SIGINT, SIG_IGN);
  auto* const old_terminate = std::signal(SIGTERM, SIG_DFL);
  io::impl::write_file(file.path(), [](std::ostream& stream) { stream << std::raise(SIGINT); });
  EXPECT_EQ(std::signal(SIGINT, old_interrupt), SIG_IGN);
  EXPECT_EQ(std::signal(SIGTERM, old_terminate), SIG_DFL);
  EXPECT_EQ(file.bytes(), "0");
}

TEST(OutputFile, KeepsLinksAndPermissions) {
  ScratchFile const file(std::string(255, 'a'), "old");
  fs::path const link = file.path().parent_path() / "link";
  fs::create_symlink(file.path().filename(), link);
  fs::permissions(file.path(), fs::perms::owner_read | fs::perms::owner_write);
  write_seven(link);
  EXPECT_TRUE(fs::is_symlink(link));
  EXPECT_EQ(file.bytes(), "7\n");
  EXPECT_EQ(fs::status(link).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST(OutputFile, DescriptorsAndPipesAreWrittenInPlace) {
  ScratchFile const file("job.log", "earlier\n");
  int const descriptor = open(file.path().c_str(), O_WRONLY | O_APPEND);
  ASSERT_GE(descriptor, 0);
  write_seven("/dev/fd/" + std::to_string(descriptor));
  close(descriptor);
  EXPECT_EQ(file.bytes(), "earlier\n7\n");

  fs::path const pipe = file.path().parent_path() / "pipe";
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  io::impl::check_writable(pipe);
  int const reader = open(pipe.c_str(), O_RDONLY | O_NONBLOCK);
  ASSERT_GE(reader, 0);
  write_seven(pipe);
  std::array<char, 8> received{};
  EXPECT_EQ(::read(reader, received.data(), received.size()), 2);
  close(reader);
  EXPECT_TRUE(fs::is_fifo(pipe));
}

TEST(OutputFile, CheckNamesTheCause) {
  ScratchFile const file("values.txt", "old");
  fs::path const directory = file.path().parent_path();
  io::impl::check_writable(file.path());
  EXPECT_TRUE(
      fails_with(Errc::file_access, "does not exist", [&] { io::impl::check_writable(directory / "a/b"); }));
  EXPECT_TRUE(fails_with(Errc::file_access, "a directory", [&] { io::impl::check_writable(directory); }));
  EXPECT_EQ(file.bytes(), "old");
  EXPECT_EQ(count_files_beside(file), 0);
}

TEST(Escaping, AnyBytesGiveValidText) {
  // Valid characters of 2 and 4 bytes; then Latin-1, an overlong form, a surrogate and a control character.
  std::string const valid = "\xc2\xb5\xf0\x9f\x98\x80";
  EXPECT_EQ(io::impl::escape_xml(valid + "<\xe9 \xc0\x80 \xed\xa0\x80\x01"),
            valid + R"(&#60;\xe9 \xc0\x80 \xed\xa0\x80\x01)");
  EXPECT_EQ(io::impl::quote_json("\"\n\xe9"), R"("\u0022\u000a\u005cxe9")");
}

TEST(Csv, NamesStayDistinctText) {
  ScratchFile const file("table.csv", "old");
  std::vector<double> const one{1};
  auto const write_two_x = [&] { io::write_csv(file.path(), {{"", std::vector<Vec3d>(1)}, {"x", one}}); };
  EXPECT_TRUE(fails_with(Errc::invalid_argument, "two columns are named \"x\"", write_two_x));
  EXPECT_EQ(file.bytes(), "old");
  io::write_csv(file.path(), {{"=1+1", one}, {"@a,b", one}, {"a;b", one}});
  EXPECT_EQ(file.bytes(), "'=1+1,\"'@a,b\",\"a;b\"\n1,1,1\n");
}

std::string format_field(io::Field const& field) {
  std::ostringstream text;
  io::write_values(text, field);
  return text.str();
}

TEST(Field, OutlivesItsSource) {
  io::Fields fields{{"temporary", std::vector{1.5, 2.5}}};
  {
    std::vector const local{1.5, 2.5};
    fields.emplace_back("vector", local);
    fields.emplace_back("span", std::span(local));
  }
  for (io::Field const& field : fields) EXPECT_EQ(format_field(field), "1.5\n2.5\n");
}

BACKEND_TEST(Field, CopiesViews) {
  using Memory = typename std::remove_cvref_t<decltype(exec)>::memory_space;
  auto const points = io::to_view(exec, std::vector<Vec3d>{{1, 2, 3}, {4, 5, 6}});
  EXPECT_EQ(format_field({"points", points}), "1,2,3\n4,5,6\n");
  EXPECT_EQ(format_field({"ids", exec, io::to_view(exec, std::vector<std::int64_t>{-1, 1000000})}),
            "-1\n1000000\n");
  auto const large = io::to_view(exec, std::vector<std::int64_t>{std::int64_t{1} << 31});
  EXPECT_TRUE(fails_with(Errc::too_large, "32-bit", [&] { format_field({"ids", exec, large}); }));

  Kokkos::View<double***, Kokkos::LayoutRight, Memory> const values(points.data(), 2, 1, 3);
  io::Field const field("values", exec, values);
  EXPECT_EQ(format_field(field), "1\n4\n2\n5\n3\n6\n");
  ScratchFile const file("field.vti", "");
  io::write_vti(file.path(), {{}, {1, 1, 1}, {2, 1, 3}}, {{"values", values}});
  EXPECT_TRUE(fails_with(Errc::wrong_extent, "2 x 1 x 3",
                         [&] { io::write_vti(file.path(), {{}, {1, 1, 1}, {3, 1, 2}}, {field}); }));
}

BACKEND_TEST(HostCopies, AcceptResultStructs) {
  using Memory = typename std::remove_cvref_t<decltype(exec)>::memory_space;
  Kokkos::View<SurfacePoint<double>*, Memory> const results("results", 2);
  EXPECT_EQ(io::to_vector(exec, results).at(1).tag, -1);
}

TEST(Streams, BinaryPaddingIsZero) {
  if (std::numeric_limits<long double>::digits != 64) GTEST_SKIP() << "long double has no padding";
  Vec3<long double> const expected{1.5, 2, -3};
  std::string old_bytes(sizeof expected, '\xff');
  std::string new_bytes(sizeof expected, '\0');
  for (int axis = 0; axis < 3; ++axis) {
    long double const value = expected[axis];
    std::memcpy(&old_bytes[axis * sizeof value], &value, 10);
    std::memcpy(&new_bytes[axis * sizeof value], &value, 10);
  }
  std::istringstream input(old_bytes);
  std::ostringstream output;
  Vec3<long double> vector{};
  EXPECT_TRUE(read_binary(input, vector) && vector == expected);
  write_binary(output, vector);
  EXPECT_EQ(output.str(), new_bytes);
}

TEST(Streams, ReadsTheDecimalCommasOfOlderVersions) {
  std::istringstream text("1,5 2 -3,25e+02\n1, 2, 3");
  Vec3<long double> vector{};
  EXPECT_TRUE(text >> vector && vector == (Vec3<long double>{1.5, 2, -325}));
  EXPECT_FALSE(text >> vector);
}

/// Compiles a locale whose decimal mark is a comma, and selects it until the destructor.
class DecimalCommaLocale {
 public:
  DecimalCommaLocale() {
    std::string const directory = source_.path().parent_path();
    std::string const command =
        "cd '" + directory + "' && localedef --force --inputfile ./source ./comma 2>/dev/null";
    // NOLINTNEXTLINE(bugprone-command-processor): the locale must be compiled by the C library's own program.
    if (std::system(command.c_str()) == -1) return;
    setenv("LOCPATH", directory.c_str(), 1);
    std::setlocale(LC_NUMERIC, "comma");
    unsetenv("LOCPATH");
  }
  DecimalCommaLocale(DecimalCommaLocale const&) = delete;
  DecimalCommaLocale& operator=(DecimalCommaLocale const&) = delete;
  ~DecimalCommaLocale() { std::setlocale(LC_NUMERIC, "C"); }

 private:
  ScratchFile source_{"source",
                      "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \"\"\ngrouping -1\nEND LC_NUMERIC\n"};
};

TEST(Locale, DoesNotAffectNumbers) {
  DecimalCommaLocale const locale;
  if (std::to_string(0.5)[1] != ',') GTEST_SKIP() << "localedef or its character maps are not installed";
  std::stringstream text;
  text << Vec3<long double>{1.5, 2, 3};
  EXPECT_EQ(text.str(), "1.5 2 3");
  Vec3<long double> vector{};
  EXPECT_TRUE(text >> vector && vector.x == 1.5);

  ScratchFile const file(
      "point.msh",
      "$MeshFormat\n4.1 0 8\n$EndMeshFormat\n$Entities\n1 0 0 0\n1 0.5 0 0 0\n$EndEntities\n"
      "$Nodes\n1 1 1 1\n0 1 0 1\n1\n0.5 0 0\n$EndNodes\n"
      "$Elements\n1 1 1 1\n0 1 15 1\n1 1\n$EndElements\n");
  EXPECT_EQ(io::read_mesh(file.path()).nodes.at(0).x, 0.5);
}

}  // namespace
}  // namespace geokos::test
