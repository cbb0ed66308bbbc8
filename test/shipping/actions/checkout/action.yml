name: Stand-in for actions/checkout
description: Clones the test's remote, as deep as asked.
inputs:
  ref: { description: The branch, default: refs/heads/main }
  fetch-depth: { description: 0 for all history, default: "1" }
  persist-credentials: { description: Ignored }
runs:
  using: composite
  steps:
    - shell: bash
      env:
        REF: ${{ inputs.ref }}
        DEPTH: ${{ inputs.fetch-depth }}
      run: git clone -q $([ "$DEPTH" = 0 ] || echo "--depth=$DEPTH") --branch "${REF#refs/heads/}" "$TEST_REMOTE" .
