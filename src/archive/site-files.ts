import type { PageKind, StoredPage } from '../page/page.ts'
import type { Features, Snapshot } from '../rules/snapshot.ts'
import type { Records } from './draft.ts'
import { parseRecord, recordText } from './format.ts'
import { FEATURES_FILE, MARKUP_FILES, SOURCE_FILE, siteFolder, TEXT_FILE } from './layout.ts'

type Reader = Pick<Records, 'read'>

/** `page` names the kind of the stored page, and so the file that holds it. */
type FeaturesRecord = Features & { page?: PageKind }

/** Files that belong to one version's page. A new version removes those it does not have. */
export const PAGE_FILES: string[] = [...Object.values(MARKUP_FILES), TEXT_FILE, SOURCE_FILE]

export function featuresPath(url: string): string {
  return `${siteFolder(url)}/${FEATURES_FILE}`
}

export async function readFeatures(records: Reader, url: string): Promise<Features | undefined> {
  return (await readRecord(records, url))?.features
}

export async function readSnapshot(records: Reader, url: string): Promise<Snapshot | undefined> {
  const record = await readRecord(records, url)
  if (!record) return undefined
  const page = record.kind && (await readPage(records, siteFolder(url), record.kind))
  return page ? { features: record.features, page } : { features: record.features }
}

/** By name within the site's folder. */
export function snapshotFiles({ features, page }: Snapshot): Record<string, string> {
  const record: FeaturesRecord = { ...features, page: page?.kind }
  return {
    [FEATURES_FILE]: recordText(record),
    ...(page && { [MARKUP_FILES[page.kind]]: `${page.markup}\n`, [TEXT_FILE]: `${page.text}\n` }),
    ...(page?.source !== undefined && { [SOURCE_FILE]: page.source }),
  }
}

async function readRecord(
  records: Reader,
  url: string,
): Promise<{ features: Features; kind?: PageKind } | undefined> {
  const path = featuresPath(url)
  const text = await records.read(path)
  if (text === undefined) return undefined
  const { page, ...features } = parseRecord<FeaturesRecord>(path, text)
  return { features, kind: page }
}

async function readPage(records: Reader, folder: string, kind: PageKind): Promise<StoredPage | undefined> {
  const [markup, text, source] = await Promise.all(
    [MARKUP_FILES[kind], TEXT_FILE, SOURCE_FILE].map((name) => records.read(`${folder}/${name}`)),
  )
  if (markup === undefined || text === undefined) return undefined
  return {
    kind,
    markup: markup.replace(/\n$/, ''),
    text: text.replace(/\n$/, ''),
    ...(source !== undefined && { source }),
  }
}
