export { anyPoseL1, shuffleQuery } from './distance/any-pose';
export { blockL1 } from './distance/blocks';
export { costMatrix, transposeCosts, weaveQuery } from './distance/costs';
export { solveAssignment } from './distance/hungarian';
export { boundLocal, fixedLocal, matchedLocal, sortsAfter } from './distance/local';
export { touch, touched } from './distance/touch';
