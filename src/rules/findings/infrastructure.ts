import type { Registration } from '../../visit/visit.ts'
import { putUpBotWall, type Scene } from '../scene.ts'
import type { Finding } from '../snapshot.ts'
import { listed, shortened } from '../wording.ts'

const NULL_ADDRESS = /^[0.:]+$/

// Each of these needs the earlier fact: learning one for the first time is no finding.

export function mailFindings({ look, before }: Scene): Finding[] {
  const [earlier, now] = [before?.features.dns?.mx, look.dns?.mx]
  if (earlier?.length !== 0 || !now?.length) return []
  return [{ rule: 'mail', severity: 'medium', summary: `Can now receive mail, through ${listed(now)}` }]
}

export function dnsFindings(scene: Scene): Finding[] {
  const summary = [firstAddress(scene), nameServerChange(scene)].filter(Boolean).join('. ')
  return summary ? [{ rule: 'dns', severity: 'low', summary }] : []
}

function nameServerChange({ look, before }: Scene): string {
  const [earlier, now] = [before?.features.dns?.ns, look.dns?.ns]
  if (!earlier || !now || earlier.join() === now.join()) return ''
  return `Name servers changed from ${listed(earlier) || 'none'} to ${listed(now) || 'none'}`
}

/** An address is a definite answer, even while the site behind it cannot be seen. */
function firstAddress({ look, before, seen }: Scene): string {
  if (!before || seen || putUpBotWall(look, before)) return ''
  const { state, dns } = before.features
  const [earlier, now] = [dns, look.dns].map((facts) =>
    facts?.addresses?.filter((one) => !NULL_ADDRESS.test(one)),
  )
  if ((state !== 'unresolved' && state !== 'suspended') || earlier?.length !== 0 || !now?.length) return ''
  return `Now resolves, to ${listed(now)}, but shows no page: ${look.reason}`
}

export function registrationFindings({ look, before }: Scene): Finding[] {
  const [earlier, now] = [before?.features.registration, look.registration]
  const summary = earlier && now && registrationChange(earlier, now)
  return summary ? [{ rule: 'registration', severity: 'low', summary }] : []
}

export function certificateFindings({ look, before }: Scene): Finding[] {
  const [earlier, now] = [before?.features.certificate, look.certificate]
  if (!earlier || !now || (earlier.validFrom === now.validFrom && earlier.error === now.error)) return []
  const fault = now.error ? ` (${now.error})` : ''
  const event =
    earlier.validFrom === now.validFrom ? 'A change of validity in the certificate' : 'A new certificate'
  return [
    { rule: 'certificate', severity: 'info', summary: `${event} from ${shortened(now.issuer)}${fault}` },
  ]
}

function registrationChange(earlier: Registration, now: Registration): string {
  const registrar = now.registrar && shortened(now.registrar)
  if (!now.registered) return earlier.registered ? 'No longer registered' : ''
  if (!earlier.registered) return registrar ? `Now registered, with ${registrar}` : 'Now registered'
  const moved = earlier.registrar && registrar && earlier.registrar !== now.registrar
  const hold = now.holds.length > 0 ? `Now on ${now.holds.join(' and ')}` : 'No longer on hold'
  return [
    moved && `Registrar changed from ${shortened(earlier.registrar ?? '')} to ${registrar}`,
    earlier.holds.join() !== now.holds.join() && hold,
  ]
    .filter(Boolean)
    .join('. ')
}
