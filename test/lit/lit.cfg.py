import os
import re
import shutil
import subprocess

import lit.formats

config = globals()["config"]
root = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
params = globals()["lit_config"].params
build = params.get("build", os.path.join(root, "build"))
# test/run makes this folder if the tools are those of conda-forge.
tools = os.path.join(build, "tools")
programs = tools if os.path.isdir(tools) else "/usr/bin"

config.name = "everyflag"
config.suffixes = [".test"]
config.test_format = lit.formats.ShTest(execute_external=True)
config.test_exec_root = os.path.join(build, "lit")
config.environment["PATH"] = os.pathsep.join(
    [os.path.join(build, "bin"), tools, "/usr/lib/llvm-22/bin", os.environ["PATH"]]
)
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"
# So that a test can expect its findings in the order of its lines.
config.environment["EVERYFLAG_ORDER"] = "place"
config.environment["GIT_CONFIG_GLOBAL"] = os.devnull
for role in "AUTHOR", "COMMITTER":
    config.environment[f"GIT_{role}_NAME"] = "test"
    config.environment[f"GIT_{role}_EMAIL"] = "test@example.com"
config.environment["XDG_CACHE_HOME"] = os.path.join(build, "lit", "cache")
config.environment["PATH"] += f":/usr/local/cuda/bin:/opt/rocm/bin:{build}/actionlint/bin"
for name in "ASAN_OPTIONS UBSAN_OPTIONS TSAN_OPTIONS NVCC_APPEND_FLAGS GLIBC_TUNABLES".split():
    if name in os.environ:
        config.environment[name] = os.environ[name]
cuda = ""
if nvcc := shutil.which("nvcc", path=config.environment["PATH"]):
    config.available_features.add("cuda")
    # The nvcc on PATH may be a script that starts the toolkit's own.
    steps = subprocess.run([nvcc, "--dryrun", "-E", "-x", "cu", os.devnull], capture_output=True)
    cuda = os.path.dirname(re.findall(r"_HERE_=(.*)", steps.stderr.decode())[0])
    if os.path.exists(os.path.join(cuda, "include/nvml.h")):
        config.available_features.add("nvml")
if shutil.which("hipcc", path=config.environment["PATH"]):
    config.available_features.add("hip")
for program in "actionlint", "dpkg-deb":
    if shutil.which(program, path=config.environment["PATH"]):
        config.available_features.add(program)
if shutil.which("chromedriver"):
    probe = subprocess.run([f"{programs}/python3", "-c", "import selenium"], capture_output=True)
    if probe.returncode == 0:
        config.available_features.add("browser")
config.substitutions += [
    # Writes the test's files into a fresh folder and goes there.
    ("%unpack", "rm -rf %t && split-file --leading-lines %s %t && cd %t"),
    # Makes the working folder a repository, and commits all that is in it.
    ("%commit", "git init -q . && git add -A && git commit -qm change"),
    # The expectations are all the findings that there are.
    ("%expect", "FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:"),
    # Runs a command, which has to end with this status.
    *((rf"%exits\({n}\)", f"""bash -c '"$@"; test $? = {n}' exits""") for n in (1, 2, 7, 139)),
    ("%nvcc", "env LIBRARY_PATH=%cuda/lib64/stubs nvcc -g -cudart shared"),
    ("%cuda", cuda),
    ("%pre-commit", f"env PRE_COMMIT_HOME=%t/.pre-commit {programs}/pre-commit"),
    ("%python", f"{programs}/python3"),
    ("%root", root),
    ("%build", build),
    # A sanitizer reserves terabytes of addresses.
    ("%cap", "true" if "sanitized" in params else "ulimit -v 2000000 -t 100"),
]
