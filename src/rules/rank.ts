import type { RuleName } from '../watchlist/rule-names.ts'
import { highestSeverity, type Severity, severityLevel } from '../watchlist/severity.ts'

const PER_SEVERITY = 1000
const POINTS: Record<Severity, number> = { info: 0, low: 2, medium: 10, high: 50 }
const EXTRA_POINTS: Partial<Record<RuleName, number>> = {
  'takedown-relapse': 100,
  clone: 50,
  'login-form': 40,
  'payment-form': 40,
  'already-live': 20,
  'keyword-appeared': 10,
  mail: 10,
}

/** Severity first, then what the findings add up to. `standing` is for what the page showed already. */
export function rankOf(findings: readonly { rule: RuleName; severity: Severity }[], standing = 0): number {
  const points = findings
    .filter(({ severity }) => severity !== 'info')
    .reduce((sum, { rule, severity }) => sum + POINTS[severity] + (EXTRA_POINTS[rule] ?? 0), standing)
  return (
    severityLevel(highestSeverity(findings) ?? 'info') * PER_SEVERITY + Math.min(points, PER_SEVERITY - 1)
  )
}
