import type { Scene } from '../scene.ts'
import type { Finding } from '../snapshot.ts'

export function cloneFindings({ look, before, seen }: Scene): Finding[] {
  const copies = Object.entries(look.copies ?? {})
  const [url, reasons] = copies.find(([original]) => !before?.features.copies?.includes(original)) ?? []
  if (!seen || !reasons) return []
  const grounds = reasons.length > 0 ? ` (${reasons.join('; ')})` : ''
  return [{ rule: 'clone', severity: 'high', summary: `Copies ${url}${grounds}` }]
}
