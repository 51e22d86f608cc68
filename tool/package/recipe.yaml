# The conda package, for rattler-build. It holds the release's tarball, which tool/package/run builds
# with conda-forge's compilers and names in these variables.
package:
  name: everyflag
  version: ${{ env.get("EVERYFLAG_VERSION") }}

source:
  path: ${{ env.get("EVERYFLAG_TARBALL") }}

build:
  number: 0
  # Both architectures' files go into one release, so their names have to differ.
  string: ${{ target_platform | replace("-", "_") }}_0
  script: cp -r bin lib share "$PREFIX"
  dynamic_linking:
    # The program finds its libraries from wherever it lies.
    binary_relocation: false

requirements:
  run:
    - __glibc >=2.28

tests:
  - script:
      - everyflag --version
      - everyflag simulate --gpus=1 -- true

about:
  summary: linter for the build configurations of CUDA and HIP projects
  license: Apache-2.0
  license_file: share/doc/everyflag/copyright
