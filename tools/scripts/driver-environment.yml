# Mesa's software driver, for a machine that has no other.
name: kiln-driver
channels:
  - conda-forge
dependencies:
  - mesa-llvmpipe=26.2.3
