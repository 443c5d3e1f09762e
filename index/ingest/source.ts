/** The file that a shape came from, as it was when it was read. */
export interface Source {
  path: string;
  bytes: number;
  modifiedMs: number;
  contentHash: string;
}
