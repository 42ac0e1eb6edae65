# The platform and its compiler, from this checkout and conda-forge's packages:
#   rattler-build build --recipe packaging/conda --channel conda-forge --output-dir build/conda
context:
  llvm: "22"
  gcc: "14"
  glibc: "2.28"

package:
  name: tandem-opencl
  version: 0.1.0

source:
  path: ../..

build:
  skip: not linux
  script:
    - >-
      cmake -S . -B build -G Ninja -DCMAKE_BUILD_TYPE=Release "-DCMAKE_CXX_FLAGS_RELEASE=-O2 -DNDEBUG"
      -DCMAKE_C_COMPILER="$BUILD_PREFIX/bin/clang" -DCMAKE_CXX_COMPILER="$BUILD_PREFIX/bin/clang++"
      -DCMAKE_LINKER_TYPE=LLD -DCMAKE_CXX_SCAN_FOR_MODULES=OFF
      -DCMAKE_PREFIX_PATH="$PREFIX" -DCMAKE_INSTALL_PREFIX="$PREFIX" "-DCMAKE_CXX_FLAGS=-isystem $PREFIX/include"
      -DTANDEM_LLVM_CONFIG="$PREFIX/bin/llvm-config" -DTANDEM_HOST_PROGRAMS=OFF -DTANDEM_SIMULATOR=OFF
    - cmake --build build --parallel "$CPU_COUNT"
    - for part in runtime compiler dev; do cmake --install build --strip --component "$part"; done

requirements:
  build:
    - clangxx ${{ llvm }}.*
    - lld ${{ llvm }}.*
    - libgcc-devel_${{ target_platform }} ${{ gcc }}.*
    - libstdcxx-devel_${{ target_platform }} ${{ gcc }}.*
    - sysroot_${{ target_platform }} ${{ glibc }}.*
    - cmake >=3.29
    - ninja
    - pkg-config
  host:
    - clangdev ${{ llvm }}.*
    - llvmdev ${{ llvm }}.*
    - cli11
    - fmt
    - libhwloc
    - libxml2-devel
    - opencl-headers
    - rapidjson
    - spirv-headers
    - spirv-tools
    - xxhash
    - zlib
    - zstd
  run:
    - libgcc >=${{ gcc }}
    - libstdcxx >=${{ gcc }}
    - ocl-icd
  # These are compiled in.
  ignore_run_exports:
    from_package: [clangdev, llvmdev, cli11, spirv-headers, xxhash]

tests:
  - requirements:
      run: [pyopencl]
    files:
      source: [tests/kernels/]
    script:
      - tandem-cc --version
      - python -c "import pyopencl; assert [each.name for each in pyopencl.get_platforms()] == ['Tandem']"
      - python tests/kernels/random_kernels.py 0 50

about:
  summary: OpenCL for CPUs and a Zedboard's FPGA
  license: MIT AND Apache-2.0 WITH LLVM-exception
  license_file: [LICENSE, NOTICES.md]
