import { type BlobWriter, openBlobWriter } from '../../archive/blobs.ts'
import { notesOf, readLedger } from '../../archive/ledger.ts'
import { readFeatures, readSnapshot } from '../../archive/site-files.ts'
import { setAside } from '../../report/run-report.ts'
import type { Tally } from '../../rules/judgement.ts'
import type { Site } from '../../watchlist/site.ts'
import type { Run } from './open-run.ts'
import { type Outcome, outcomeOf } from './outcome.ts'
import { versionOf } from './shortcut.ts'
import { readSpooled } from './spool.ts'
import type { Survey } from './survey.ts'

/** Brings a survey up to the archive's tip, so that a change which another run recorded is not alerted twice. */
export async function rejudge(run: Run, survey: Survey): Promise<Survey> {
  const { archive } = run
  if (survey.base === archive.tip) return survey
  const sites = new Map(run.sites.map((site) => [site.url, site]))
  const [ledger, versions] = await Promise.all([
    readLedger(archive),
    Promise.all(survey.outcomes.map(async ({ url }) => versionOf(await readFeatures(archive, url)))),
  ])
  const blobs = openBlobWriter(archive)
  const current: Survey = { ...survey, outcomes: [], discounted: [...survey.discounted] }

  for (const [index, outcome] of survey.outcomes.entries()) {
    const site = sites.get(outcome.url)
    let standing = versions[index] === outcome.version ? outcome : undefined
    if (!standing && site && outcome.alert) {
      standing = await judgeAgain(run, site, notesOf(ledger, site.url).tally ?? {}, survey.spool, blobs)
    }
    if (standing) current.outcomes.push(standing)
    else current.discounted.push(setAside(outcome.report, 'another run recorded this site meanwhile'))
  }
  await blobs.finish()
  return current
}

async function judgeAgain(
  run: Run,
  site: Site,
  tally: Tally,
  spool: string,
  blobs: BlobWriter,
): Promise<Outcome | undefined> {
  const [features, spooled] = await Promise.all([
    readFeatures(run.archive, site.url),
    readSpooled(spool, site.url),
  ])
  const judgement = await run.judge({
    site,
    tally,
    ...spooled,
    readStored: () => readSnapshot(run.archive, site.url),
  })
  // Against a later look, ours would read as the change undone. Only a high finding is worth that risk.
  const outdated = features !== undefined && spooled.visits.every(({ at }) => at < features.seenAt)
  if (outdated && !judgement.findings.some(({ severity }) => severity === 'high')) return undefined
  return outcomeOf({ site, version: versionOf(features), judgement, weeklyTurn: false, ...spooled }, blobs)
}
