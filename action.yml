name: everyflag
description: Lints all build configurations of a CUDA or HIP project, or plans and builds its matrix.
inputs:
  command:
    description: check, plan, cell or merge
    default: check
  path:
    description: The project's folder.
    default: '.'
  arguments:
    description: More flags, with white space between them. Give plan and cell the same pins.
    default: ''
  since:
    description: >-
      For check, a commit that the checkout has. Only what the changes since then cause is reported.
    default: ''
  cell:
    description: For cell, the id from the plan. Its report goes to everyflag-parts, where merge looks.
    default: ''
outputs:
  matrix:
    description: From plan, the value for strategy.matrix.
    value: ${{ steps.run.outputs.matrix }}
  any:
    description: From plan, whether there is a cell to build.
    value: ${{ steps.run.outputs.any }}
runs:
  using: composite
  steps:
    - id: run
      shell: bash
      env:
        COMMAND: ${{ inputs.command }}
        PROJECT: ${{ inputs.path }}
        ARGUMENTS: ${{ inputs.arguments }}
        SINCE: ${{ inputs.since }}
        CELL: ${{ inputs.cell }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
      run: '"$GITHUB_ACTION_PATH/tool/action"'
