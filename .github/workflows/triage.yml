# Makes commands in comments prompt. Every run reads them, so one that GitHub drops loses nothing.
name: Triage

on:
  issue_comment:
    types: [created]

permissions: {}

jobs:
  triage:
    # This only saves minutes. Revisitor itself checks who may give a command.
    if: >-
      !github.event.issue.pull_request &&
      contains(github.event.issue.labels.*.name, 'revisitor') &&
      github.event.comment.user.type != 'Bot' &&
      github.event.comment.author_association != 'NONE'
    runs-on: ubuntu-24.04
    timeout-minutes: 75
    permissions:
      contents: write
      issues: write
    # It may take the place of a waiting monitor run, so it also visits whatever is due.
    concurrency:
      group: revisitor-writes
      cancel-in-progress: false
    steps:
      - uses: actions/checkout@v7
        with:
          ref: ${{ github.ref }}
      - name: Revisitor
        uses: ./
        # Pass the same secrets as in monitor.yml:
        # env:
        #   DISCORD_URGENT: ${{ secrets.DISCORD_URGENT }}
