export const read: any = 0
