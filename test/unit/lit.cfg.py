import os

import lit.formats

config = globals()["config"]
root = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))

build = globals()["lit_config"].params.get("build", os.path.join(root, "build"))

config.name = "unit"
config.test_source_root = config.test_exec_root = os.path.join(build, "bin")
config.test_format = lit.formats.GoogleTest(".", "-tests")
