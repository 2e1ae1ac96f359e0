/**
 * Loaded before the command, to meet its writes to the disk. With KILL_AT, the process is killed outright just before
 * that one, or halfway through it. With ROOM, the disk is full once so many bytes have been written.
 */
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";

let [writes, room] = [0, Number(process.env.ROOM ?? Infinity)];

for (const name of ["writeFileSync", "renameSync", "rmSync", "rmdirSync"]) {
  const real = fs[name];
  fs[name] = (path, content, ...rest) => {
    const isFile = name === "writeFileSync";
    const dies = ++writes === Number(process.env.KILL_AT);
    const isFull = isFile && (room -= content.length) < 0;
    if (isFile && (dies || isFull)) real(path, content.slice(0, content.length >> 1));
    if (dies) process.kill(process.pid, "SIGKILL");
    if (isFull) throw Object.assign(new Error("ENOSPC: no space left on device"), { code: "ENOSPC" });
    return real(path, content, ...rest);
  };
}
syncBuiltinESMExports();

process.on("exit", () => fs.writeSync(3, JSON.stringify({ writes, megabytes: process.resourceUsage().maxRSS / 1000 })));
