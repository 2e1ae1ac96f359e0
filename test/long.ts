/** Whether to run the tests and steps that take longest too, as `npm run test:long` does. */
export const LONG = !!process.env.LONG;
