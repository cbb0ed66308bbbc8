import { BUILT_IN, type FullSettings, type Settings } from './schema/settings.ts'
import type { Brand, Condition, Request, Site } from './site.ts'

const ADDED_UP = ['keywords', 'remove', 'ignore', 'notify', 'assignees'] as const
const KEY_LIKE = /auth|cookie|token|secret|key|passw|session|credential|signature/

/** All of a site that does not depend on its URL, so that entries with the same settings share it. */
export type Profile = Omit<Site, 'url' | 'position' | 'request'> & { request: Omit<Request, 'url' | 'bare'> }

/** Later layers win, except that lists add up, and rules and headers merge. */
export function foldSettings(layers: Settings[]): FullSettings {
  const folded: FullSettings = Object.assign({}, BUILT_IN, ...layers)
  for (const key of ADDED_UP) folded[key] = [...new Set(layers.flatMap((layer) => layer[key] ?? []))]
  folded.rules = Object.assign({}, ...layers.map((layer) => layer.rules))
  folded.headers = Object.assign({}, ...layers.map((layer) => layer.headers))
  return folded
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
