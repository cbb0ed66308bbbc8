import { headerOf, type Response } from '../../visit/visit.ts'
import type { PageKind } from '../page.ts'

const HTML_START =
  /^(?:<\?xml[^>]*>\s*)?(?:<!--|<!doctype html|<(?:html|head|body|script|meta|title|div|p|h1|a|form|table)[\s>])/i
const FEED_ROOT = /<(?:rss|feed|rdf:RDF)[\s>]/
const TEXT_TYPE = /^text\/|javascript|yaml|toml|ndjson|x-sh$/

/** The kind of a body, by its declared type and by how it starts, since servers often mislabel. */
export function kindOf(response: Response): PageKind {
  if (response.rendered) return 'html'
  const type = (headerOf(response, 'content-type') ?? '').replace(/;.*/, '').trim().toLowerCase()
  const start = new TextDecoder().decode(response.body.subarray(0, 1024)).trimStart()
  if (start.startsWith('%PDF-')) return 'pdf'
  const isFeed = FEED_ROOT.test(start) && !/<html[\s>]/i.test(start)
  if (type.includes('html')) return isFeed && /^<(?:\?xml|rss|feed)/.test(start) ? 'feed' : 'html'
  if (/[/+]json$/.test(type)) return 'json'
  if (/[/+]xml$/.test(type)) return isFeed ? 'feed' : /<html[\s>]/i.test(start) ? 'html' : 'xml'
  if (type === 'application/pdf') return HTML_START.test(start) ? 'html' : 'pdf'
  const isVague = type === '' || type === 'application/octet-stream'
  if (!TEXT_TYPE.test(type) && !(isVague && !/[\0\ufffd]./s.test(start))) return 'file'
  if (isFeed && start.startsWith('<')) return 'feed'
  if (isVague && (start === '' || HTML_START.test(start))) return 'html'
  if (start.startsWith('<?xml')) return 'xml'
  return /^[[{]/.test(start) ? 'json' : 'text'
}
