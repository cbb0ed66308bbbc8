/** The archive at one commit. Paths are relative to `snapshots/`. */
export type Records = {
  read(path: string): Promise<string | undefined>
  /** Every file under a folder, at any depth. */
  list(folder: string): Promise<string[]>
}

/** A commit in the making. Reads see earlier writes. */
export type Draft = Records & {
  write(path: string, content: string | Uint8Array): void
  remove(path: string): void
}

/** A change to the archive. After a lost push race it is applied again, to the new tip. */
export type Edit = (draft: Draft) => Promise<void>
