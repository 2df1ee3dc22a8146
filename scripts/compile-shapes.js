// Compiles the rules' shapes ahead of time. Loading ajv to do it would take a fifth of a `check` on one file.
import { writeFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import standaloneCode from 'ajv/dist/standalone/index.js';
import { shapes } from '../dist/rules/shapes.js';

const ajv = new Ajv({ schemas: shapes, messages: false, code: { source: true, esm: true, lines: true } });
const table = `export const validators = { ${Object.keys(shapes).join(', ')} };`;
writeFileSync('dist/rules/validators.js', `${standaloneCode(ajv)}\n${table}\n`);
