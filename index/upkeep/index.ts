export { backupIndex } from './backup.js';
export type { BackupReport, Problem, VerifyOptions, VerifyReport } from './types.js';
export { verifyIndex } from './verify.js';
