export { attachMetadata, type AttachOptions, type AttachReport } from './attach.js';
