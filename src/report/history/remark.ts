import type { Change, Features } from '../../rules/snapshot.ts'

const STORED_FOR: Partial<Record<Change['kind'], string>> = {
  state: 'its state changed',
  signals: 'its DNS, certificate, forms or other facts changed',
  settings: 'stored again after a change of settings',
  noise: 'only noise changed',
}

/** Why a version is there, where its findings do not say. */
export function remarkOn({ change, takedown }: Features, before?: Features): string | undefined {
  if (change.kind === 'baseline') return 'first sight'
  if (takedown && takedown.requested !== before?.takedown?.requested) return 'takedown requested'
  if (change.quiet) return `no alert: ${change.quiet}`
  if (change.findings.length > 0) return undefined
  return STORED_FOR[change.kind] ?? `stored for its ${change.kind}`
}
