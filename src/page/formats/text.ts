import type { Noise } from '../noise/noise.ts'
import { maskPhrases } from '../noise/phrases.ts'
import { linesOf, tidyLines } from '../spacing.ts'
import { type Content, plainContent } from './content.ts'

export function readText(served: string, noise: Noise): Content {
  const fullText = tidyLines(served)
  const text = linesOf(fullText)
    .map((line) => maskPhrases(line, noise))
    .join('\n')
  return plainContent(text, text, fullText)
}
