import { FORMS, wasGlimpsed } from '../glimpses.ts'
import type { Scene } from '../scene.ts'
import type { Finding } from '../snapshot.ts'

/** `login-form` and `payment-form`, whatever the status. */
export function formFindings(scene: Scene): Finding[] {
  const { look, before } = scene
  if (!before || look.official) return []
  const earlier = before.official ? [] : [before.features.signals, before.signals]
  return FORMS.filter(({ signal }) => look.signals?.[signal] && !earlier.some((signals) => signals?.[signal]))
    .filter(({ rule }) => !wasGlimpsed(rule, scene))
    .map(({ rule, summary }) => ({ rule, severity: 'high', summary }))
}
