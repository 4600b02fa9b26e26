"""The CLI reports a file that exceeds the memory. AddressSanitizer cannot run under such a limit."""

import resource
import subprocess

from samples import TempDirTest, get_binary

MEMORY_LIMIT = 16 << 30


class MemoryLimit(TempDirTest):
    def test_large_file_gives_one_line(self) -> None:
        path = self.tmp_path / "sparse.stl"
        with open(path, "wb") as file:
            file.truncate(2 * MEMORY_LIMIT)
        result = subprocess.run([get_binary("geokos"), "info", path, "--kokkos-num-threads=1"],
                                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (MEMORY_LIMIT, MEMORY_LIMIT)),
                                text=True, capture_output=True)
        self.assertEqual((result.returncode, result.stderr),
                         (1, f"geokos: {path}: there is not enough memory to read it\n"))
