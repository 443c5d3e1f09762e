import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

/** Imports point one way: cli, server and bench -> index -> engine. */
function mayNotImport(folder, others) {
  const regex = `^(\\.\\./)+(${others.join('|')})/`;
  const message = `${folder}/ may not depend on ${others.join(', ')}.`;
  return {
    files: [`${folder}/**`],
    rules: { 'no-restricted-imports': ['error', { patterns: [{ regex, message }] }] },
  };
}

export default defineConfig(
  { ignores: ['dist', 'octomatch-demo'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['**/*.ts'],
    extends: [ts.configs.recommended],
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/consistent-type-imports': ['error', { disallowTypeAnnotations: false }],
    },
  },
  { files: ['spec/integration/**'], languageOptions: { globals: globals.browser } },
  mayNotImport('engine', ['index', 'cli', 'server', 'bench']),
  mayNotImport('index', ['cli', 'server', 'bench']),
  mayNotImport('server', ['cli', 'bench']),
);
