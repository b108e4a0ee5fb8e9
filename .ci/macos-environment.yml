# Its Clang compiles for macOS without Apple's SDK.
name: kiln-macos
channels:
  - conda-forge
dependencies:
  - zig=0.15.2
