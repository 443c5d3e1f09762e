export { loadMesh, type LoadOptions, sideFilesOf } from './files.js';
export { LIMITS } from './limits.js';
export { isModelName, MODEL_EXTENSIONS, readMesh, type ReadOptions } from './read-mesh.js';
export { checkUnit, type Unit, UNITS } from './units.js';
/** @internal */
export { readModelFile } from './files.js';
