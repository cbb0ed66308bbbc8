# A pull request is untrusted: this job gets no secret and cannot write.
name: Watchlist

on:
  pull_request:
    paths: ["**.yml", "**.yaml", "**.txt", "!.github/**", "!snapshots/**"]

permissions:
  contents: read

jobs:
  review:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
        with:
          # The base, and the slice of history that changed rules are replayed on.
          # With snapshots on a data branch, set it to 0.
          fetch-depth: 200
          persist-credentials: false
      - name: Revisitor
        uses: ./
        with:
          command: review
          token: ""
