/** One match of a selector. */
export type Part = { markup: string; text: string }

/** `regions` are those of masks, which unlike `remove` apply only while they are small and harmless. */
export type Narrowing = { select?: string; remove: string[]; regions: string[] }
