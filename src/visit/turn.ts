import type { Site } from '../watchlist/site.ts'
import type { Share } from './room.ts'

/** A site's time in the schedule, from its first visit to the end of the work on it. */
export type Turn = {
  signal: AbortSignal | undefined
  /** The schedule has already waited for the host on behalf of the first visit. */
  visited: boolean
  /** The room that the last body takes up while it is being judged. */
  share?: Share
  /** Lends the site's slot to another until `wait` is over. */
  standAside(wait: Promise<void>): Promise<void>
}

/** The schedule enters each site that it starts; the visitor finds its turn here. */
export const turns = new WeakMap<Site, Turn>()
