/** A literal that is decoded on the spot, or one long enough to be a page kept in a variable. */
const BASE64 =
  /(?:window\.)?atob\( ?["']([A-Za-z0-9+/=]+)["'] ?\)|["']([A-Za-z0-9+/=]{40}[A-Za-z0-9+/=]*)["']/g

/** Code with its base64 literals spelt out: kits wrap their markup and addresses in one layer of it. */
export function withoutBase64(code: string): string {
  if (!code.includes('atob')) return code
  return code.replace(BASE64, (_all, called?: string, kept?: string) =>
    JSON.stringify(Buffer.from(called ?? kept ?? '', 'base64').toString()),
  )
}

export function withoutPercentEncoding(code: string): string {
  return code.replace(/%[\da-f]{2}/gi, (byte) => String.fromCharCode(Number.parseInt(byte.slice(1), 16)))
}
