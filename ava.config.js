export default {
  files: ['spec/**/*.spec.js', '!spec/integration/**'],
  // Processes, not threads: tests load native addons and change the working directory.
  workerThreads: false,
  timeout: '5m',
};
