import { highestSeverity } from '../watchlist/severity.ts'
import { type Assessment, assess } from './assess.ts'
import { learnMasks } from './learn-masks.ts'
import type { Look } from './look.ts'
import { isInDoubt, type Masking, withoutMasks } from './masks.ts'
import type { Sight } from './scene.ts'

/** Judges two looks of one run, and believes one of them. */
export async function weighLooks(sight: Omit<Sight, 'look'>, first: Look, second: Look): Promise<Assessment> {
  if (first.state !== second.state) return believeOne(sight, first, second)
  const masking = await learnMasks(sight, first, second)
  const under = (some: Masking): Promise<Assessment> => believeOne({ ...sight, masking: some }, first, second)
  const assessment = await under(masking)
  // A text that is stored unseen is never news again, so a mask in doubt cannot wait for the next run.
  const doubted = assessment.storesPage ? masking.masks.filter((mask) => isInDoubt(mask, masking)) : []
  return doubted.length > 0 ? under(withoutMasks(masking, doubted)) : assessment
}

async function believeOne(sight: Omit<Sight, 'look'>, first: Look, second: Look): Promise<Assessment> {
  const alike = first.state === second.state
  const one = await assess({ ...sight, look: first, otherLook: alike ? second : undefined })
  const two = await assess({ ...sight, look: second, otherLook: alike ? first : undefined })
  if (!believesSecond(one, two)) return one
  const { judgement } = two
  const cancelled = one.judgement.story && !judgement.story
  const change = cancelled
    ? { ...judgement.change, quiet: 'a second look did not show the change' }
    : judgement.change
  return { ...two, judgement: { ...judgement, change, keptVisit: 1 } }
}

function believesSecond(one: Assessment, two: Assessment): boolean {
  const [first, second] = [one.scene, two.scene]
  // Kits show their payload once, so either look is enough.
  if (isHigh(one) || isHigh(two)) return (two.judgement.story?.rank ?? 0) > (one.judgement.story?.rank ?? 0)
  if (!first.seen || !second.seen) return second.seen
  const storedState = first.before?.features.state
  if (first.look.state !== second.look.state) return second.look.state === storedState
  const changed = ({ judgement, storesPage }: Assessment): boolean =>
    storesPage || judgement.story !== undefined
  return (changed(one) && !changed(two)) || (!!one.judgement.story && !two.judgement.story)
}

function isHigh({ judgement }: Assessment): boolean {
  return highestSeverity(judgement.findings) === 'high'
}
