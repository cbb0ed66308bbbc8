import type { Features } from '../../rules/snapshot.ts'
import type { Archive } from '../archive.ts'
import { ROOT, siteFolder } from '../layout.ts'
import { type FileReader, type PackedSnapshot, readSnapshot } from '../site-files.ts'
import { type LogEntry, readLog } from './log.ts'

/** One stored version of a site. `screenshot` is the id of the picture that was taken with it. */
export type Version = { commit: string; features: Features; screenshot?: string }

export type SiteHistory = { url: string; versions: Version[] }

/** Enough reads in flight to keep git busy, and few enough to hold in memory. */
const SITES_AT_ONCE = 64

/** Oldest first. */
export async function siteVersions(archive: Archive, url: string): Promise<Version[]> {
  const log = await readLog(archive, [url])
  return readVersions(archive, log.get(siteFolder(url)) ?? [])
}

/** Each of the sites that has a stored version. Without `urls`, every site ever stored, pruned or not. */
export async function* siteHistories(archive: Archive, urls?: string[]): AsyncGenerator<SiteHistory> {
  const logs = [...(await readLog(archive, urls)).values()]
  for (let start = 0; start < logs.length; start += SITES_AT_ONCE) {
    const batch = logs.slice(start, start + SITES_AT_ONCE)
    for (const versions of await Promise.all(batch.map((entries) => readVersions(archive, entries)))) {
      if (versions[0]) yield { url: versions[0].features.url, versions }
    }
  }
}

/** Any file of a site's folder, as it was at that version. */
export function readVersionFile(
  archive: Archive,
  version: Version,
  name: string,
): Promise<Buffer | undefined> {
  return archive.objects.read(`${version.commit}:${ROOT}/${siteFolder(version.features.url)}/${name}`)
}

export async function readVersion(archive: Archive, version: Version): Promise<PackedSnapshot> {
  const snapshot = await readSnapshot(recordsAt(archive, version.commit), version.features.url)
  return snapshot ?? { features: version.features }
}

export function recordsAt({ objects }: Archive, commit: string): FileReader {
  return { readBytes: (path) => objects.read(`${commit}:${ROOT}/${path}`) }
}

export async function readVersions({ objects }: Archive, entries: LogEntry[]): Promise<Version[]> {
  // Features hold their time, so the same blob twice is one version that was copied or restored.
  const seen = new Set<string>()
  const distinct = entries.filter(({ features }) => !seen.has(features) && seen.add(features))
  const versions = await Promise.all(
    distinct.map(async ({ features: blob, ...entry }) => {
      const features = parseFeatures(await objects.read(blob))
      return features ? [{ ...entry, features }] : []
    }),
  )
  // Two machines may commit in another order than they visited.
  return versions.flat().sort((a, b) => Date.parse(a.features.seenAt) - Date.parse(b.features.seenAt))
}

/** A file that was once spoilt by hand cannot be mended in history, so that version is passed over. */
function parseFeatures(content: Buffer | undefined): Features | undefined {
  try {
    const { page: _kind, ...features } = JSON.parse(String(content))
    const whole = features.url && features.change?.findings && Date.parse(features.seenAt) >= 0
    return whole ? features : undefined
  } catch {
    return undefined
  }
}
