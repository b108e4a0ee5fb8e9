# What the farm driver's tests run on, what checks its code, and what runs the glTF validator.
name: kiln-python
channels:
  - conda-forge
dependencies:
  - python=3.11
  - distributed=2026.8.0
  - pytest=9.1.1
  - ruff=0.16.9
  - mypy=2.3.0
  - nodejs=24
