import type { Scene } from '../scene.ts'
import type { Finding } from '../snapshot.ts'
import { listed, shortened } from '../wording.ts'

const SHOWN_CHARACTERS = 1000

export function conditionFindings({ site, standings, content }: Scene): Finding[] {
  const news = standings.filter(({ met, turned }) => met && turned)
  if (news.length === 0 || (site.judging.match === 'all' && !standings.every(({ met }) => met))) return []
  const reasons = site.judging.match === 'all' ? standings : news
  const names = reasons.map(({ name, condition }) =>
    condition.type === 'keywords' ? name : `${name} changed`,
  )
  const { difference, removed, added } = content?.comparison ?? {}
  const conditions = standings.map(({ name, met, text }) => ({
    condition: name,
    met,
    ...(text !== undefined && {
      text: text.length > SHOWN_CHARACTERS ? shortened(text, SHOWN_CHARACTERS) : text,
    }),
  }))
  const summary = `${names.length > 1 ? 'Conditions' : 'Condition'} met: ${listed(names)}`
  return [{ rule: 'condition', severity: 'medium', summary, conditions, difference, removed, added }]
}
