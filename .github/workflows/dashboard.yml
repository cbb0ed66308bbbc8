name: Dashboard

on:
  schedule:
    - cron: "47 5 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
        with:
          # All history, and the data branch if there is one.
          fetch-depth: 0
          persist-credentials: false
      - name: Revisitor
        uses: ./
        with:
          command: report
          out: dashboard
          token: ""
      - uses: actions/upload-artifact@v7
        with:
          name: dashboard
          path: dashboard
          retention-days: 7
      - if: vars.REVISITOR_PAGES == 'true'
        uses: actions/upload-pages-artifact@v5
        with:
          path: dashboard

  # A Pages site is PUBLIC, even from a private repository. It shows every site that you watch.
  # To publish all the same, set the repository variable REVISITOR_PAGES to true.
  publish:
    if: vars.REVISITOR_PAGES == 'true'
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v5
