import base from './ava.config.js';

export default { ...base, files: ['spec/integration/**/*.spec.js'], concurrency: 1 };
