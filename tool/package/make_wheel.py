#!/usr/bin/env python3
"""Makes a wheel of the release's tarball, beside it.

pip puts a wheel's scripts in PREFIX/bin and its data in PREFIX, which is the layout of the tarball.
So the command is the program itself, and no Python starts when it runs.
"""

import argparse
import base64
import csv
import hashlib
import io
import re
import stat
import sys
import tarfile
import zipfile
from pathlib import Path

# The tag that pip knows for the oldest system that we build for.
LEAST_GLIBC = 28


def files_in(tarball: Path) -> dict[str, tuple[bytes, int]]:
    """The bytes and the mode of each file, by its path below the top folder."""
    files = {}
    with tarfile.open(tarball) as archive:
        for member in archive:
            if stream := archive.extractfile(member):
                files[member.name.partition("/")[2]] = stream.read(), member.mode
    return files


def glibc_needed(files: dict[str, tuple[bytes, int]]) -> int:
    """The minor version of the newest symbol that a binary asks for."""
    return max(
        int(minor)
        for content, _ in files.values() if content.startswith(b"\x7fELF")
        for minor in re.findall(rb"\0GLIBC_2\.(\d+)", content)
    )


def record_of(files: dict[str, tuple[bytes, int]], own_path: str) -> bytes:
    text = io.StringIO()
    rows = csv.writer(text, lineterminator="\n")
    for path, (content, _) in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=")
        rows.writerow([path, "sha256=" + digest.decode(), len(content)])
    rows.writerow([own_path, "", ""])
    return text.getvalue().encode()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tarball", type=Path, help="everyflag-VERSION-linux-MACHINE.tar.gz")
    parser.add_argument("--most-glibc", help="fail if a binary needs a newer one, such as 2.28")
    args = parser.parse_args()
    name, version, _, machine = args.tarball.name.removesuffix(".tar.gz").split("-")
    files = files_in(args.tarball)
    glibc = max(glibc_needed(files), LEAST_GLIBC)
    if args.most_glibc and glibc > int(args.most_glibc.partition(".")[2]):
        sys.exit(f"{args.tarball.name} needs glibc 2.{glibc}")

    tag = f"py3-none-manylinux_2_{glibc}_{machine}"
    data, info = f"{name}-{version}.data", f"{name}-{version}.dist-info"
    wheel = {
        re.sub("^data/bin/", "scripts/", "data/" + path): file for path, file in files.items()
    }
    wheel = {f"{data}/{path}": file for path, file in sorted(wheel.items())}
    metadata = (
        f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
        "Summary: linter for the build configurations of CUDA and HIP projects\n"
        "License: Apache-2.0\nDescription-Content-Type: text/markdown\n\n"
    )
    wheel[f"{info}/METADATA"] = metadata.encode() + files[f"share/doc/{name}/README.md"][0], 0o644
    wheel[f"{info}/WHEEL"] = (
        f"Wheel-Version: 1.0\nGenerator: {name}\nRoot-Is-Purelib: false\nTag: {tag}\n".encode(),
        0o644,
    )
    wheel[f"{info}/RECORD"] = record_of(wheel, f"{info}/RECORD"), 0o644

    with zipfile.ZipFile(args.tarball.with_name(f"{name}-{version}-{tag}.whl"), "w") as archive:
        for path, (content, mode) in wheel.items():
            entry = zipfile.ZipInfo(path)
            entry.external_attr = (stat.S_IFREG | mode) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)


if __name__ == "__main__":
    main()
