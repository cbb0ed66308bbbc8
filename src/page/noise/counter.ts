import { type Branch, isBranch } from '../html/tree.ts'
import type { Noise } from './noise.ts'
import { type Phrase, wholeWords } from './phrase.ts'

const PLACEHOLDER = '[counter]'
const ENGLISH = '(?:page ?)?views?|comments?|likes|repl(?:y|ies)|upvotes?|retweets?'
const OTHERS = [
  'aufrufe?|ansichten|kommentare?|antworten', // German
  "vues|commentaires?|j['’]aime", // French
  'vistas|visualizaciones|comentarios?|me gusta|visualizações|comentários?|curtidas', // Spanish, Portuguese
  'visualizzazion[ei]|comment[oi]|mi piace|weergaven|keer bekeken|reacties?', // Italian, Dutch
  'wyświetle(?:ń|ni[ae])|komentarz[ey]?|zhlédnutí|komentář[eů]?', // Polish, Czech
  'visningar|visninger|kommentarer|katselukertaa|kommenttia?', // Nordic
  'görüntüleme|yorum|vizualizări|comentarii', // Turkish, Romanian
  'просмотр(?:а|ов|ы)?|комментари(?:й|я|ев|и)|перегляд(?:и|ів)|коментар(?:і|ів)', // Russian, Ukrainian
].join('|')
const NOUNS = `${ENGLISH}|${OTHERS}`

const SCALE = String.raw`(?: ?(?:[km]|mil|mln|mio\.?|tsd\.?|tys\.?|тыс\.?))?\+?`
const COUNT = String.raw`\d{1,9}(?:[.,'’]\d{1,3}){0,3}${SCALE}`
/** English never groups digits with spaces, so there "10 123 views" begins with some other number. */
const SPACED_COUNT = String.raw`\d{1,3}(?: \d{3}){1,3}`
const CURRENCIES = '$£¥₠-₿'
const NO_PRICE_BEFORE = String.raw`(?<![${CURRENCIES}#]|[${CURRENCIES}] |\d[.,:/-])`
const NO_PRICE_AFTER = String.raw`(?![.,:/-]?\d| ?[${CURRENCIES}%])`

export const COUNTER: Phrase = {
  reason: 'counter',
  placeholder: PLACEHOLDER,
  cue: new RegExp(`${NOUNS}|viewed|times|gelesen|online|watching|viewing|looking`, 'i'),
  pattern: wholeWords(
    `${NO_PRICE_BEFORE}(?:${SPACED_COUNT} (?:${OTHERS})|${COUNT} ?(?:de )?(?:${NOUNS})|1 like)`,
    String.raw`(?:${NOUNS})(?: ?: ?(?:${SPACED_COUNT}|${COUNT})${NO_PRICE_AFTER}| ?\(${COUNT}\))`,
    '(?<=^|[·•|] ?)(?:no|one|keine|ein|aucun|sin|nessun|geen) (?:comments?(?: yet)?|kommentare?|commentaire|comentarios|commento|reacties)(?=$| ?[·•|])',
    `(?:viewed|read) ${COUNT} times`,
    `${NO_PRICE_BEFORE}${COUNT} (?:mal gelesen|(?:users?|guests?|members?|people) online)`,
    `${NO_PRICE_BEFORE}${COUNT} (?:people|others) (?:are )?(?:viewing|watching|looking at)`,
  ),
  applies: (_match, noise) => noise.masksCounters,
}

const COUNTER_CLASS =
  /(?:^|[ _-])(?:comments|views|likes|replies|recommendations|(?:comment|view|like|share|reply)s?[_-]*(?:count|counter|number))(?: |$)/i
const BARE_COUNT = new RegExp(String.raw`^\s*\(?${COUNT}\)?\s*$`, 'i')

/** Masks a bare number beside an icon, which only its class shows to be a counter. */
export function maskClassedCounter(branch: Branch, noise: Noise): void {
  const names = branch.attributes.class
  const at = branch.children.length - 1
  const last = branch.children[at]
  if (!names || last === undefined || isBranch(last) || !noise.masksCounters || !BARE_COUNT.test(last)) return
  const isAlone = branch.children
    .slice(0, at)
    .every((child) => (isBranch(child) ? /^(?:i|svg|img)$/.test(child.name) : !child.trim()))
  if (!isAlone || !COUNTER_CLASS.test(names.replace(/([a-z])([A-Z])/g, '$1-$2'))) return
  noise.note('counter', last.trim())
  branch.children[at] = last.replace(/\S(?:.*\S)?/, PLACEHOLDER)
}
