import { listParts } from '../parts.ts'
import type { Scene } from '../scene.ts'
import type { Finding } from '../snapshot.ts'
import { listed } from '../wording.ts'

export function selectorFindings({ look, before, parts, missing }: Scene): Finding[] {
  // First sight is a baseline. If the selector is still missing on the next run, that one alerts.
  const unmatched = before
    ? missing.filter(({ name }) => !before.features.missing?.[name])
    : (parts && look.state === 'live' ? listParts(parts) : []).filter(({ now }) => !now)
  if (unmatched.length === 0) return []
  const summary = `Nothing on the page matches ${listed(unmatched.map(({ name }) => name))}`
  return [{ rule: 'selector-missing', severity: before ? 'medium' : 'info', summary }]
}
