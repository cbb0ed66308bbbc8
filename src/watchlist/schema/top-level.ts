import * as z from 'zod'
import { isMapping } from '../yaml-file.ts'
import { addressRange, officialSite, rdapServer, resolver } from './addresses.ts'
import { channel } from './channels.ts'
import { includeEntry, settings, settingsShape } from './settings.ts'
import { listOf, mapping, named, scalar } from './shapes.ts'
import { atCommas, duration, flag, keywords, refuse, STRING, text, wholeNumber } from './values.ts'

const DAY_MS = 86_400_000
/** What `git check-ref-format --branch` refuses. */
const BAD_BRANCH = /[\p{Cc} ~^:?*[\\]|\.\.|@\{|\/\/|^[-/.]|\/\.|[/.]$|\.lock(?:\/|$)|^(?:@|HEAD)$/u

const branch = scalar(
  (typed) => (BAD_BRANCH.test(typed) ? refuse(typed, 'is not a branch name; write it like data') : typed),
  STRING,
)

const network = mapping({
  timeout: duration(1, DAY_MS).prefault('20s').describe('For one whole visit, body included.'),
  pace: duration(0, DAY_MS).prefault('5s').describe('Between visits to one host; 0s turns it off.'),
  concurrency: wholeNumber(1, 4096).prefault(128).describe('The most visits at once.'),
  perAddress: wholeNumber(1, 4096).prefault(32).describe('The most connections to one address at once.'),
  budget: duration(1, 7 * DAY_MS)
    .prefault('50m')
    .describe('How long a run may spend visiting.'),
  dns: listOf(resolver, atCommas)
    .prefault([])
    .describe("Resolvers for every look-up; by default, the system's."),
  allow: listOf(addressRange, atCommas)
    .prefault([])
    .describe('Private ranges that names and redirects may lead to.'),
  rdap: rdapServer.prefault(true).describe("false, or a server's base URL; by default, IANA's bootstrap."),
  browser: text.optional().describe('The path of Chrome or Chromium; by default, the one on PATH.'),
})

const brand = mapping({
  terms: keywords
    .optional()
    .describe("What counts as a mention, also inside words; by default, the brand's name."),
  official: listOf(officialSite).prefault([]).describe("The brand's own sites, to tell copies by."),
})

const issues = z
  .preprocess(
    (written) => (isMapping(written) ? written : { enabled: written }),
    mapping({
      enabled: flag.optional().describe('false opens no issues, unless a category or site asks for them.'),
      maxNew: wholeNumber(0, 1000)
        .prefault(25)
        .describe('The most new issues in one run; the rest go in a digest.'),
    }),
  )
  .meta({ orType: 'boolean' })

/** Entries are checked one by one, so that a bad one costs only itself. */
export const uncheckedSites = z.unknown().optional().describe('What to watch.')

export const topLevel = mapping({
  branch: branch.optional().describe('The branch that keeps the snapshots; by default, the current one.'),
  defaults: settings.optional().describe('Settings for every site.'),
  network: network.prefault({}).describe('Time limits, pacing and name resolution.'),
  channels: named(channel).prefault({}).describe('Where alerts go, besides issues.'),
  categories: named(settings).prefault({}).describe('Named settings that sites share.'),
  brands: named(brand).prefault({}).describe('The brands to protect.'),
  rules: settingsShape.rules,
  defang: settingsShape.defang,
  issues: issues.prefault({}).describe('Limits on issues.'),
  include: listOf(includeEntry).prefault([]).describe('Further files of sites.'),
  sites: uncheckedSites,
})

export type TopLevel = z.output<typeof topLevel>

export const includedFile = mapping({ sites: uncheckedSites })
