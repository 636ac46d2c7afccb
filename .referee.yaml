# The tests run every toolchain, which takes long on a small machine.
timeout: 40m
