"""The CLI shows progress on a terminal, and its results do not depend on that."""

import os
import pty
import select
import subprocess

from samples import TempDirTest, get_binary, run

PART = "v 0 0 0\nv 4 0 0\nv 0 4 0\nv 0 0 4\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"


class Terminal(TempDirTest):
    def setUp(self) -> None:
        super().setUp()
        self.part = self.tmp_path / "part.obj"
        self.part.write_text(PART)
        self.master, self.terminal = pty.openpty()
        self.addCleanup(os.close, self.master)
        self.addCleanup(os.close, self.terminal)

    def read_terminal(self) -> bytes:
        self.assertTrue(select.select([self.master], [], [], 60)[0])
        return os.read(self.master, 65536)

    def test_slow_input_shows_and_erases_a_progress_line(self) -> None:
        command = [str(get_binary("geokos")), "distance", str(self.part), "--points", "/dev/stdin"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=self.terminal, stderr=self.terminal) as process:
            text = self.read_terminal()
            process.communicate(b"0.1 1 1\n")
        while not text.endswith(b"\n"):
            text += self.read_terminal()
        self.assertRegex(text, rb"(?s)^\rreading \(\d+ s\).*\r +\r-0.1\r\n$")

    def test_chunked_queries_give_the_same_bytes(self) -> None:
        points = self.tmp_path / "points.txt"
        points.write_text("".join(f"{i % 7} {i % 11} {i % 13}\n" for i in range(1_100_000)))
        for points_args, name in [(["--grid", "111"], "a.vti"), (["--slice", "z=1", "--grid", "1111"], "a.vti"),
                                  (["--points", str(points)], "a.vtu")]:
            arguments = ["distance", str(self.part), *points_args, "-o", str(self.tmp_path / name)]
            run("geokos", *arguments)
            whole = (self.tmp_path / name).read_bytes()
            subprocess.run([str(get_binary("geokos")), *arguments], stderr=self.terminal, check=True)
            self.assertTrue((self.tmp_path / name).read_bytes() == whole, points_args)
