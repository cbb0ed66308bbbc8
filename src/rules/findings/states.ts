import { couldNotSee } from '../../page/page.ts'
import type { Before } from '../before.ts'
import { FAILURES_THAT_COUNT, putUpBotWall, type Scene } from '../scene.ts'
import type { Finding } from '../snapshot.ts'

/** `went-live`, `went-down` and `state`. A site gets at most one of them in a run. */
export function stateFindings(scene: Scene): Finding[] {
  const { look, before, counts } = scene
  if (!before || !counts || look.official) return []
  const finding = wentLive(scene, before) ?? leftState(scene, before)
  return finding ? [finding] : []
}

function wentLive({ look, backAsBefore }: Scene, { features, official }: Before): Finding | undefined {
  const { state, reason, status } = look
  const became200 = status === 200 && features.status !== 200
  const was = official ? 'a redirect to an official site' : features.state
  if (state === 'live' && was !== 'live') {
    const summary = backAsBefore
      ? `Live again with the page it had; it was ${was}`
      : `Went live; it was ${was}`
    return { rule: 'went-live', severity: 'high', summary }
  }
  if (state === 'live' && became200) {
    return { rule: 'went-live', severity: 'high', summary: `Answers 200; it answered ${features.status}` }
  }
  if ((state === 'parked' || state === 'placeholder') && became200) {
    return {
      rule: 'went-live',
      severity: 'low',
      summary: `Answers 200, but is only ${state} (${reason}); it was ${was}`,
    }
  }
  return undefined
}

function leftState({ look, seen, stillServing }: Scene, before: Before): Finding | undefined {
  const { state, reason } = look
  const was = before.features.state
  if (putUpBotWall(look, before)) {
    return { rule: 'state', severity: 'medium', summary: `Put up a wall (${reason}); it was ${was}` }
  }
  if (stillServing && !before.features.stillServing) {
    const summary = `Claims to be ${state} (${reason}), but serves the page that it had when live`
    return { rule: 'state', severity: was === 'live' ? 'low' : 'medium', summary }
  }
  if (state === was || (couldNotSee(state) && couldNotSee(was))) return undefined
  const now = seen ? `${state} (${reason})` : `${state} for ${FAILURES_THAT_COUNT} runs (${reason})`
  return was === 'live' && state !== 'blocked'
    ? { rule: 'went-down', severity: 'low', summary: `Went down: ${now}` }
    : { rule: 'state', severity: 'low', summary: `Now ${now}; it was ${was}` }
}
