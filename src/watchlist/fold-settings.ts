import { BUILT_IN, type FullSettings, type Settings, settingsShape } from './schema/settings.ts'
import type { Brand, Condition, Request, Site } from './site.ts'

/** Every key is there from the start, which keeps the copying of it quick. */
const BLANK: FullSettings = {
  ...Object.fromEntries(Object.keys(settingsShape).map((key) => [key, undefined])),
  ...BUILT_IN,
}
const KEY_LIKE = /auth|cookie|token|secret|key|passw|session|credential|signature/

/** All of a site that does not depend on its URL, so that entries with the same settings share it. */
export type Profile = Omit<Site, 'url' | 'position' | 'request'> & { request: Omit<Request, 'url' | 'bare'> }

/** Later layers win, except that lists add up, and rules and headers merge. */
export function foldSettings(layers: Settings[]): FullSettings {
  const folded = { ...BLANK }
  for (const { keywords, remove, ignore, notify, assignees, rules, headers, ...rest } of layers) {
    Object.assign(folded, rest)
    folded.keywords = union(folded.keywords, keywords)
    folded.remove = union(folded.remove, remove)
    folded.ignore = union(folded.ignore, ignore)
    folded.notify = union(folded.notify, notify)
    folded.assignees = union(folded.assignees, assignees)
    if (rules) folded.rules = { ...folded.rules, ...rules }
    if (headers) folded.headers = { ...folded.headers, ...headers }
  }
  return folded
}

function union(held: string[] | undefined, added: string[] | undefined): string[] | undefined {
  return added ? [...new Set([...(held ?? []), ...added])] : held
}

export function profileOf(settings: FullSettings, categories: string[], brands: Brand[]): Profile {
  const { keywords = [], keywordsIn, threshold, match, conditions = [], number, rules = {} } = settings
  const { charset, select, remove = [], ignore = [], compare, additionsOnly, ordered } = settings
  const { issues, notify = [], assignees = [], defang } = settings
  const keepSource = compare === 'exact' || keywordsIn === 'source' || conditions.some(readsSource)
  return {
    categories,
    note: settings.note,
    schedule: { everyMs: settings.every, until: settings.until, paused: settings.paused },
    request: requestOf(settings),
    reading: { charset, select, remove, ignore, compare, additionsOnly, ordered, keepSource },
    judging: { keywords, keywordsIn, brands, threshold, match, conditions, number, rules },
    takedown: {
      requested: settings.takedown,
      confirmAfterMs: settings.confirmAfter,
      remindAfterMs: settings.remindAfter,
      goneWhen: settings.goneWhen,
    },
    delivery: { issues, notify, assignees, defang },
  }
}

/** A site's own `note` wins over the one that it shares. */
export function siteOf(
  profile: Profile,
  own: Pick<Site, 'url' | 'request' | 'position' | 'note' | 'official' | 'unlisted'>,
): Site {
  const { url, request, position, note = profile.note, official, unlisted } = own
  const { categories, schedule, reading, judging, takedown, delivery } = profile
  return {
    url,
    position,
    categories,
    note,
    official,
    unlisted,
    schedule,
    request,
    reading,
    judging,
    takedown,
    delivery,
  }
}

function requestOf(settings: FullSettings): Profile['request'] {
  const { body, render, waitFor, screenshot } = settings
  const { 'user-agent': userAgent = settings.userAgent, ...headers } = settings.headers ?? {}
  return {
    method: settings.method ?? (body === undefined ? 'GET' : 'POST'),
    body,
    headers,
    userAgent,
    proxy: settings.proxy || undefined,
    hasCredentials: Object.keys(headers).some((name) => KEY_LIKE.test(name)),
    render,
    waitFor,
    screenshot,
  }
}

function readsSource(condition: Condition): boolean {
  return condition.view === 'source' || (condition.type === 'fragment' && condition.select === undefined)
}
