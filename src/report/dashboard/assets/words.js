const HOUR = 3_600_000

const utcFormat = (parts) => new Intl.DateTimeFormat('en-GB', { timeZone: 'UTC', ...parts })
const SHORT_DAY = utcFormat({ day: 'numeric', month: 'short' })
const DAY = utcFormat({ dateStyle: 'medium' })
const MOMENT = utcFormat({ dateStyle: 'medium', timeStyle: 'short' })

export const shortDay = (time) => SHORT_DAY.format(new Date(time))
export const day = (time) => DAY.format(new Date(time))
export const moment = (time) => MOMENT.format(new Date(time))
export const figure = (count) => count.toLocaleString('en-GB')
export const counted = (count, noun) => `${figure(count)} ${noun}${count === 1 ? '' : 's'}`
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1)

export function duration(milliseconds) {
  const hours = Math.round(milliseconds / HOUR)
  if (hours < 1) return 'under an hour'
  return hours < 48 ? counted(hours, 'hour') : counted(Math.round(hours / 24), 'day')
}

export const STATE_MEANINGS = {
  live: 'Serves content of its own',
  parked: 'A parking or for-sale page',
  placeholder: 'A default, empty or coming-soon page',
  suspended: "A host's or registrar's notice",
  gone: 'The page is not found',
  unresolved: 'The name has no address',
  blocked: 'We were not shown the page',
  unreachable: 'No usable answer',
  unvisited: 'Listed, but not yet visited',
}

export const SEVERITY_ORDER = ['high', 'medium', 'low']

/** Without its scheme, so that a PDF reader is less likely to make a link of it. */
export const siteName = (url) => url.replace(/^https?:\/\//, '').replace(/^([^/]+)\/$/, '$1')
