# Tests that drive the built binary and real programs.
