// Written into dist/ by scripts/compile-shapes.js.
import type { ValidateFunction } from 'ajv';
import type { ShapeName } from './shapes.js';

export const validators: Readonly<Record<ShapeName, ValidateFunction>>;
