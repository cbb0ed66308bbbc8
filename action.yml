name: Revisitor
description: Visits the sites in a watchlist, commits snapshots, and opens an issue when a change matters.
branding: { icon: eye, color: blue }

inputs:
  token:
    description: Writes the issues. Empty turns issues off. The push uses the checkout's own credentials.
    default: ${{ github.token }}
  watchlist:
    description: The watchlist file. Default watchlist.yml.
  only:
    description: Only this category, or sites whose URL holds the text.
  all:
    description: true visits every site, due or not.
  dry-run:
    description: true writes and sends nothing.
  command:
    description: run (the default), merge, review or report.
  shard:
    description: For run. i/n visits one share of the sites and saves the results for merge.
  results:
    description: For run and merge. The folder of the shards' results. Default revisitor-results.
  base:
    description: For review. The commit to compare the watchlist with. Default HEAD^1.
  out:
    description: For report. The folder to write. Default dashboard.
  since:
    description: For report. A date, or a span such as 7d.

outputs:
  visited:
    description: How many sites were visited.
    value: ${{ steps.revisitor.outputs.visited }}
  not-visited:
    description: How many sites were due and not visited.
    value: ${{ steps.revisitor.outputs.not-visited }}
  alerts:
    description: How many sites alerted.
    value: ${{ steps.revisitor.outputs.alerts }}
  high:
    description: How many of those alerts are of high severity.
    value: ${{ steps.revisitor.outputs.high }}
  commit:
    description: The commit that holds this run's snapshots. Empty if there is none.
    value: ${{ steps.revisitor.outputs.commit }}
  report:
    description: The path of the run report, in JSON.
    value: ${{ steps.revisitor.outputs.report }}

runs:
  using: composite
  steps:
    - uses: actions/setup-node@v7
      with:
        node-version: 24
        package-manager-cache: false
    - name: Install Revisitor's dependencies
      shell: bash
      working-directory: ${{ github.action_path }}
      run: npm ci --omit=dev --ignore-scripts --no-audit --loglevel=error
    - name: Run Revisitor
      id: revisitor
      shell: bash
      # exec, so that a cancelled job's signal reaches Revisitor and it commits what it has.
      # The flag keeps the young heap at Node 20's size: Node 24 lets it grow by 100 MB more.
      run: exec node --max-semi-space-size=16 "$REVISITOR_HOME/src/action.ts"
      env:
        REVISITOR_HOME: ${{ github.action_path }}
        INPUT_TOKEN: ${{ inputs.token }}
        INPUT_WATCHLIST: ${{ inputs.watchlist }}
        INPUT_ONLY: ${{ inputs.only }}
        INPUT_ALL: ${{ inputs.all }}
        INPUT_DRY-RUN: ${{ inputs.dry-run }}
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_RESULTS: ${{ inputs.results }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_OUT: ${{ inputs.out }}
        INPUT_SINCE: ${{ inputs.since }}
    - name: Keep the commits that could not be pushed
      if: ${{ always() && steps.revisitor.outputs.bundle != '' }}
      uses: actions/upload-artifact@v7
      with:
        name: revisitor-unpushed-${{ github.job }}-${{ github.run_attempt }}
        path: ${{ steps.revisitor.outputs.bundle }}
