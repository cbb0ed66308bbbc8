/** Lowest first. An `info` finding is recorded and never alerts. */
export const SEVERITIES = ['info', 'low', 'medium', 'high'] as const
export type Severity = (typeof SEVERITIES)[number]

export function severityLevel(severity: Severity): number {
  return SEVERITIES.indexOf(severity)
}

export function highestSeverity(items: readonly { severity: Severity }[]): Severity | undefined {
  return SEVERITIES.findLast((severity) => items.some((item) => item.severity === severity))
}
