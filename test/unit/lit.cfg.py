import os

import lit.formats

config = globals()["config"]
root = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))

config.name = "unit"
config.test_source_root = config.test_exec_root = os.path.join(root, "build")
config.test_format = lit.formats.GoogleTest("bin", "-tests")
