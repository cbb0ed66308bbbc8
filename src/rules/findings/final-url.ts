import { authorityOf, destinationOf, isOfficial } from '../destination.ts'
import type { Scene } from '../scene.ts'
import type { Finding } from '../snapshot.ts'
import { shortened } from '../wording.ts'

export function finalUrlFindings(scene: Scene): Finding[] {
  const { site, look, before } = scene
  if (!before || !destinationMoved(scene)) return []
  const [from, to] = [destinationOf(before.features), destinationOf(look)]
  const earlier = from ? `; it led to ${shortened(from)}` : ''
  if (!to) return [{ rule: 'final-url', severity: 'medium', summary: `No longer redirects${earlier}` }]
  const official = isOfficial(to, site) && !isOfficial(site.url, site)
  const dead = look.deadEnd ? ', which does not resolve' : ''
  const rotating = destinationRotates(scene) ? ', and to another host on each visit' : ''
  const summary = `Redirects to ${official ? 'the official site ' : ''}${shortened(to)}${dead}${rotating}${earlier}`
  return [{ rule: 'final-url', severity: official ? 'low' : 'medium', summary }]
}

/** Parking firms spread visitors over ww1., ww38. and so on. */
function withoutMirror(url: string | undefined): string | undefined {
  return url?.replace(/(?<=^https?:\/\/)www?\d+\./, 'www.')
}

/** The two looks were sent to two other hosts, as the adverts of parked domains do. */
export function destinationRotates({ site, look, otherLook }: Scene): boolean {
  if (!otherLook) return false
  const ends = [look, otherLook].map((each) => withoutMirror(destinationOf(each)) ?? site.url)
  return new Set([site.url, ...ends].map(authorityOf)).size === 3
}

export function destinationMoved(scene: Scene): boolean {
  const { site, look, otherLook, before, seen, counts } = scene
  // A redirect to a dead name is a definite answer, though it shows no page.
  if (!before || !(counts || look.deadEnd) || look.finalUrl === undefined) return false
  const [from, to] = [destinationOf(before.features), destinationOf(look)]
  if (withoutMirror(from) === withoutMirror(to)) return false
  if (before.features.rotatingDestination && destinationRotates(scene)) return false
  const sameHost = authorityOf(from ?? site.url) === authorityOf(to ?? site.url)
  // Walls and error pages have addresses of their own, so only a move to another host is believed.
  if (!seen) return !sameHost && to !== undefined
  const rotates = from !== undefined && otherLook !== undefined && destinationOf(otherLook) !== to
  return !(sameHost && rotates)
}
