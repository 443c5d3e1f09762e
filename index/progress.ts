/** How far a long job has come. */
export interface Progress {
  /** What is being done, in a word or two, such as `extracting`. */
  stage: string;
  done: number;
  /** Absent while it is not yet known. */
  total?: number;
}

/** What every long job takes. */
export interface JobOptions {
  /** Stops the job with the signal's reason. What was committed until then stays. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}
