export { withPasswords } from '../secrets/arguments.ts';
