import { factsOf } from '../html/facts.ts'
import { layOut } from '../html/layout.ts'
import type { Line } from '../html/line.ts'
import { parseHtml } from '../html/parse.ts'
import { type Attributes, type Branch, descendants, ownText, walk } from '../html/tree.ts'
import { emptyAdvert, findAdverts } from '../noise/advert.ts'
import { normaliseAttributes } from '../noise/attributes.ts'
import { dropPassingScripts, normaliseScript, normaliseStyle } from '../noise/code.ts'
import { maskBareCounter } from '../noise/counter.ts'
import { revealEmails } from '../noise/email.ts'
import type { Noise } from '../noise/noise.ts'
import { maskLine, maskPhrases } from '../noise/phrases.ts'
import { maskShortAge } from '../noise/relative-time.ts'
import { emptySpamTrap, findSpamTraps } from '../noise/spam-trap.ts'
import type { Content } from './content.ts'

const LEAST_OWN_TEXT = 100

export function readHtml(html: string, noise: Noise): Content {
  const root = parseHtml(html)
  if (/data-cfemail|email-decode/i.test(html)) revealEmails(root, noise)
  const { title, elements, mentions } = factsOf(root)
  const framesAsServed = new Map<Branch, Attributes>()
  const forms: Branch[] = []
  const bodies: Branch[] = []
  walk(root, (branch) => {
    if (branch.name === 'form') forms.push(branch)
    if (branch.name === 'body') bodies.push(branch)
    if (branch.name === 'iframe') framesAsServed.set(branch, branch.attributes)
    clean(branch, noise)
    return true
  })

  for (const parent of [root, ...bodies]) dropPassingScripts(parent)

  const adverts = findAdverts(root, noise)
  const traps = forms.flatMap((form) => findSpamTraps(form, noise))
  const uncutText = adverts.length + traps.length > 0 ? layOut(root.children).text : undefined
  const advertFrames = new Set(
    adverts.flatMap((advert) => descendants(advert, () => true)).map((branch) => framesAsServed.get(branch)),
  )
  for (const advert of adverts) emptyAdvert(advert, noise)
  for (const trap of traps) emptySpamTrap(trap, noise)
  const { markup, text, fullText } = layOut(root.children, (line: Line) => maskLine(line, noise))
  return {
    markup,
    text,
    fullText: uncutText ?? fullText,
    title: maskPhrases(title, noise),
    // On a page with nothing else to show, a frame is the content, whatever it is called.
    elements:
      text.length < LEAST_OWN_TEXT
        ? elements
        : elements.filter(({ attributes }) => !advertFrames.has(attributes)),
    mentions,
  }
}

function clean(branch: Branch, noise: Noise): void {
  branch.attributes = normaliseAttributes(branch.name, branch.attributes, noise)
  if (branch.name === 'script') branch.children = [normaliseScript(ownText(branch), noise)]
  else if (branch.name === 'style')
    branch.children = [normaliseStyle(ownText(branch), branch.attributes, noise)]
  else if (branch.name === 'time') maskShortAge(branch, noise)
  else maskBareCounter(branch, noise)
}
