import { serve } from "../src/browser/bridge.ts";
import { startTeam } from "../src/browser/kernel-team.ts";
import { onnxService } from "../src/browser/network-services.ts";
import { kernelSessions } from "../src/models/kernel-sessions.ts";
import { browserFiles } from "../src/storage/browser-files.ts";

serve(onnxService(async (threads) => kernelSessions(await startTeam(threads), browserFiles)));
