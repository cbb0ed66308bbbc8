name: CI

# Only Revisitor's own code starts it, so snapshots and watchlists in a copy of the template cost no minutes.
on:
  push:
    branches: [main]
    paths:
      [
        "src/**",
        "test/**",
        "bench/**",
        "docs/**",
        ".ci/**",
        ".github/workflows/**",
        "action.yml",
        "*.json",
        "*.ts",
      ]
  pull_request:
    paths:
      [
        "src/**",
        "test/**",
        "bench/**",
        "docs/**",
        ".ci/**",
        ".github/workflows/**",
        "action.yml",
        "*.json",
        "*.ts",
      ]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 20
      - run: bash .ci/run
