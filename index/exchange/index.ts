export { exportSignatures, type ExportReport } from './export.js';
export { importSignatures, type ImportReport } from './import.js';
export {
  holdsSignatures,
  openSignatures,
  type OpenSignaturesOptions,
  type SignatureFolder,
} from './open-signatures.js';
