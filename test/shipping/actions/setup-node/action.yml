name: Stand-in for actions/setup-node
description: Checks that the Node on PATH is the one asked for.
inputs:
  node-version: { description: The major version }
  package-manager-cache: { description: Ignored }
runs:
  using: composite
  steps:
    - shell: bash
      env:
        WANTED: ${{ inputs.node-version }}
      run: node --version | grep "^v$WANTED\."
