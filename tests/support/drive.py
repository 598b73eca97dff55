"""A simulated drive for real processes. It can be slow, and can lose all that was not flushed."""

import subprocess
from pathlib import Path


class Drive:
    """Records each flush under `root` by the processes that are given `env`. It needs Linux.

    It promises only what POSIX does: a file has the bytes that it had at its last flush, and a
    folder the names that it had at its own.
    """

    def __init__(self, folder, flush_ms=0):
        self.root, self._records = folder.resolve() / "drive", folder / "flushed"
        self.root.mkdir()
        self._records.mkdir()
        library, source = folder / "drive.so", Path(__file__).with_suffix(".c")
        subprocess.run(["gcc", "-shared", "-fPIC", "-o", library, source], check=True)
        self.env = {
            "LD_PRELOAD": str(library),
            "DRIVE_ROOT": str(self.root),
            "DRIVE_RECORDS": str(self._records),
            "DRIVE_FLUSH_MS": str(flush_ms),
        }

    def after_power_cut(self):
        """Returns a new folder with what would be left of `root`."""
        self._rebuild(self.root.stat().st_ino, left := self.root.with_name("left"))
        return left

    def _rebuild(self, inode, folder):
        folder.mkdir()
        for line in self._flushed(inode).decode().splitlines():
            inode, _, name = line.partition(" ")
            if name.endswith("/"):
                self._rebuild(inode, folder / name)
            else:
                (folder / name).write_bytes(self._flushed(inode))

    def _flushed(self, inode):
        record = self._records / str(inode)
        return record.read_bytes() if record.exists() else b""
