export { isPasswordName, isPasswordSchema } from '../secrets/fields.ts';
