/** What one request may ask for, and how much may wait. docs/server.md states each of these. */
export const LIMITS = {
  k: 500,
  /** Shapes or duplicate groups on one page of a list. */
  pageSize: 500,
  /** Models up to this size are read in well under a second, and never wait for larger ones. */
  smallModelBytes: 8_000_000,
  /** Uploads that are being received or read at one time. One of unknown length counts as large. */
  smallUploadsAtOnce: 32,
  largeUploadsAtOnce: 8,
  /** Uploads that are kept for further searches, and for how long after their last use. */
  keptUploads: 64,
  keptUploadBytes: 1_000_000_000,
  keptUploadMs: 30 * 60_000,
  /** Reports of duplicates that are kept for paging, and for how long after their last use. */
  keptRuns: 8,
  keptRunMs: 10 * 60_000,
  /** For a request to arrive whole. */
  receiveMs: 10 * 60_000,
  /** For a job to run. Finding duplicates has no limit. */
  jobMs: 5 * 60_000,
  /** For requests in hand to finish once the server is told to stop. */
  shutdownMs: 5_000,
  thumbnailCacheBytes: 64_000_000,
} as const;
