const UNTIDY = /[^ -~¡-¬®-\u167f]| {2}/
const INVISIBLE = /[\u00ad\u200b\u2060\ufeff]|[^\P{Cc}\s]/gu

/** Makes each run of white space one space, and drops characters that show nothing. */
export function collapseSpace(text: string): string {
  return UNTIDY.test(text) ? text.replace(INVISIBLE, '').replace(/\s{2,}|[^\S ]/g, ' ') : text
}

/** Every line collapsed and trimmed, and no line empty. */
export function tidyLines(text: string): string {
  return text
    .split(/[\r\n]/)
    .map((line) => collapseSpace(line).trim())
    .filter(Boolean)
    .join('\n')
}

export function linesOf(text: string): string[] {
  return text === '' ? [] : text.split('\n')
}

export function wordsOf(text: string): string[] {
  return text.match(/\S+/g) ?? []
}
