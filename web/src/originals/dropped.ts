// The files of a drop, with those inside its folders.

/** A path whose first part is what was dropped. */
export type NamedFile = [path: string, file: Blob];

const MAX_FILES = 10_000;
/** No original is near this size, and a folder may hold anything. */
const MAX_BYTES_IN_FOLDER = 4 << 20;

export async function droppedFiles({ items }: DataTransfer): Promise<NamedFile[]> {
  const found: NamedFile[] = [];
  const folders: FileSystemDirectoryEntry[] = [];
  // The items are gone once this function first waits.
  for (const item of items) {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (entry?.isDirectory) folders.push(entry as FileSystemDirectoryEntry);
    else if (file) found.push([file.name, file]);
  }
  let seen = 0;
  for (const folder of folders) {
    for await (const entry of entriesOf(folder)) {
      if (++seen > MAX_FILES) throw new Error(`That is more than the limit of ${MAX_FILES} files.`);
      if (entry.isDirectory) {
        folders.push(entry as FileSystemDirectoryEntry);
        continue;
      }
      const file = await new Promise<File>((...ends) =>
        (entry as FileSystemFileEntry).file(...ends),
      );
      if (file.size <= MAX_BYTES_IN_FOLDER) found.push([entry.fullPath.slice(1), file]);
    }
  }
  if (folders.length && !found.length) throw new Error("That folder holds no original.");
  return found;
}

async function* entriesOf(folder: FileSystemDirectoryEntry): AsyncGenerator<FileSystemEntry> {
  const reader = folder.createReader();
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((...ends) => reader.readEntries(...ends));
    if (!batch.length) return;
    yield* batch;
  }
}
