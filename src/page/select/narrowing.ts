import type { Mask } from '../page.ts'

/** One match of a selector. */
export type Excerpt = { markup: string; text: string }

/** Unlike `remove`, a mask applies only while its region is small, harmless and true to its anchor. */
export type Narrowing = { select?: string; remove: string[]; masks: Mask[] }
