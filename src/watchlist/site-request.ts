import type { Profile } from './fold-settings.ts'
import { BadValue, quote } from './problem.ts'
import { PROXIES, urlFault } from './schema/addresses.ts'
import { isHeaderValue } from './schema/request.ts'
import type { Request } from './site.ts'
import { identityOf, normaliseSiteUrl, parseSiteUrl } from './site-url.ts'
import { hasVariable, UnsetVariables, type Variables, variablesIn } from './variables.ts'

type Template = Profile['request']
type Target = { url: string; request: Request }

function textsOf({ body = '', userAgent, proxy = '', headers }: Template): string[] {
  return [body, userAgent, proxy, ...Object.values(headers)]
}

export function variablesOf(request: Request): string[] {
  return variablesIn(request.url, ...textsOf(request))
}

/** A site's identity and request. Without `variables`, every `${NAME}` stays as written. Throws BadValue. */
export function targetOf(typed: string, template: Template, variables?: Variables): Target {
  if (template.body !== undefined && /^(?:GET|HEAD)$/.test(template.method)) {
    throw new BadValue(`a ${template.method} request has no body; remove "body", or set "method: POST"`)
  }
  if (hasVariable(typed) || textsOf(template).some(hasVariable))
    return secretTarget(typed, template, variables)
  const { address, bare } = accepted(parseSiteUrl(typed))
  const url = identityOf(address)
  const hasCredentials = template.hasCredentials || url !== address.href
  // Spelt out, because spreading takes a second longer over 100,000 sites.
  const { method, body, headers, userAgent, proxy, render, waitFor, screenshot } = template
  const request = {
    url: address.href,
    bare,
    method,
    body,
    headers,
    userAgent,
    proxy,
    hasCredentials,
    render,
    waitFor,
    screenshot,
  }
  return { url, request }
}

function secretTarget(typed: string, template: Template, variables?: Variables): Target {
  const { url, bare } = accepted(normaliseSiteUrl(typed))
  const request = { ...template, url: typed, bare, hasCredentials: true }
  if (!variables) return { url, request }
  const unset = variables.unset(variablesOf(request))
  if (unset.length > 0) throw new UnsetVariables(unset)
  const expanded = parseSiteUrl(variables.expand(typed))
  if ('problem' in expanded) throw new BadValue(`${quote(typed)} is not a URL once expanded; check the value`)
  const header = (value: string): string => {
    if (isHeaderValue(variables.expand(value))) return variables.expand(value)
    throw new BadValue(
      `${quote(value)} does not fit in a header once expanded; check the value for line breaks`,
    )
  }
  const proxy = template.proxy && variables.expand(template.proxy)
  const proxyFault = proxy && urlFault(proxy, PROXIES)
  if (proxyFault) throw new BadValue(`proxy: once expanded, it ${proxyFault}`)
  // A secret that only opens the proxy never reaches the site.
  const sendsSecret = variablesOf({ ...request, proxy: undefined }).length > 0
  return {
    url,
    request: {
      ...request,
      url: expanded.address.href,
      bare: expanded.bare,
      body: template.body && variables.expand(template.body),
      userAgent: header(template.userAgent),
      headers: Object.fromEntries(
        Object.entries(template.headers).map(([name, value]) => [name, header(value)]),
      ),
      proxy,
      hasCredentials: sendsSecret || template.hasCredentials || url !== expanded.address.href,
    },
  }
}

function accepted<Result extends object>(result: Result | { problem: string }): Result {
  if ('problem' in result) throw new BadValue(result.problem)
  return result
}
