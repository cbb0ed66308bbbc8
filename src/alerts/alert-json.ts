import type { Alert } from './alert.ts'

/** The site's entry in the run report, with the alert's id. It is for programs, so nothing is defanged. */
export function alertJson({ id, url, path, after, difference, severity, findings }: Alert): object {
  const { state, status, finalUrl, title, keywords } = after
  return {
    id,
    url,
    path,
    state,
    status,
    finalUrl,
    title,
    keywords,
    difference,
    alert: true,
    severity,
    findings,
  }
}
