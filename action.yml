name: bugborn
description: Install bugborn, and check the Fixes tags of a pull request or a push
inputs:
  check:
    description: Whether to run the check. With false, bugborn is only put on the PATH
    default: 'true'
  options:
    description: Options for bugborn check, between spaces
    default: --propose
  range:
    description: The commits to check. By default those of the pull request or the push
    default: ''
  wheel:
    description: The path or URL of a wheel from make wheel. By default one is built, and cached
    default: ''
runs:
  using: composite
  steps:
    - id: source
      if: inputs.wheel == ''
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action" key'
    - if: inputs.wheel == ''
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/bugborn/dist
        key: bugborn-wheel-${{ steps.source.outputs.key }}
    - shell: bash
      env:
        WHEEL: ${{ inputs.wheel }}
      run: '"$GITHUB_ACTION_PATH/scripts/action" install'
    - uses: actions/cache@v4
      with:
        path: ~/.cache/bugborn
        key: bugborn-history-${{ github.sha }}
        restore-keys: bugborn-history-
    - if: inputs.check == 'true'
      shell: bash
      env:
        OPTIONS: ${{ inputs.options }}
        RANGE: ${{ inputs.range }}
        BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
      run: '"$GITHUB_ACTION_PATH/scripts/action" check'
