export { anyPoseL1, shuffleQuery } from './distance/any-pose';
export { blockL1, costMatrix } from './distance/blocks';
export { solveAssignment } from './distance/hungarian';
export { boundLocal, fixedLocal, matchedLocal, sortsAfter } from './distance/local';
