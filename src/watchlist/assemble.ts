import { expandChannel } from './channels.ts'
import { type Entries, entriesOfYaml } from './entries.ts'
import { Outline } from './outline.ts'
import { checkAt, type Fault, type Place, positionOf } from './place.ts'
import { quote } from './problem.ts'
import { linkTopLevel } from './references.ts'
import { type TopLevel, topLevel } from './schema/top-level.ts'
import { SiteList } from './site-list.ts'
import { LARGEST_FILE, TOO_LARGE } from './text-file.ts'
import { problemOf, type Variables } from './variables.ts'
import type { Channel, LoadedWatchlist, Problem } from './watchlist.ts'
import { isMapping, parseYamlFile } from './yaml-file.ts'

/** The watchlist's own file, with everything but its sites checked. */
type MainFile = { top: TopLevel; root: Place }

export function checkMainFile(name: string, text: string): MainFile | { problems: Problem[] } {
  const unusable = (message: string) => ({ problems: fatal([{ file: name, line: 1, column: 1, message }]) })
  if (text.length > LARGEST_FILE) return unusable(`the file ${TOO_LARGE}`)
  const file = parseYamlFile(name, text)
  if ('message' in file) return { problems: [file] }
  if (!isMapping(file.value)) {
    return unusable(
      'a watchlist starts with the line "sites:", and then has a line like "  - example.com" per site',
    )
  }
  const root = { file, node: Outline.ROOT }
  const checked = checkAt(root, topLevel, file.value)
  const faults = 'faults' in checked ? checked.faults : linkTopLevel(checked.value, root)
  if ('value' in checked && faults.length === 0) return { top: checked.value, root }
  const ofEntries = entriesOfYaml(file).faults.map((fault): Problem => ({ ...fault, level: 'error' }))
  return { problems: inOrder([...fatal(faults), ...ofEntries], name) }
}

/** `included` holds the entries of each file that `include` names, in its order. */
export function assemble(
  { top, root }: MainFile,
  included: Entries[],
  variables?: Variables,
): LoadedWatchlist {
  const list = new SiteList(top, variables)
  list.add(entriesOfYaml(root.file))
  for (const [index, entries] of included.entries()) list.add(entries, top.include[index])
  for (const [name, { official }] of Object.entries(top.brands)) {
    for (const [index, site] of official.entries()) {
      list.addOfficial(site, positionOf(root, ['brands', name, 'official', index]))
    }
  }
  const { problems, sites } = list
  for (const [index, { entries, faults }] of included.entries()) {
    const message = 'include: this file lists no site; if a feed writes it, check the feed'
    if (entries.length + faults.length === 0)
      problems.push({ ...positionOf(root, ['include', index]), level: 'warning', message })
  }
  const channels: Record<string, Channel> = {}
  for (const [name, written] of Object.entries(top.channels)) {
    const { channel, fault } = expandChannel(written, variables)
    channels[name] = channel
    if (!fault) continue
    const message = `channel ${quote(name)}: ${fault.message}`
    problems.push({ ...problemOf(fault, positionOf(root, ['channels', name])), message, channel: name })
  }
  const { branch, network, issues } = top
  const secrets = variables?.secrets ?? {}
  return {
    watchlist: { branch, network, channels, maxNewIssues: issues.maxNew, sites, secrets },
    problems: inOrder(problems, positionOf(root).file),
  }
}

function fatal(faults: Fault[]): Problem[] {
  return faults.map((fault) => ({ ...fault, level: 'fatal' }))
}

function inOrder(problems: Problem[], mainFile: string): Problem[] {
  const files = [...new Set([mainFile, ...problems.map(({ file }) => file)])]
  return problems.sort(
    (a, b) => files.indexOf(a.file) - files.indexOf(b.file) || a.line - b.line || a.column - b.column,
  )
}
