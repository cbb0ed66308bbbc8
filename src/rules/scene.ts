import { couldNotSee } from '../page/page.ts'
import type { Site } from '../watchlist/site.ts'
import { type Before, withFormerExclusions } from './before.ts'
import { type Standing, standingsOf } from './conditions.ts'
import { becameScriptShell, type Content, compareContent } from './content.ts'
import type { Tally } from './judgement.ts'
import type { Look } from './look.ts'
import { dropMasks, type Masking } from './masks.ts'
import { listParts, type Part, type Parts, readParts } from './parts.ts'
import type { Finding } from './snapshot.ts'
import { isBackInDisguise, isStillServing, pageName, type TakedownStep, takedownStep } from './takedown.ts'
import { type Alternation, alternationOf } from './versions.ts'

export type Sight = {
  site: Site
  look: Look
  /** The run's other look, if it saw the site in the same state. */
  otherLook?: Look
  /** Absent at first sight. */
  before?: Before
  tally: Tally
  masking: Masking
  /** Only the findings' rules and summaries are wanted, so no story, regions or needless score. */
  brief?: boolean
}

/** One look beside the stored snapshot, with all the reading done, so that a rule only has to decide. */
export type Scene = Sight & {
  /** We were shown the site, or told definitely that it is not there. */
  seen: boolean
  /** The state is believed. Not being able to see takes three runs. */
  counts: boolean
  failures: number
  stillServing: boolean
  /** The site was down, and is live with the page that it had. */
  backAsBefore: boolean
  parts?: Parts
  /** The parts that should be on this page and are not. */
  missing: Part[]
  /** Absent when the page is not compared: a parked page's adverts and an error's wording are no news. */
  content?: Content
  alternation?: Alternation
  standings: Standing[]
  takedown?: TakedownStep
}

export type Rule = (scene: Scene) => Finding[]

export const FAILURES_THAT_COUNT = 3

export async function setScene(sight: Sight): Promise<Scene> {
  const { look, before, tally } = sight
  const seen = !couldNotSee(look.state)
  const failures = seen ? 0 : Math.min((tally.failures ?? 0) + 1, FAILURES_THAT_COUNT)
  const wasDown = before !== undefined && before.features.state !== 'live'
  const scene: Scene = {
    ...sight,
    seen,
    failures,
    counts: seen || !before || failures === FAILURES_THAT_COUNT || putUpBotWall(look, before),
    stillServing: isStillServing(look, before),
    backAsBefore:
      wasDown && look.state === 'live' && !!look.page && before.features.lastLive === pageName(look.page),
    missing: [],
    standings: [],
  }
  if (scene.counts || isBackInDisguise(scene)) scene.takedown = await takedownStep(scene)
  return seen ? { ...scene, ...(await readAgainstStored(scene)) } : scene
}

/** A wall on a dormant site guards something. A bare 403 or 429 from a parking firm only turns us away. */
export function putUpBotWall({ state, reason, status }: Look, { features }: Before): boolean {
  const wasLive = features.state === 'live' || (couldNotSee(features.state) && features.pageState === 'live')
  if (state !== 'blocked' || wasLive || features.state === 'blocked') return false
  return reason !== `status ${status}` || features.state === 'unresolved'
}

async function readAgainstStored(scene: Scene): Promise<Partial<Scene>> {
  const { look, before, tally, brief } = scene
  const { page, state } = look
  if (!page || look.official) return {}
  const site = withFormerExclusions(scene.site, before?.features)
  const samePlace = before?.page !== undefined && before.pageState === state
  const masking = samePlace ? scene.masking : dropMasks(scene.masking)
  const { masks } = masking
  const parts = await readParts(site, page, masks, before)
  const content =
    before?.page && isCompared(scene, before)
      ? await compareContent(
          { site, look, before, masks, selection: parts.selection, brief },
          before.page,
          page,
        )
      : undefined
  const step = { at: look.at, alternating: before?.features.alternating === true }
  const versioned = content && samePlace && !content.belowThreshold
  const absent = listParts(parts).filter(({ now, earlier }) => !now && (state === 'live' || earlier))
  return {
    masking,
    parts,
    content,
    missing: content && samePlace ? absent : [],
    alternation: versioned ? alternationOf({ ...content.versions, ...step }, tally.versions) : undefined,
    standings: await standingsOf({ site, page, live: state === 'live', parts, before, content }),
  }
}

function isCompared({ site, look, stillServing, backAsBefore, takedown }: Scene, before: Before): boolean {
  if (before.official || (backAsBefore && before.pageState !== 'live')) return false
  // What a marketplace recommends in place of a removed listing is no news.
  if (takedown?.proof && before.features.takedown?.goneSince) return false
  if (look.state === 'live' || stillServing) return true
  const { state } = look
  if (state !== before.pageState) return false
  if (state === 'placeholder' || site.reading.compare === 'exact') return true
  return state !== 'parked' && becameScriptShell(look, before)
}
