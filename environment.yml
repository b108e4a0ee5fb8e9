# The pinned stack: the exact compiler and libraries behind kiln's figures and byte-for-byte builds.
name: kiln
channels:
  - conda-forge
dependencies:
  - gxx_linux-64=16.2.0
  - sysroot_linux-64=2.34
  - cmake=4.4.4
  - ninja=1.13.2
  - ccache=4.14
  - pkg-config=0.29.2
  - assimp=6.0.5
  - meshoptimizer=1.0.1
  - flatbuffers=25.12.19
  - cli11=2.7.2
  - fmt=12.1.0
  - libpng=1.6.59
  - libjpeg-turbo=3.2.0
  - glm=1.0.3
  - cpp-expected=1.3.1
  - xxhash=0.8.3
  - zlib=1.3.2
  - zstd=1.5.7
  - libcurl=8.23.0
  - fast_float=8.1.0
  - libutf8proc=2.11.3
  - tbb-devel=2023.1.0
  - tomlplusplus=3.3.0
  - nlohmann_json=3.12.0
  - gtest=1.17.0
  - gmock=1.17.0
  - rapidcheck=2023.4.13
  - benchmark=1.9.5
