import type { Scene } from '../scene.ts'
import type { Features, Finding } from '../snapshot.ts'

/** Fires on crossing a bound, not for as long as the number stays beyond it. */
export function numberFindings(scene: Scene): Finding[] {
  const { above, below } = scene.site.judging.number ?? {}
  const { now, earlier } = valuesOf(scene)
  if (!scene.content || now === undefined) return []
  const from = startOf(scene)
  const crossed = (beyond: (value: number) => boolean): boolean =>
    beyond(now) && (earlier === undefined ? wasAbsent(scene) : !beyond(earlier))
  const was = earlier === undefined ? '' : `; it was ${earlier}`
  const reasons = [
    above !== undefined && crossed((value) => value > above) && `Rose above ${above} to ${now}${was}`,
    below !== undefined && crossed((value) => value < below) && `Fell below ${below} to ${now}${was}`,
    from !== undefined &&
      movedEnough(scene, from, now) &&
      `Moved from ${from} to ${now}${percentage(from, now)}`,
  ]
  const summary = reasons.find((reason) => reason !== false)
  return summary ? [{ rule: 'number', severity: 'medium', summary }] : []
}

/** Moves are measured from the last one reported, so that small steps add up. */
export function nextNumber(scene: Scene): Features['number'] {
  const name = scene.parts?.number?.name
  const { now } = valuesOf(scene)
  if (scene.site.judging.number?.change === undefined) return undefined
  if (name === undefined || now === undefined || scene.look.state !== 'live')
    return scene.before?.features.number
  const from = startOf(scene)
  return { of: name, from: from === undefined || movedEnough(scene, from, now) ? now : from }
}

function valuesOf({ parts }: Scene): { now?: number; earlier?: number } {
  const [now, earlier] = [parts?.number?.now, parts?.number?.earlier].map((value) =>
    value?.text ? Number(value.text) : undefined,
  )
  return { now, earlier }
}

/** The page had no number, as opposed to the setting being new. */
function wasAbsent({ parts, before }: Scene): boolean {
  return parts?.number?.earlier !== undefined || before?.pageState !== 'live'
}

function startOf(scene: Scene): number | undefined {
  const recorded = scene.before?.features.number
  if (recorded && recorded.of === scene.parts?.number?.name) return recorded.from
  return scene.before?.pageState === 'live' ? valuesOf(scene).earlier : undefined
}

function movedEnough({ site }: Scene, from: number, now: number): boolean {
  const change = site.judging.number?.change
  // The margin keeps a move of exactly the percentage from being lost to rounding.
  return change !== undefined && now !== from && Math.abs(now - from) >= Math.abs(from) * change - 1e-9
}

function percentage(from: number, now: number): string {
  if (from === 0) return ''
  return ` (${now > from ? '+' : ''}${Number((((now - from) / Math.abs(from)) * 100).toFixed(1))}%)`
}
