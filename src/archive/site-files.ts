import { LARGE_PAGE_SIZE } from '../page/limits.ts'
import type { PageKind } from '../page/page.ts'
import type { Features, Snapshot } from '../rules/snapshot.ts'
import { parseRecord, recordText } from './format.ts'
import { FEATURES_FILE, MARKUP_FILES, SOURCE_FILE, siteFolder, TEXT_FILE } from './layout.ts'

export type FileReader = { readBytes(path: string): Promise<Buffer | undefined> }

/** A snapshot with its page as the bytes of its files, for a thread that only passes it on. Text takes up to twice the room. */
export type PackedSnapshot = { features: Features; page?: PackedPage }
type PackedPage = { kind: PageKind; markup: Uint8Array; text: Uint8Array; source?: Uint8Array }

/** `page` names the kind of the stored page, and so the file that holds it. */
type FeaturesRecord = Features & { page?: PageKind }

/** Files that belong to one version's page. A new version removes those it does not have. */
export const PAGE_FILES: string[] = [...Object.values(MARKUP_FILES), TEXT_FILE, SOURCE_FILE]

export function featuresPath(url: string): string {
  return `${siteFolder(url)}/${FEATURES_FILE}`
}

export async function readFeatures(reader: FileReader, url: string): Promise<Features | undefined> {
  return (await readRecord(reader, url))?.features
}

export async function readSnapshot(reader: FileReader, url: string): Promise<PackedSnapshot | undefined> {
  const record = await readRecord(reader, url)
  if (!record) return undefined
  const page = record.kind && (await readPage(reader, siteFolder(url), record.kind))
  return page ? { features: record.features, page } : { features: record.features }
}

export function pack({ features, page }: Snapshot): PackedSnapshot {
  if (!page) return { features }
  const [markup, text] = [Buffer.from(`${page.markup}\n`), Buffer.from(`${page.text}\n`)]
  const source = page.source === undefined ? undefined : Buffer.from(page.source)
  return { features, page: { kind: page.kind, markup, text, source } }
}

export function unpack({ features, page }: PackedSnapshot): Snapshot {
  if (!page) return { features }
  const markup = textIn(page.markup).replace(/\n$/, '')
  const text = textIn(page.text).replace(/\n$/, '')
  return {
    features,
    page: { kind: page.kind, markup, text, ...(page.source && { source: textIn(page.source) }) },
  }
}

export function pageBytes({ page }: PackedSnapshot): number {
  return Math.max(page?.markup.length ?? 0, page?.source?.length ?? 0)
}

export function holdsLargePage(packed?: PackedSnapshot): boolean {
  return packed !== undefined && pageBytes(packed) > LARGE_PAGE_SIZE
}

/** By name within the site's folder. */
export function snapshotFiles({ features, page }: PackedSnapshot): Record<string, string | Uint8Array> {
  const record: FeaturesRecord = { ...features, page: page?.kind }
  return {
    [FEATURES_FILE]: recordText(record),
    ...(page && { [MARKUP_FILES[page.kind]]: page.markup, [TEXT_FILE]: page.text }),
    ...(page?.source && { [SOURCE_FILE]: page.source }),
  }
}

function textIn({ buffer, byteOffset, length }: Uint8Array): string {
  return Buffer.from(buffer, byteOffset, length).toString()
}

async function readRecord(
  reader: FileReader,
  url: string,
): Promise<{ features: Features; kind?: PageKind } | undefined> {
  const path = featuresPath(url)
  const bytes = await reader.readBytes(path)
  if (!bytes) return undefined
  const { page, ...features } = parseRecord<FeaturesRecord>(path, bytes.toString())
  return { features, kind: page }
}

async function readPage(reader: FileReader, folder: string, kind: PageKind): Promise<PackedPage | undefined> {
  const [markup, text, source] = await Promise.all(
    [MARKUP_FILES[kind], TEXT_FILE, SOURCE_FILE].map((name) => reader.readBytes(`${folder}/${name}`)),
  )
  return markup && text && { kind, markup, text, source }
}
