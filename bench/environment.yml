# The tools and packages that the published figures depend on. scripts/bench installs them.
channels:
  - conda-forge
dependencies:
  - glslang=16.6.0
  - mesa-lavapipe=26.2.3
  - shaderc=2026.3
  - spirv-tools=2026.4
  - time=1.10
