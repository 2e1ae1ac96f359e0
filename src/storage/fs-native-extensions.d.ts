/** The last version that runs on Node 20 has no types. */
declare module "fs-native-extensions" {
  export function tryLock(fd: number): boolean;
  export function waitForLockSync(fd: number): void;
}
