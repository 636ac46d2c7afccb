# The tests run five toolchains, which takes long on a small machine.
timeout: 40m
