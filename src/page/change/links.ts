import { labelOf } from '../html/facts.ts'
import { type Branch, descendants } from '../html/tree.ts'
import { TOKEN } from '../noise/token.ts'
import { splitUrl } from '../noise/url.ts'
import type { Comparison } from '../page.ts'
import { withPlainAddresses } from './incidental.ts'

const FILE =
  /\.(?:exe|msi|msix|dmg|pkg|apk|ipa|deb|rpm|appimage|jar|bat|cmd|ps1|sh|scr|vbs|hta|lnk|iso|img|bin|crx|xpi|zip|rar|7z|tar|gz|tgz|bz2|xz|zst|pdf|docx?|docm|xlsx?|xlsm|pptx?|od[tsp]|rtf|epub|csv|torrent|mobileconfig)(?:$|[?#&])/i
const PAYMENT_OR_CONTACT =
  /^(?:mailto|tel|sms|bitcoin|ethereum|monero|litecoin|upi|magnet|itms-services):|^https?:\/\/(?:wa\.me|t\.me|paypal\.me|api\.whatsapp\.com)\//i
const DOWNLOAD_LABEL = /\b(?:download|install|herunterladen|télécharger|descargar|scarica|baixar|pobierz)\b/i
/** Their queries often say where to return to, so only the rest of the address counts. */
const TRUSTING_LABEL =
  /^(?:pay|checkout|check out|donate|(?:log|sign) ?in|bezahlen|zur kasse|anmelden|payer|connexion|pagar|iniciar sesión|paga|accedi)\b.{0,20}$/i
const MAX_LINKS = 20
const MAX_ADDRESS = 500

type Target = { label: string; address: string; matters: boolean }

/** Download, payment and contact links and form targets that lead elsewhere under the same label. */
export function movedLinks(before: Branch, after: Branch): Comparison['links'] {
  const later = byLabel(targetsIn(after))
  const moved: Comparison['links'] = []
  for (const [label, olds] of byLabel(targetsIn(before))) {
    const news = later.get(label) ?? []
    const gone = unpaired(olds, news)
    for (const [index, to] of unpaired(news, olds).entries()) {
      const from = gone[index]
      if (!from || !(from.matters || to.matters)) continue
      moved.push({ label, from: from.address.slice(0, MAX_ADDRESS), to: to.address.slice(0, MAX_ADDRESS) })
    }
  }
  return moved.slice(0, MAX_LINKS)
}

export function targetOf(branch: Branch): Target | undefined {
  const { name, attributes } = branch
  if (name === 'form')
    return { label: 'form', address: withoutSession(attributes.action ?? ''), matters: true }
  if (name === 'button' || (name === 'input' && attributes.type === 'submit')) {
    return {
      label: labelOf(branch) || (attributes.value ?? name),
      address: attributes.formaction ?? '',
      matters: true,
    }
  }
  const address = attributes.href
  if (name !== 'a' || address === undefined) return undefined
  const label = labelOf(branch) || (attributes['aria-label'] ?? attributes.title ?? 'link')
  const path = address.replace(/^(?:https?:)?\/\/[^/]*/i, '')
  const matters =
    'download' in attributes ||
    FILE.test(path) ||
    PAYMENT_OR_CONTACT.test(address) ||
    DOWNLOAD_LABEL.test(label)
  if (!matters && TRUSTING_LABEL.test(label)) return { label, address: splitUrl(address).path, matters: true }
  return { label, address, matters }
}

/** A query that holds one token is a session's, and its shorter values are no steadier. */
function withoutSession(address: string): string {
  const { path, parameters } = splitUrl(address)
  return parameters.some((parameter) => parameter.includes(TOKEN)) ? path : address
}

function targetsIn(root: Branch): Target[] {
  const branches = descendants(root, () => true)
  // A base on another host moves every relative link at once.
  const base = branches.find(({ name, attributes }) => name === 'base' && attributes.href)?.attributes.href
  const baseHost = /^(?:https?:)?\/\/[^/]*/i.exec(base ?? '')?.[0] ?? 'this site'
  return [
    { label: 'relative links', address: baseHost, matters: true },
    ...branches.flatMap((branch) => targetOf(branch) ?? []),
  ]
}

function byLabel(targets: Target[]): Map<string, Target[]> {
  const groups = new Map<string, Target[]>()
  for (const target of targets) {
    if (!groups.get(target.label)?.push(target)) groups.set(target.label, [target])
  }
  return groups
}

/** Each of `others` pairs off one target with the same destination. */
function unpaired(targets: Target[], others: Target[]): Target[] {
  const counts = new Map<string, number>()
  for (const place of others.map(({ address }) => withPlainAddresses(address)))
    counts.set(place, (counts.get(place) ?? 0) + 1)
  return targets.filter(({ address }) => {
    const place = withPlainAddresses(address)
    const count = counts.get(place) ?? 0
    counts.set(place, count - 1)
    return count <= 0
  })
}
