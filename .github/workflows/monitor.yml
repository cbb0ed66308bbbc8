name: Monitor

on:
  schedule:
    # Off the hour, when GitHub delays and drops the most runs.
    - cron: "23 */4 * * *"
  workflow_dispatch:
    inputs:
      all:
        description: Visit every site, due or not
        type: boolean
      only:
        description: Only this category, or sites whose URL holds the text
      dry-run:
        description: Write and send nothing
        type: boolean

permissions: {}

jobs:
  monitor:
    runs-on: ubuntu-24.04
    timeout-minutes: 75
    permissions:
      contents: write
      issues: write
    concurrency:
      group: revisitor-writes
      cancel-in-progress: false
    steps:
      - uses: actions/checkout@v7
        with:
          # The branch's tip: a run that waited must see what the one before it pushed.
          ref: ${{ github.ref }}
      - name: Revisitor
        uses: ./
        with:
          all: ${{ inputs.all }}
          only: ${{ inputs.only }}
          dry-run: ${{ inputs.dry-run }}
        # Pass each ${NAME} that the watchlist uses, here and in triage.yml:
        # env:
        #   DISCORD_URGENT: ${{ secrets.DISCORD_URGENT }}
