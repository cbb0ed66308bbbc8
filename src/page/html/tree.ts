/** A light document tree. Its depth is limited when it is built, so it is safe to recurse into. */
export type Branch = { name: string; attributes: Attributes; children: Node[] }
export type Node = Branch | string
export type Attributes = Record<string, string>

export function isBranch(node: Node): node is Branch {
  return typeof node !== 'string'
}

export function withoutBlanks(nodes: Node[]): Node[] {
  return nodes.filter((node) => isBranch(node) || node.trim() !== '')
}

/** Visits the elements below `root` in document order, but not those inside one that returns false. */
export function walk(root: Branch, visit: (branch: Branch) => boolean): void {
  for (const child of root.children) {
    if (isBranch(child) && visit(child)) walk(child, visit)
  }
}

export function descendants(root: Branch, wanted: (branch: Branch) => boolean): Branch[] {
  const found: Branch[] = []
  walk(root, (branch) => {
    if (wanted(branch)) found.push(branch)
    return true
  })
  return found
}

/** The text directly inside an element, such as the code of a script. */
export function ownText(branch: Branch): string {
  return branch.children.filter((child) => !isBranch(child)).join('')
}

export function classesOf(branch: Branch): string[] {
  return branch.attributes.class?.split(' ') ?? []
}

export function areIdentical(one: Node, other: Node): boolean {
  if (!isBranch(one) || !isBranch(other)) return one === other
  if (one.name !== other.name || one.children.length !== other.children.length) return false
  for (const name in one.attributes) if (one.attributes[name] !== other.attributes[name]) return false
  for (const name in other.attributes) if (!(name in one.attributes)) return false
  return one.children.every((child, index) => areIdentical(child, other.children[index] as Node))
}
