import { RULE_NAMES } from '../watchlist/rule-names.ts'
import { severityLevel } from '../watchlist/severity.ts'
import { cloneFindings } from './findings/clone.ts'
import { conditionFindings } from './findings/condition.ts'
import { contentFindings, linkFindings, markupFindings, titleFindings } from './findings/content.ts'
import { finalUrlFindings } from './findings/final-url.ts'
import { formFindings } from './findings/forms.ts'
import {
  certificateFindings,
  dnsFindings,
  mailFindings,
  registrationFindings,
} from './findings/infrastructure.ts'
import { keywordFindings } from './findings/keywords.ts'
import { numberFindings } from './findings/number.ts'
import { scriptFindings } from './findings/script.ts'
import { selectorFindings } from './findings/selector-missing.ts'
import { stateFindings } from './findings/states.ts'
import { takedownFindings } from './findings/takedown.ts'
import type { Rule, Scene } from './scene.ts'
import type { Finding } from './snapshot.ts'

const RULES: Rule[] = [
  takedownFindings,
  stateFindings,
  cloneFindings,
  formFindings,
  keywordFindings,
  finalUrlFindings,
  conditionFindings,
  numberFindings,
  titleFindings,
  contentFindings,
  linkFindings,
  mailFindings,
  selectorFindings,
  scriptFindings,
  dnsFindings,
  registrationFindings,
  certificateFindings,
  markupFindings,
]

/** Any other rule gives `info` only for a baseline or an edit of the settings, which no severity may raise. */
const INFO_BY_DEFAULT = ['certificate', 'markup']

/** With the user's severities, most important first. `silenced` holds those that the user turned off. */
export function findingsOf(scene: Scene): { findings: Finding[]; silenced: Finding[] } {
  const findings: Finding[] = []
  const silenced: Finding[] = []
  for (const finding of RULES.flatMap((rule) => rule(scene))) {
    const chosen = scene.site.judging.rules[finding.rule] ?? finding.severity
    const fixed = finding.severity === 'info' && !INFO_BY_DEFAULT.includes(finding.rule)
    if (chosen === 'off') silenced.push(finding)
    else findings.push(fixed ? finding : { ...finding, severity: chosen })
  }
  findings.sort(
    (a, b) =>
      severityLevel(b.severity) - severityLevel(a.severity) ||
      RULE_NAMES.indexOf(a.rule) - RULE_NAMES.indexOf(b.rule),
  )
  return { findings, silenced }
}
