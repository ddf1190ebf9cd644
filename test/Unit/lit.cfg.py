"""GoogleTest executables, whose names end in Tests."""

import lit.formats

config.name = "acc2cuda-unit"
config.test_source_root = config.test_exec_root
config.test_format = lit.formats.GoogleTest(".", "Tests")
