# The compiler for WebAssembly, with Node.
name: kiln-web
channels:
  - conda-forge
dependencies:
  - emscripten=4.0.9
