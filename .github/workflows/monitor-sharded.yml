# For lists that one job cannot finish. To switch, move the schedule here from monitor.yml.
name: Monitor in shards

on:
  workflow_dispatch:
    inputs:
      all:
        description: Visit every site, due or not
        type: boolean

permissions: {}

jobs:
  visit:
    runs-on: ubuntu-24.04
    timeout-minutes: 75
    permissions:
      contents: read
      issues: read
    strategy:
      fail-fast: false
      matrix:
        # For another number of shards, change this list and the "/4" below.
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v7
        with:
          ref: ${{ github.ref }}
      - name: Revisitor
        uses: ./
        with:
          shard: ${{ matrix.shard }}/4
          all: ${{ inputs.all }}
        # Pass the secrets that the watchlist uses, here and in the merge job.
      - if: always()
        uses: actions/upload-artifact@v7
        with:
          name: results-${{ matrix.shard }}
          path: revisitor-results
          retention-days: 1
          overwrite: true

  merge:
    needs: visit
    # A lost shard must not cost the others their alerts.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    permissions:
      contents: write
      issues: write
    concurrency:
      group: revisitor-writes
      cancel-in-progress: false
    steps:
      - uses: actions/checkout@v7
        with:
          ref: ${{ github.ref }}
      - uses: actions/download-artifact@v8
        with:
          pattern: results-*
          path: revisitor-results
      - name: Revisitor
        uses: ./
        with:
          command: merge
