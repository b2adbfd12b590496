// The files inside this thread's instance of the core.

import { disk_put, disk_remove, disk_take_change } from "../../built/relive";
import type { Bytes, Change } from "./protocol";

export function applyChanges(changes: Change[]): void {
  for (const [path, file] of changes) {
    if (file) disk_put(path, file.bytes, file.modified);
    else disk_remove(path);
  }
}

/** What the core has written or removed since it was last asked. */
export function takeChanges(): Change[] {
  const changes: Change[] = [];
  for (let change = disk_take_change(); change; change = disk_take_change()) {
    const bytes = change.bytes as Bytes | undefined;
    changes.push([change.path, bytes && { bytes, modified: change.modified }]);
    change.free();
  }
  return changes;
}
