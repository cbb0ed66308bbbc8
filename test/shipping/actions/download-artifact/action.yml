name: Stand-in for actions/download-artifact
description: Copies from the test's artifact folder.
inputs:
  pattern: { description: The artifacts }
  path: { description: Where to }
runs:
  using: composite
  steps:
    - shell: bash
      env:
        PATTERN: ${{ inputs.pattern }}
        TARGET: ${{ inputs.path }}
      run: mkdir -p "$TARGET" && cp -r "$TEST_ARTIFACTS"/$PATTERN "$TARGET"
