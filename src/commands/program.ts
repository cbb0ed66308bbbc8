import { Command, InvalidArgumentError, Option } from 'commander'
import type { Context, ExitCode } from './context.ts'

type Perform = (options: never, context: Context) => Promise<ExitCode>

/** Every command, flag and example. A command's code is loaded only when it is called. */
export function buildProgram(version: string, context: Context, finish: (code: ExitCode) => void): Command {
  const program = new Command('revisitor')
    .description('Watches web pages, keeps what it saw in git, and tells you when a change matters.')
    .version(version)
    .exitOverride()
    .showHelpAfterError('Add --help for the flags and an example.')
    .addHelpText('after', '\nExample:\n  revisitor init && revisitor add example.com && revisitor run')

  function define(
    usage: string,
    description: string,
    example: string,
    load: () => Promise<Perform>,
  ): Command {
    const command = program.command(usage).description(description)
    if (command.name() !== 'init')
      command.option('--watchlist <file>', 'read this file instead of watchlist.yml')
    return command.addHelpText('after', `\nExample:\n  revisitor ${example}`).action(async () => {
      const named = command.registeredArguments.map((argument, index) => [
        argument.name(),
        command.processedArgs[index],
      ])
      finish(
        await (await load())(
          { ...command.opts<Record<string, unknown>>(), ...Object.fromEntries(named) } as never,
          context,
        ),
      )
    })
  }

  defineMonitoring(define)
  defineUpkeep(define)
  defineEnquiries(define)
  return program
}

type Define = (usage: string, description: string, example: string, load: () => Promise<Perform>) => Command

const only = (): Option =>
  new Option('--only <text>', 'only this category, or sites whose URL holds the text')
const json = (): Option => new Option('--json', 'print JSON, and nothing else, on stdout')
const push = (): Option => new Option('--push', 'push the commits')
const dryRun = (): Option => new Option('--dry-run', 'write and send nothing')
const since = (): Option => new Option('--since <when>', 'a date, or a span such as 7d')
const results = (): Option =>
  new Option('--results <folder>', "where shards' results go (default: revisitor-results)")
const category = (): Option => new Option('--category <name>', 'put the sites in this category')

function wholeNumber(text: string): number {
  if (!/^\d{1,2}$/.test(text)) throw new InvalidArgumentError('Give a whole number under 100.')
  return Number(text)
}

function defineMonitoring(define: Define): void {
  define(
    'run',
    'visit the sites that are due, commit snapshots and alert',
    'run --all --only lookalikes',
    async () => (await import('./run.ts')).runCommand,
  )
    .option('--all', 'visit every site, due or not')
    .addOption(only())
    .addOption(push())
    .addOption(dryRun())
    .addOption(json())
    .option('--shard <i/n>', 'visit one share of the sites, and save the results for "merge"')
    .addOption(results())
    .option('--workers <count>', 'threads that read pages (default: one a core, up to 4)', wholeNumber)
  define(
    'merge',
    "commit the shards' results as one run, and alert",
    'merge --results results --push',
    async () => (await import('./merge.ts')).mergeCommand,
  )
    .addOption(results())
    .addOption(push())
    .addOption(dryRun())
    .addOption(json())
  define(
    'preview <url>',
    'show what would be stored, masked and compared',
    'preview https://example.com --select main',
    async () => (await import('./preview.ts')).previewCommand,
  )
    .option('--select <selector>', 'compare only what this picks')
    .addOption(json())
  define(
    'notify [channel]',
    'send a test message to every channel, or to one',
    'notify --test',
    async () => (await import('./notify.ts')).notifyCommand,
  ).requiredOption('--test', 'send the test message')
  define(
    'doctor',
    'check git, the remote, the token, channels and the browser',
    'doctor',
    async () => (await import('./doctor.ts')).doctorCommand,
  )
}

function defineUpkeep(define: Define): void {
  define(
    'init',
    'set up a repository with a watchlist and workflows',
    'init --action my-org/revisitor@main',
    async () => (await import('./init.ts')).initCommand,
  )
    .option('--action <owner/repo@ref>', 'where the workflows get Revisitor from')
    .option('--sharded', 'add the workflow that runs in shards')
  define(
    'validate',
    'check the watchlist',
    'validate --watchlist clients/acme.yml',
    async () => (await import('./validate.ts')).validateCommand,
  )
  define(
    'add <sites...>',
    'append sites to the watchlist',
    "add 'acme-outlet[.]example' --category lookalikes",
    async () => (await import('./add.ts')).addCommand,
  )
    .addOption(category())
    .option('--note <text>', 'shown in issues and reports')
  define(
    'import <file>',
    'add sites from a list, CSV, dnstwist or urlwatch file',
    'import domains.csv --category lookalikes',
    async () => (await import('./import.ts')).importCommand,
  )
    .addOption(category())
    .option('--column <name>', 'the column that holds the sites')
    .addOption(dryRun())
  define(
    'review',
    "summarise a pull request's changes to the watchlist",
    'review --base origin/main',
    async () => (await import('./review.ts')).reviewCommand,
  ).requiredOption('--base <ref>', 'the commit to compare with')
  define(
    'prune',
    'remove the folders of sites that are no longer listed',
    'prune --dry-run',
    async () => (await import('./prune.ts')).pruneCommand,
  )
    .addOption(push())
    .addOption(dryRun())
}

function defineEnquiries(define: Define): void {
  define(
    'history <site>',
    "list a site's stored versions",
    'history acme-outlet',
    async () => (await import('./history.ts')).historyCommand,
  ).addOption(json())
  define(
    'diff <site>',
    "show a site's last change, or the one between two points",
    'diff acme-outlet --from 2026-12-01',
    async () => (await import('./diff.ts')).diffCommand,
  )
    .option('--from <when>', 'a date, a time, a span such as 7d, or a commit')
    .option('--to <when>', 'as --from')
    .option('--markup', 'compare the HTML instead of the text')
    .option('--whole-page', 'leave out select, remove, ignore and masks')
  define(
    'search <text>',
    'find the sites that ever showed a text',
    'search "free shipping"',
    async () => (await import('./search.ts')).searchCommand,
  )
    .addOption(only())
    .addOption(json())
  define(
    'replay',
    "run today's watchlist over stored history",
    'replay --since 30d',
    async () => (await import('./replay.ts')).replayCommand,
  )
    .addOption(since())
    .addOption(only())
    .addOption(json())
  define(
    'report',
    'write the dashboard and sites.csv',
    'report --out dashboard --only client-a --since 7d',
    async () => (await import('./report.ts')).reportCommand,
  )
    .requiredOption('--out <folder>', 'where to write')
    .option('--title <text>', "the report's heading")
    .addOption(only())
    .addOption(since())
  define(
    'evidence <site>',
    "write a zip of a site's evidence",
    'evidence acme-outlet --out case-114.zip',
    async () => (await import('./evidence.ts')).evidenceCommand,
  ).option('--out <file>', 'the zip to write')
}
