import { serve } from "../src/browser/bridge.ts";
import { onnxService } from "../src/browser/network-services.ts";
import { webSessions } from "../src/models/ort-web.ts";
import { WEBGPU_RUNTIME } from "../src/models/ort-webgpu.ts";
import { browserFiles } from "../src/storage/browser-files.ts";

serve(onnxService(async (threads) => webSessions(WEBGPU_RUNTIME, browserFiles, threads)));
