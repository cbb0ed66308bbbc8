import type { Registration } from '../visit.ts'

const MAX_TEXT_LENGTH = 200
const MAX_ENTITY_DEPTH = 4
const HOLDS = ['client hold', 'server hold']

/** Servers differ and some are broken, so each field is taken if it has the right shape, and left out if not. */
export function registrationOf(answer: unknown): Registration | undefined {
  if (!['ldhName', 'status', 'events', 'entities'].some((name) => field(answer, name))) return undefined
  // RDAP writes "client hold", EPP "clientHold", and some registries pass the latter on.
  const statuses = listOf(field(answer, 'status')).map((status) =>
    textOf(status)?.toLowerCase().replace(/[ _-]/g, ''),
  )
  const entities = entitiesOf(answer)
  return {
    registered: true,
    registrar: cardValue(entities, 'registrar', 'fn'),
    abuseContact: cardValue(entities, 'abuse', 'email'),
    created: eventDate(answer, 'registration'),
    expires: eventDate(answer, 'expiration'),
    holds: HOLDS.filter((hold) => statuses.includes(hold.replace(' ', ''))),
  }
}

export function hostingOf(answer: unknown): Registration['hosting'] {
  const network = textOf(field(answer, 'name')) ?? textOf(field(answer, 'handle'))
  return network ? { network, abuseContact: cardValue(entitiesOf(answer), 'abuse', 'email') } : undefined
}

export function field(value: unknown, name: string): unknown {
  return typeof value === 'object' && value !== null ? (value as Record<string, unknown>)[name] : undefined
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : []
}

function textOf(value: unknown): string | undefined {
  return typeof value === 'string' ? value.trim().slice(0, MAX_TEXT_LENGTH) || undefined : undefined
}

function entitiesOf(holder: unknown, depth = 0): unknown[] {
  if (depth === MAX_ENTITY_DEPTH) return []
  return listOf(field(holder, 'entities')).flatMap((entity) => [entity, ...entitiesOf(entity, depth + 1)])
}

/** A jCard is `["vcard", [[property, parameters, type, value], …]]`. */
function cardValue(entities: unknown[], role: string, property: string): string | undefined {
  return entities
    .filter((entity) => listOf(field(entity, 'roles')).includes(role))
    .flatMap((entity) => listOf(listOf(field(entity, 'vcardArray'))[1]).map(listOf))
    .map((line) => (line[0] === property ? textOf(line[3]) : undefined))
    .find(Boolean)
}

function eventDate(answer: unknown, action: string): string | undefined {
  const event = listOf(field(answer, 'events')).find((item) => field(item, 'eventAction') === action)
  return new Date(textOf(field(event, 'eventDate')) ?? '').toJSON() ?? undefined
}
