# The formatter and the linter, pinned because their verdicts change between versions.
name: kiln-lint
channels:
  - conda-forge
dependencies:
  - clang-tools=22.1.0
  - clangxx=22.1.0
