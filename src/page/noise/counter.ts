import { type Branch, isBranch } from '../html/tree.ts'
import type { Noise } from './noise.ts'
import { type Phrase, standsBeside, wholeWords } from './phrase.ts'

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

/** "Up to 500 views a month" and "1000 likes for $5" are offers. */
const OFFER_BEFORE =
  /\b(?:includ\w+|up to|get|buy|first|limit(?:ed)? (?:of|to)|max\w*|at least|bis zu|jusqu['’]à|hasta|até|fino a):? $/i
const OFFER_AFTER =
  /^(?: ?\/ ?[a-z]| (?:per|for|a|each|every|included|pro|für|par|pour|por|para|al|voor) )|^ included$/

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
  applies: (match, noise) => noise.masksCounters && !standsBeside(match, OFFER_BEFORE, OFFER_AFTER),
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
