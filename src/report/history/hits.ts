import { counted } from '../../alerts/shortlist.ts'
import type { SearchHit, Showing } from '../../archive/history/search.ts'
import { type Colours, coloursFor, shortCommit, shown, stamp } from './wording.ts'

export function renderHits(hits: SearchHit[], colour: boolean): string {
  if (hits.length === 0) return 'No stored version shows that text.'
  const colours = coloursFor(colour)
  const still = hits.filter(({ showings }) => !showings.at(-1)?.went).length
  return [
    ...hits.map(({ url, showings }) =>
      [colours.bold(shown(url)), ...showings.flatMap((showing) => showingLines(showing, colours))].join('\n'),
    ),
    `Found on ${counted(hits.length, 'site')}, and still there on ${still}. Times are in UTC.`,
  ].join('\n\n')
}

function showingLines({ came, went, excerpt }: Showing, colours: Colours): string[] {
  const when = ({ at, commit }: Showing['came']): string => `${stamp(at)} ${colours.dim(shortCommit(commit))}`
  return [`  came ${when(came)}, ${went ? `went ${when(went)}` : 'still there'}`, `    "${shown(excerpt)}"`]
}
