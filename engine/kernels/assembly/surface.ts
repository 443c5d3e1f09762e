// The hot loops of extraction. A triangle is three vectors (x, y, z, 0) of 32-bit floats.
export { clip } from './surface/clip';
export { renderDepth } from './surface/depth';
export { addHarmonics, reachAround } from './surface/harmonics';
export { multiply } from './surface/matrix';
export { integrateArea, integrateMoments, integrateSkew, transform } from './surface/moments';
export { observe, observationsWritten } from './surface/observations';
export { castRays, traceOutlines } from './surface/rays';
