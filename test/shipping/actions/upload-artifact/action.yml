name: Stand-in for actions/upload-artifact
description: Copies to the test's artifact folder.
inputs:
  name: { description: The artifact }
  path: { description: A file or folder }
  retention-days: { description: Ignored }
  overwrite: { description: Ignored }
runs:
  using: composite
  steps:
    - shell: bash
      env:
        NAME: ${{ inputs.name }}
        SOURCE: ${{ inputs.path }}
      run: mkdir -p "$TEST_ARTIFACTS/$NAME" && cp -r "$SOURCE" "$TEST_ARTIFACTS/$NAME"
