/** Whether an agent takes more care with a tool after a change, or less. */
export type Safety = 'safer' | 'less-safe';
