const TRACKING =
  /^(?:(?:utm|pk|mtm|hsa|mc|vero|oly|matomo)_\w+|(?:g|d|fb|ms|tt|tw|y|irc?|rdt_)cl(?:k|ick)?id|[gw]braid|gad_\w+|gclsrc|srsltid|igsh(?:id)?|li_fat_id|mkt_tok|_ga|_gl|_hs\w+|__hs\w+|hsctatracking|_branch_match_id|s_kwcid|ef_id|spm|click_?id|__cf_chl_\w+)$/i
const SESSION =
  /^(?:(?:php|j|asp)?sess(?:ion)?[-_]?(?:id)?|aspsessionid\w*|oscsid|zenid|cfid|cftoken|_?(?:wp)?nonce|_?[cx]srf[-_]?(?:token)?|_|cb|cache_?bust(?:er)?|nocache|rnd|rand)$/i
/** These name a session or a signature only when their value is too long to be a choice of page. */
const SESSION_WHEN_LONG =
  /^(?:sid|state|code_challenge|(?:\w+[-_])?token|sig|signature|x-(?:amz|goog)-\w+|expires?|exp|se|sk[te]|hmac|hdnts|ts|timestamp)$/i
const PATH_SESSION = /;(?:jsessionid|phpsessid|sid)=[^/?#;]*|\/\([SAF]\(\w{20,}\)\)(?=\/)/gi

type UrlParts = { path: string; parameters: string[]; fragment: string }

/** Works on the text, so a relative or malformed URL is fine and nothing is re-encoded. */
export function splitUrl(url: string): UrlParts {
  const [address, fragment] = splitAt(url, '#')
  const [path, query] = splitAt(address, '?')
  return { path, parameters: query.slice(1).split('&').filter(Boolean), fragment }
}

export function joinUrl({ path, parameters, fragment }: UrlParts): string {
  return `${path}${parameters.length > 0 ? '?' : ''}${parameters.join('&')}${fragment}`
}

export function splitParameter(parameter: string): [name: string, value: string] {
  const [name, rest] = splitAt(parameter, '=')
  return [name, rest.slice(1)]
}

/** The URL without its tracking and session parameters. */
export function withoutTracking(url: string): string {
  if (!/[?;(]/.test(url)) return url
  const { path, parameters, fragment } = splitUrl(url)
  const kept = parameters.filter((parameter) => {
    const [name, value] = splitParameter(parameter)
    return !(
      TRACKING.test(name) ||
      SESSION.test(name) ||
      (value.length >= 10 && SESSION_WHEN_LONG.test(name))
    )
  })
  return joinUrl({ path: path.replace(PATH_SESSION, ''), parameters: kept, fragment })
}

function splitAt(text: string, separator: string): [string, string] {
  const at = text.indexOf(separator)
  return at < 0 ? [text, ''] : [text.slice(0, at), text.slice(at)]
}
